//! Many points, as dots or as columns.

use plotters::prelude::*;

use super::canvas::{Canvas, Drawn, INK, Layout};
use super::frame::{self, FrameSpec, PlotArea};
use super::scale::is_drawable;
use super::spec::ScatterChart;
use super::targets;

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
    let spec = FrameSpec {
        x: &chart.x,
        y: &chart.y,
        xs,
        ys,
        intervals: Vec::new(),
        markers: &chart.markers,
        height: layout.pick(280, 220),
        margin: 0,
    };
    let (frame, mut plot) = spec.draw(canvas, layout)?;

    let (marked, plain): (Vec<_>, Vec<_>) =
        (points.iter()).partition(|(x, _)| chart.markers.iter().any(|marker| marker.x == *x));
    if chart.columns {
        draw_columns(canvas, &mut plot, "bb-columns bb-colour0", &plain)?;
        draw_columns(canvas, &mut plot, "bb-columns bb-colour1", &marked)?;
    } else {
        draw_dots(canvas, &mut plot, "bb-dots bb-colour0", &plain)?;
    }
    draw_dots(canvas, &mut plot, "bb-marked bb-colour1", &marked)?;

    let tips = Vec::from_iter(points.iter().map(|&(x, y)| (chart.tip)(x, y)));
    let pixels = points.iter().map(|point| plot.backend_coord(point));
    let tips = pixels.zip(tips.iter().map(String::as_str)).collect();
    targets::draw(canvas, &targets::place(&[tips])[0])?;

    let bottom = frame.draw_x_title(canvas, &chart.x.label)?;
    frame::draw_omissions(canvas, layout, omitted, bottom)
}

fn draw_columns(canvas: &Canvas, plot: &mut PlotArea, classes: &str, tops: &[(f64, f64)]) -> Drawn {
    let column = |&(x, y): &(f64, f64)| Rectangle::new([(x - 0.5, 0.0), (x + 0.5, y)], INK);
    canvas.group(classes, || {
        plot.draw_series(tops.iter().map(column)).map(drop)
    })
}

/// A path of no length with round caps is the shortest way to write a dot.
fn draw_dots(canvas: &Canvas, plot: &mut PlotArea, classes: &str, centres: &[(f64, f64)]) -> Drawn {
    let dot = |&centre: &(f64, f64)| PathElement::new([centre, centre], INK);
    canvas.group(classes, || {
        plot.draw_series(centres.iter().map(dot)).map(drop)
    })
}
