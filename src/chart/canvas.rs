//! The back end that plotters draws on. It writes bare shapes into groups that have classes, so
//! every colour and stroke comes from the stylesheet and follows the reader's theme.

use std::{cell::RefCell, convert::Infallible, fmt::Write, rc::Rc};

use maud::{Markup, PreEscaped};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{BackendColor, BackendStyle, BackendTextStyle, DrawingErrorKind};

use super::text::{Block, Font, LINE_HEIGHT};
use crate::text::escape;

pub(super) type Pixel = (i32, i32);
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<Infallible>>;

/// plotters asks for a colour with every shape; the back end ignores it.
pub(super) const INK: RGBColor = BLACK;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// mdBook's column on a desk.
    Wide,
    /// The same on a phone.
    Narrow,
}

impl Layout {
    pub fn width(self) -> i32 {
        self.pick(750, 350)
    }

    pub fn pick<T>(self, wide: T, narrow: T) -> T {
        match self {
            Self::Wide => wide,
            Self::Narrow => narrow,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Medium {
    /// A tip is an attribute, which the page's script shows and mdBook's search skips.
    Page,
    /// A tip is a `<title>`, which needs no script.
    File,
}

pub(super) struct Canvas {
    pub area: DrawingArea<Backend, Shift>,
    svg: Rc<RefCell<Svg>>,
    medium: Medium,
}

impl Canvas {
    /// The SVG elements that `draw` makes, and what it returns.
    pub fn record<T>(medium: Medium, draw: impl FnOnce(&Self) -> Drawn<T>) -> (Markup, T) {
        let svg = Rc::<RefCell<Svg>>::default();
        let area = Backend(Rc::clone(&svg)).into_drawing_area();
        let canvas = Self { area, svg, medium };
        let value = draw(&canvas).expect("the back end has no errors and loads no fonts");
        (PreEscaped(canvas.svg.take().markup), value)
    }

    /// Gives `classes` to all that `draw` draws.
    pub fn group(&self, classes: &str, draw: impl FnOnce() -> Drawn) -> Drawn {
        self.enclose(format!(r#"<g class="{classes}">"#), draw)
    }

    /// As `group`, and shows `tip` on hover.
    pub fn group_with_tip(&self, classes: &str, tip: &str, draw: impl FnOnce() -> Drawn) -> Drawn {
        self.enclose(format!(r#"<g class="{classes}"{}"#, self.tip(tip)), draw)
    }

    /// As `group`, for a line that the reader of a page can pick out by its `name`.
    pub fn series(&self, classes: &str, name: &str, draw: impl FnOnce() -> Drawn) -> Drawn {
        let name = match self.medium {
            Medium::Page => format!(r#" data-series="{}">"#, escape::html(name)),
            Medium::File => self.tip(name),
        };
        self.enclose(format!(r#"<g class="{classes}"{name}"#), draw)
    }

    /// The end of an opening tag, with the element's tip.
    fn tip(&self, tip: &str) -> String {
        match self.medium {
            _ if tip.is_empty() => ">".into(),
            Medium::Page => format!(r#" data-tip="{}">"#, escape::html(tip)),
            Medium::File => format!("><title>{}</title>", escape::html(tip)),
        }
    }

    fn enclose(&self, opening: String, draw: impl FnOnce() -> Drawn) -> Drawn {
        self.svg.borrow_mut().push(&opening);
        draw()?;
        let mut svg = self.svg.borrow_mut();
        match svg.markup.strip_suffix(&opening).map(str::len) {
            Some(before_empty_group) => svg.markup.truncate(before_empty_group),
            None => svg.push("</g>"),
        }
        Ok(())
    }

    /// A circle that shows `tip` on hover.
    pub fn target(&self, (x, y): Pixel, radius: i32, tip: &str) {
        let tip = self.tip(tip);
        let circle = format!(r#"<circle cx="{x}" cy="{y}" r="{radius}"{tip}</circle>"#);
        self.svg.borrow_mut().push(&circle);
    }

    pub fn path(&self, points: impl Into<Vec<Pixel>>) -> Drawn {
        self.area.draw(&PathElement::new(points, INK))
    }

    /// Writes downward from `top`.
    pub fn text(&self, block: &Block, align: HPos, (x, top): Pixel) -> Drawn {
        let family = match block.font {
            Font::Prose => FontFamily::SansSerif,
            Font::Name => FontFamily::Monospace,
        };
        let style = TextStyle::from((family, 1)).pos(Pos::new(align, VPos::Center));
        (0..).zip(&block.lines).try_for_each(|(row, line)| {
            let middle = top + row * LINE_HEIGHT + LINE_HEIGHT / 2;
            self.area.draw_text(line, &style, (x, middle))
        })
    }
}

#[derive(Default)]
struct Svg {
    markup: String,
    ends_in_path: bool,
}

impl Svg {
    fn push(&mut self, markup: &str) {
        self.markup.push_str(markup);
        self.ends_in_path = false;
    }

    /// Paths that follow each other look alike, so they share one element.
    fn push_path(&mut self, points: impl IntoIterator<Item = Pixel>, close: &str) {
        const END: &str = r#""/>"#;
        let mut points = points.into_iter();
        let Some(mut from) = points.next() else {
            return;
        };
        if self.ends_in_path {
            self.markup.truncate(self.markup.len() - END.len());
        } else {
            self.markup.push_str(r#"<path d=""#);
        }
        let _ = write!(self.markup, "M{} {}", from.0, from.1);
        for (step, to) in points.enumerate() {
            let _ = match (to.0 - from.0, to.1 - from.1) {
                // A dot needs one step to be drawn at all.
                (0, 0) if step > 0 => Ok(()),
                (across, 0) => write!(self.markup, "h{across}"),
                (0, down) => write!(self.markup, "v{down}"),
                (across, down) => write!(self.markup, "l{across} {down}"),
            };
            from = to;
        }
        self.markup.extend([close, END]);
        self.ends_in_path = true;
    }
}

pub(super) struct Backend(Rc<RefCell<Svg>>);

type Written = Result<(), DrawingErrorKind<Infallible>>;

impl DrawingBackend for Backend {
    type ErrorType = Infallible;

    /// A chart learns its height by drawing, so it gets more room than it can use.
    fn get_size(&self) -> (u32, u32) {
        (1 << 28, 1 << 28)
    }

    fn ensure_prepared(&mut self) -> Written {
        Ok(())
    }

    fn present(&mut self) -> Written {
        Ok(())
    }

    fn draw_pixel(&mut self, at: Pixel, color: BackendColor) -> Written {
        self.draw_line(at, at, &color)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: Pixel, to: Pixel, style: &S) -> Written {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(&mut self, a: Pixel, b: Pixel, style: &S, _: bool) -> Written {
        self.fill_polygon([a, (b.0, a.1), b, (a.0, b.1)], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = Pixel>>(
        &mut self,
        points: I,
        _: &S,
    ) -> Written {
        self.0.borrow_mut().push_path(points, "");
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = Pixel>>(
        &mut self,
        corners: I,
        _: &S,
    ) -> Written {
        self.0.borrow_mut().push_path(corners, "z");
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, at: Pixel, radius: u32, _: &S, _: bool) -> Written {
        // Two half turns, so that a series' circles can share a path.
        let (arc, across) = (format!("a{radius} {radius} 0 0 0"), 2 * radius);
        let start = (at.0 - radius as i32, at.1);
        let arcs = format!("{arc} {across} 0{arc}-{across} 0z");
        self.0.borrow_mut().push_path([start], &arcs);
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): Pixel) -> Written {
        let anchor = match style.anchor().h_pos {
            HPos::Left => "",
            HPos::Center => r#" text-anchor="middle""#,
            HPos::Right => r#" text-anchor="end""#,
        };
        let baseline = match style.anchor().v_pos {
            VPos::Top => y + 10,
            VPos::Center => y + 4,
            VPos::Bottom => y - 4,
        };
        let class = match style.family() {
            FontFamily::Monospace => r#" class="bb-name""#,
            _ => "",
        };
        let text = escape::html(text);
        let element = format!(r#"<text x="{x}" y="{baseline}"{anchor}{class}>{text}</text>"#);
        self.0.borrow_mut().push(&element);
        Ok(())
    }
}
