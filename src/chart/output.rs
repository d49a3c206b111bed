//! The forms in which a chart leaves this module.

use maud::{Markup, PreEscaped, html};
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, Layout, Medium};
use super::spec::Chart;
use super::text::Font;
use super::{bars, lines, scatter, style, trade_offs};
use crate::text::escape;

/// What every page with a chart, a swatch or a picture needs.
pub(crate) const STYLESHEET: &str = include_str!("../../book/theme/charts.css");

/// The rules before this comment are enough for a chart that stands alone.
const PAGE_RULES: &str = "/* In a page */";

impl Chart {
    /// A wide and a narrow drawing; the stylesheet shows the one that fits.
    pub(crate) fn inline(&self) -> Markup {
        html! {
            div.bb-chart tabindex="0" {
                @for (layout, class) in [(Layout::Wide, "bb-wide"), (Layout::Narrow, "bb-narrow")] {
                    @let (shapes, height) = Canvas::record(Medium::Page, |canvas| self.draw(canvas, layout));
                    svg.bb-svg.(class) viewBox={ "0 0 " (layout.width()) " " (height) }
                        role="img" aria-label=(self.description()) { (shapes) }
                }
            }
        }
    }

    #[cfg(test)]
    pub(crate) fn standalone(&self) -> String {
        self.standalone_under(None)
    }

    /// An SVG file. It paints its own background, since the page behind it may be of any colour.
    pub(crate) fn standalone_under(&self, heading: Option<&str>) -> String {
        Self::stacked(&[(heading, self)])
    }

    /// One SVG file with the charts one below another, each under its heading.
    pub(crate) fn stacked(panels: &[(Option<&str>, &Self)]) -> String {
        const MARGIN: i32 = 16;
        let (mut drawn, mut height) = (Vec::new(), MARGIN);
        for &(heading, chart) in panels {
            let (heading, above) =
                Canvas::record(Medium::File, |canvas| draw_heading(canvas, heading));
            let (shapes, below) =
                Canvas::record(Medium::File, |canvas| chart.draw(canvas, Layout::Wide));
            drawn.push(html! {
                @if above > 0 {
                    g transform={ "translate(" (MARGIN) " " (height) ")" } font-weight="600" { (heading) }
                }
                g transform={ "translate(" (MARGIN) " " (height + above) ")" } { (shapes) }
            });
            height += above + below + MARGIN;
        }
        let width = Layout::Wide.width() + 2 * MARGIN;
        let descriptions = Vec::from_iter(panels.iter().map(|(_, chart)| chart.description()));
        let rules = STYLESHEET.split(PAGE_RULES).next().unwrap_or_default();
        // Our escaping also leaves out the characters that XML forbids.
        let description = PreEscaped(escape::html(&descriptions.join(" ")));
        let svg = html! {
            svg.bb-svg.bb-alone xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(description) {
                "\n" desc { (description) }
                "\n" style { (PreEscaped(rules)) }
                "\n" rect.bb-paper width=(width) height=(height) rx="8" fill="white" {}
                "\n"
                @for panel in drawn { (panel) "\n" }
            }
        };
        svg.into_string() + "\n"
    }

    /// Gives the height used.
    fn draw(&self, canvas: &Canvas, layout: Layout) -> Drawn<i32> {
        match self {
            Self::Lines(chart) => lines::draw(chart, canvas, layout),
            Self::Bars(chart) => bars::draw(chart, canvas, layout),
            Self::Scatter(chart) => scatter::draw(chart, canvas, layout),
            Self::TradeOffs(chart) => trade_offs::draw(chart, canvas, layout),
        }
    }

    fn description(&self) -> &str {
        match self {
            Self::Lines(chart) => &chart.description,
            Self::Bars(chart) => &chart.description,
            Self::Scatter(chart) => &chart.description,
            Self::TradeOffs(chart) => &chart.description,
        }
    }
}

/// Gives the height used.
fn draw_heading(canvas: &Canvas, heading: Option<&str>) -> Drawn<i32> {
    let Some(heading) = heading else {
        return Ok(0);
    };
    // Bold letters are wider than the estimate.
    let block = Font::Prose.fit(heading, Layout::Wide.width() * 9 / 10, 3);
    canvas.text(&block, HPos::Left, (0, 0))?;
    Ok(block.height() + 10)
}

/// A series' colour, dashes and symbol, to stand before its name in a line of text.
pub(crate) fn swatch(style: usize) -> Markup {
    let (shapes, ()) = Canvas::record(Medium::Page, |canvas| {
        style::draw_key(canvas, style, (0, 6))
    });
    html! {
        svg.bb-svg.bb-swatch.(style::classes(style)) viewBox={ "0 0 " (style::KEY_WIDTH) " 12" }
            aria-hidden="true" { (shapes) }
    }
}
