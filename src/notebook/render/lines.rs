//! A quantity against size.

use super::html::{capitalised, figure, marks};
use super::quantity::Quantity;
use crate::chart::{Axis, Chart, LineChart, Marker, Point, Series, Unit};
use crate::notebook::Resolved;
use crate::notebook::directive::Plot;
use crate::notebook::scope::View;
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::model::Measurement;
use crate::results::size;
use crate::text::escape::html;

const MOST_SERIES: usize = 40;
/// Sizes further apart than this get a logarithmic axis.
const WIDEST_LINEAR: f64 = 15.0;

pub(super) fn chart(plot: &Plot, view: &View) -> Resolved<String> {
    let quantity = Quantity::new(plot, view);
    let ranking = view.ranking();
    let measurements: Vec<&Measurement> = ranking.iter().map(|each| each.measurement).collect();
    let point = |measurement: &&Measurement| {
        let reading = quantity.read(measurement)?;
        Some(Point {
            x: size::of(&measurement.input)?,
            y: reading.value,
            interval: reading.interval,
            tip: reading.tip,
        })
    };
    let series = (0..view.chosen.len().min(MOST_SERIES)).map(|n| Series {
        name: view.name(n).into(),
        style: view.chosen[n],
        points: measurements
            .iter()
            .filter(|each| each.name == view.name(n))
            .filter_map(point)
            .collect(),
    });
    let series: Vec<Series> = series.filter(|series| !series.points.is_empty()).collect();
    if series.is_empty() {
        return Err(quantity.nothing_to_draw());
    }

    let points = || series.iter().flat_map(|series| &series.points);
    let sizes = || points().map(|point| point.x).filter(|&x| x > 0.0);
    let logarithmic =
        sizes().fold(0.0, f64::max) > WIDEST_LINEAR * sizes().fold(f64::INFINITY, f64::min);
    let axis = view.group.axis.as_deref().unwrap_or("input size");
    let guide = quantity.guide(points().any(|point| point.interval.is_some()));
    let mut caption = format!(
        "{}: {} against {axis}{guide}",
        view.title(),
        quantity.name()
    );
    if view.chosen.len() > MOST_SERIES {
        caption += &format!(" Only the first {MOST_SERIES} implementations are drawn.");
    }
    let markers = if *plot == (Plot::PerUnit { caches: true }) {
        caches(view, &measurements)
    } else {
        Vec::new()
    };
    if !markers.is_empty() {
        caption += &format!(
            " The upright lines are where {}'s memory fills each cache.",
            view.name(0)
        );
    }
    let ends = series
        .iter()
        .filter_map(|series| Some(&*series.points.last()?.tip));
    let chart = Chart::Lines(LineChart {
        description: format!(
            "Line chart. {caption} The lines end at: {}.",
            ends.collect::<Vec<_>>().join("; ")
        ),
        x: Axis {
            label: capitalised(axis),
            unit: Unit::Count,
            logarithmic,
        },
        y: Axis {
            label: capitalised(&quantity.name()),
            unit: quantity.unit(),
            logarithmic: true,
        },
        baseline: matches!(plot, Plot::Speedup { .. }).then_some(1.0),
        series,
        markers,
    });
    Ok(figure(
        "",
        &chart.inline(),
        &(html(&caption) + &marks(view, measurements)),
    ))
}

/// The sizes at which the first implementation's memory, taken as proportional to size, fills each
/// cache. None where the memory or the caches weren't recorded.
fn caches(view: &View, measurements: &[&Measurement]) -> Vec<Marker> {
    let markers = measurements
        .iter()
        .rev()
        .filter(|each| each.name == view.name(0))
        .find_map(|largest| {
            let peak = largest
                .peak_bytes
                .filter(|&peak| peak >= MEMORY_RESOLUTION)?;
            let bytes_a_unit = peak as f64 / size::of(&largest.input)?;
            let caches = &view.stored.suite.runs[largest.run].machine.as_ref()?.caches;
            Some(
                caches
                    .iter()
                    .map(|cache| Marker {
                        x: cache.bytes as f64 / bytes_a_unit,
                        label: cache.text(),
                    })
                    .collect(),
            )
        });
    markers.unwrap_or_default()
}
