//! Bar charts. A bar's length is its value, which only holds on a linear axis from zero; values too
//! far apart for that become dots on a log axis.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, INK, Layout};
use super::frame::{self, AXIS_HEIGHT, Frame, PlotArea};
use super::scale::{Extent, OVERHANG, Role, Scale, bounds, drawable_interval, is_drawable};
use super::spec::{Bar, BarChart};
use super::text::{Block, Font, LINE_HEIGHT, widest};
use super::{names, style};

/// Past this ratio of longest to shortest, the short bars are slivers that can't be compared.
const WIDEST_LINEAR_RATIO: f64 = 100.0;

/// Past this height the axis at the bottom may be off the screen, so it is repeated on top.
const TALL: i32 = 600;

const HALF_THICKNESS: i32 = 8;
const GAP: i32 = 10;

struct BarRow<'a> {
    bar: &'a Bar,
    name: Block,
    label: Block,
    /// From the top of the frame.
    top: i32,
    height: i32,
    /// From the top of the row to the middle of its bar.
    middle: i32,
}

/// Gives the height used.
pub(super) fn draw(chart: &BarChart, canvas: &Canvas, layout: Layout) -> Drawn<i32> {
    let rows = rows(&chart.bars, layout);
    let Some(last) = rows.last() else {
        return frame::draw_nothing(canvas, layout);
    };
    let height = last.top + last.height + 4;
    let names = widest(rows.iter().map(|row| &row.name));
    let left = layout.pick(names + GAP, 0).max(OVERHANG);
    let labels = widest(
        rows.iter()
            .filter(|row| value(row.bar).is_some())
            .map(|row| &row.label),
    );
    let length = layout.width() - left - (labels + GAP).max(OVERHANG);

    let extent = extent(chart);
    let mut x = Scale::new(&extent, length);
    if extent.values.is_empty() {
        x.ticks.clear();
    }
    let is_tall = height > TALL;
    let frame = Frame {
        left,
        top: if is_tall { AXIS_HEIGHT } else { 2 },
        x,
        y: Scale::pixels(height),
        markers: Vec::new(),
    };
    let mut plot = frame.draw(canvas, is_tall)?;
    for row in &rows {
        let classes = format!("bb-series {}", style::classes(row.bar.style));
        canvas.group_with_tip(&classes, &row.bar.tip, || {
            row.draw_name(canvas, &frame, layout)?;
            row.draw_value(canvas, &frame, &mut plot)
        })?;
    }
    if extent.values.is_empty() {
        return Ok(frame.bottom() + 2);
    }
    frame.draw_x_title(canvas, &chart.axis_label)
}

fn value(bar: &Bar) -> Option<f64> {
    bar.value.filter(|&value| is_drawable(value))
}

fn extent(chart: &BarChart) -> Extent {
    let values: Vec<_> = chart.bars.iter().filter_map(value).collect();
    let (least, most) = bounds(values.iter().copied().filter(|&value| value > 0.0));
    let measured = chart.bars.iter().filter(|bar| value(bar).is_some());
    Extent {
        role: Role::Length,
        unit: chart.unit,
        logarithmic: most > least * WIDEST_LINEAR_RATIO,
        values,
        intervals: (measured.filter_map(|bar| drawable_interval(bar.interval))).collect(),
    }
}

/// A name stands left of its bar, or above it where the page is narrow.
fn rows<'a>(bars: &'a [Bar], layout: Layout) -> Vec<BarRow<'a>> {
    let names: Vec<_> = bars.iter().map(|bar| &*bar.name).collect();
    let names = names::fit(&names, layout.pick(260, layout.width() - 2 * OVERHANG), 3);
    let mut bottom = 0;
    let row = |(bar, name): (&'a Bar, Block)| {
        let height = layout.pick(name.height().max(LINE_HEIGHT), name.height() + LINE_HEIGHT) + GAP;
        bottom += height;
        // A label without a bar has the bar's room too.
        let room = match value(bar) {
            Some(_) => layout.pick(200, 130),
            None => layout.pick(440, layout.width() - 3 * OVERHANG),
        };
        BarRow {
            bar,
            name,
            label: Font::Prose.fit(&bar.label, room, 1),
            top: bottom - height,
            height,
            middle: layout.pick(height / 2, height - HALF_THICKNESS - 3),
        }
    };
    bars.iter().zip(names).map(row).collect()
}

impl BarRow<'_> {
    fn draw_name(&self, canvas: &Canvas, frame: &Frame, layout: Layout) -> Drawn {
        let top = frame.top + self.top;
        let whole_row = [(0, top), (layout.width(), top + self.height)];
        canvas.group("bb-row", || {
            canvas.area.draw(&Rectangle::new(whole_row, INK))
        })?;
        let (align, x) = layout.pick((HPos::Right, frame.left - GAP), (HPos::Left, frame.left));
        canvas.text(&self.name, align, (x, top + GAP / 2))
    }

    fn draw_value(&self, canvas: &Canvas, frame: &Frame, plot: &mut PlotArea) -> Drawn {
        let y = frame.top + self.top + self.middle;
        let label = |x| canvas.text(&self.label, HPos::Left, (x, y - LINE_HEIGHT / 2));
        let Some(value) = value(self.bar) else {
            return canvas.group("bb-note", || label(frame.left));
        };
        let x = |value| frame.left + frame.x.offset(value);
        let at = |value, down: i32| (value, f64::from(self.top + self.middle + down));

        if frame.x.logarithmic {
            let guide = [(frame.left, y), (x(value), y)];
            canvas.group("bb-guide", || canvas.path(guide))?;
        } else {
            let corners = [at(0.0, -HALF_THICKNESS), at(value, HALF_THICKNESS)];
            canvas.group("bb-bar", || {
                plot.draw_series([Rectangle::new(corners, INK)]).map(drop)
            })?;
        }
        let mut end = x(value.max(0.0));
        if let Some(interval) = drawable_interval(self.bar.interval) {
            let whisker = PathElement::new([at(interval.low, 0), at(interval.high, 0)], INK);
            let class = if frame.x.logarithmic {
                "bb-span"
            } else {
                "bb-whisker"
            };
            canvas.group(class, || plot.draw_series([whisker]).map(drop))?;
            end = end.max(x(interval.high));
        }
        if frame.x.logarithmic {
            canvas.group("bb-large", || {
                style::draw_symbols(canvas, self.bar.style, &[(x(value), y)])
            })?;
        }
        label(end + GAP)
    }
}
