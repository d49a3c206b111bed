//! All that surrounds the data: axes, grid, titles and markers.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Backend, Canvas, Drawn, Layout, Pixel};
use super::scale::{Extent, OVERHANG, Role, Scale, bounds};
use super::spec::{Axis, Marker};
use super::text::{Block, Font, LINE_HEIGHT};
use crate::results::stats::Interval;

pub(super) type PlotArea = ChartContext<'static, Backend, Cartesian2d<Scale, Scale>>;

/// The height of a horizontal axis with its tick labels.
pub(super) const AXIS_HEIGHT: i32 = 26;
const TICK: i32 = 4;
const MARKER_ROWS: i32 = 3;

/// The rectangle that holds the data, and its axes.
pub(super) struct Frame {
    pub left: i32,
    pub top: i32,
    pub x: Scale,
    pub y: Scale,
    /// The x of each marker's line.
    pub markers: Vec<i32>,
}

impl Frame {
    pub fn right(&self) -> i32 {
        self.left + self.x.length
    }

    pub fn bottom(&self) -> i32 {
        self.top + self.y.length
    }

    /// Draws grid and axes. With `repeat_on_top`, the x axis is above the data as well as below.
    pub fn draw(&self, canvas: &Canvas, repeat_on_top: bool) -> Drawn<PlotArea> {
        let above = if repeat_on_top { AXIS_HEIGHT } else { 0 };
        let size = (self.right() + 1, above + self.y.length + 1 + AXIS_HEIGHT);
        let area = canvas.area.clone().shrink((0, self.top - above), size);
        let mut plot = ChartBuilder::on(&area)
            .y_label_area_size(self.left)
            .x_label_area_size(AXIS_HEIGHT)
            .top_x_label_area_size(above)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        canvas.group("bb-grid", || plot.configure_mesh().disable_axes().draw())?;
        canvas.group("bb-axes", || {
            let mut mesh = plot.configure_mesh();
            if self.y.ticks.is_empty() {
                mesh.disable_y_axis();
            }
            mesh.disable_mesh().set_all_tick_mark_size(TICK).draw()
        })?;
        if let Some(gap) = self.x.gap() {
            let (x, y) = (self.left + gap, self.bottom() + 1);
            draw_break(canvas, |along, across| (x + along, y - across))?;
        }
        if let Some(gap) = self.y.gap() {
            let (x, y) = (self.left - 1, self.bottom() - gap);
            draw_break(canvas, |along, across| (x + across, y - along))?;
        }
        Ok(plot)
    }

    /// Writes the x axis' title under it, and gives the y below that.
    pub fn draw_x_title(&self, canvas: &Canvas, label: &str) -> Drawn<i32> {
        let title = Font::Prose.fit(&self.x.title(label), self.x.length, 2);
        let at = (self.left + self.x.length / 2, self.bottom() + AXIS_HEIGHT);
        canvas.text(&title, HPos::Center, at)?;
        Ok(at.1 + title.height() + 2)
    }
}

/// Two slashes that cut an axis.
fn draw_break(canvas: &Canvas, at: impl Fn(i32, i32) -> Pixel) -> Drawn {
    canvas.group("bb-cut", || canvas.path([at(-2, 0), at(2, 0)]))?;
    canvas.group("bb-break", || {
        canvas.path([at(-4, -5), at(0, 5)])?;
        canvas.path([at(0, -5), at(4, 5)])
    })
}

/// A frame with two titled axes, before it is laid out.
pub(super) struct FrameSpec<'a> {
    pub x: &'a Axis,
    pub y: &'a Axis,
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    pub intervals: Vec<Interval>,
    pub markers: &'a [Marker],
    /// The height of the data's rectangle.
    pub height: i32,
    /// The width kept free to the right of the data.
    pub margin: i32,
}

impl FrameSpec<'_> {
    /// Draws all but the data and the x title.
    pub fn draw(self, canvas: &Canvas, layout: Layout) -> Drawn<(Frame, PlotArea)> {
        let extent = |role, axis: &Axis, values, intervals| Extent {
            role,
            unit: axis.unit,
            logarithmic: axis.logarithmic,
            values,
            intervals,
        };
        let heights = extent(Role::Height, self.y, self.ys, self.intervals);
        let y = Scale::new(&heights, self.height);
        let labels = y.ticks.iter().map(|(_, label)| Font::Prose.width(label));
        let left = (labels.max().unwrap_or(0) + 2 * TICK + 1).max(OVERHANG);

        let (first, last) = bounds(self.xs.iter().copied());
        let length = layout.width() - left - self.margin.max(OVERHANG);
        let x = Scale::new(&extent(Role::Input, self.x, self.xs, Vec::new()), length);

        let title = Font::Prose.fit(&y.title(&self.y.label), layout.width(), 2);
        canvas.text(&title, HPos::Left, (0, 2))?;

        let markers = self.markers.iter();
        let markers = markers.filter(|marker| (first..=last).contains(&marker.x));
        let placed = place_markers(markers.map(|m| (left + x.offset(m.x), m)), layout);
        let rows = placed
            .iter()
            .filter_map(|marker| Some(marker.row? + 1))
            .max();
        let top = title.height() + 16 + rows.unwrap_or(0) * LINE_HEIGHT;

        let markers = placed.iter().map(|marker| marker.x).collect();
        let frame = Frame {
            left,
            top,
            x,
            y,
            markers,
        };
        let plot = frame.draw(canvas, false)?;
        for marker in &placed {
            marker.draw(canvas, &frame, &placed)?;
        }
        Ok((frame, plot))
    }
}

