//! Scatter and stem charts.

use plotters::prelude::*;

use super::canvas::{Canvas, Drawn, INK, Layout};
use super::frame::{self, Sheet};
use super::scale::is_drawable;
use super::spec::ScatterChart;

/// Gives the height used.
pub(super) fn draw(chart: &ScatterChart, canvas: &Canvas, layout: Layout) -> Drawn<i32> {
    let mut points = chart.points.clone();
    points.retain(|&(x, y)| is_drawable(x) && is_drawable(y));
    let omitted = chart.points.len() - points.len();
    if points.is_empty() {
        let bottom = frame::draw_nothing(canvas, layout)?;
        return frame::draw_omissions(canvas, layout, omitted, bottom);
    }
    let (xs, ys) = points.iter().copied().unzip();
    let sheet = Sheet {
        x: &chart.x,
        y: &chart.y,
        xs,
        ys,
        intervals: Vec::new(),
        markers: &chart.markers,
        height: layout.pick(280, 220),
        margin: 0,
    };
    let (frame, mut plot) = sheet.draw(canvas, layout)?;

    let mut draw = |classes, points: &[(f64, f64)], stems: bool| {
        // A path of no length with round caps is the shortest way to write a dot.
        let stroke =
            |&(x, y): &_| PathElement::new([(x, if stems { 0.0 } else { y }), (x, y)], INK);
        canvas.group(classes, || {
            plot.draw_series(points.iter().map(stroke)).map(drop)
        })
    };
    let (marked, plain): (Vec<_>, Vec<_>) =
        (points.iter()).partition(|(x, _)| chart.markers.iter().any(|marker| marker.x == *x));
    if chart.stems {
        draw("bb-stems bb-colour0", &plain, true)?;
        draw("bb-stems bb-colour1", &marked, true)?;
    } else {
        draw("bb-dots bb-colour0", &plain, false)?;
    }
    draw("bb-marked bb-colour1", &marked, false)?;

    let bottom = frame.draw_x_title(canvas, &chart.x.label)?;
    frame::draw_omissions(canvas, layout, omitted, bottom)
}