/// A marker's line and the label above it.
struct PlacedMarker<'a> {
    marker: &'a Marker,
    x: i32,
    label: Block,
    label_left: i32,
    /// Upward from the frame. A label that finds no row shows only on hover.
    row: Option<i32>,
}

fn place_markers<'a>(
    markers: impl Iterator<Item = (i32, &'a Marker)>,
    layout: Layout,
) -> Vec<PlacedMarker<'a>> {
    let markers: Vec<_> = markers.collect();
    let mut placed: Vec<PlacedMarker> = Vec::new();
    for &(x, marker) in &markers {
        let label = Font::Prose.fit(&marker.label, layout.pick(240, 180), 1);
        let width = label.width();
        // Centred on the line, starting at it or ending at it.
        let lefts =
            [x - width / 2, x - 6, x + 6 - width].map(|left| left.clamp(0, layout.width() - width));
        let spots = (0..MARKER_ROWS).flat_map(|row| lefts.map(|left| (Some(row), left)));
        let is_free = |&(row, left): &(_, i32)| {
            !(placed.iter()).any(|other| other.row == row && other.is_near(left, left + width))
        };
        // A label that sits on another marker's line seems to name that one.
        let is_ambiguous = |&(row, left): &(_, i32)| {
            let is_covered =
                |&(other, _): &(i32, _)| other != x && (left..left + width).contains(&other);
            row == Some(0) && markers.iter().any(is_covered)
        };
        let spot = spots.filter(is_free).min_by_key(is_ambiguous);
        let (row, label_left) = spot.unwrap_or_default();
        placed.push(PlacedMarker {
            marker,
            x,
            label,
            label_left,
            row,
        });
    }
    placed
}

impl PlacedMarker<'_> {
    fn is_near(&self, left: i32, right: i32) -> bool {
        left < self.label_left + self.label.width() + 6 && self.label_left < right + 6
    }

    fn draw(&self, canvas: &Canvas, frame: &Frame, all: &[Self]) -> Drawn {
        // The line reaches up to its label, or to one that is in the way.
        let in_the_way = all
            .iter()
            .filter(|marker| marker.is_near(self.x + 6, self.x - 6));
        let rise = in_the_way
            .filter_map(|marker| marker.row)
            .min()
            .min(self.row);
        let line_top = frame.top - 5 - rise.unwrap_or(0) * LINE_HEIGHT;
        canvas.group_with_tip("bb-marker", &self.marker.label, || {
            canvas.path([(self.x, line_top), (self.x, frame.bottom())])?;
            let Some(row) = self.row else {
                return Ok(());
            };
            let middle = self.label_left + self.label.width() / 2;
            let top = frame.top - 7 - (row + 1) * LINE_HEIGHT;
            canvas.text(&self.label, HPos::Center, (middle, top))
        })
    }
}

/// A remark across the chart from `top` down. Gives the y below it.
pub(super) fn draw_note(canvas: &Canvas, layout: Layout, note: &str, top: i32) -> Drawn<i32> {
    let note = Font::Prose.wrap(note, layout.width());
    canvas.group("bb-note", || {
        canvas.text(&note, HPos::Center, (layout.width() / 2, top + 6))
    })?;
    Ok(top + note.height() + 12)
}

/// Stands in for a chart without data. Gives its height.
pub(super) fn draw_nothing(canvas: &Canvas, layout: Layout) -> Drawn<i32> {
    let (right, bottom) = (layout.width() - 1, 70);
    canvas.group("bb-grid", || {
        canvas.path([(1, 1), (right, 1), (right, bottom), (1, bottom), (1, 1)])
    })?;
    draw_note(canvas, layout, "No measurements to show", 22)?;
    Ok(bottom + 2)
}

/// Says how many points are not drawn, if there are any. Gives the y below.
pub(super) fn draw_omissions(
    canvas: &Canvas,
    layout: Layout,
    count: usize,
    top: i32,
) -> Drawn<i32> {
    if count == 0 {
        return Ok(top);
    }
    let note = format!("Points left out as infinite or undefined: {count}");
    draw_note(canvas, layout, &note, top)
}
