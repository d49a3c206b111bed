//! What a chart shows. All text is plain: the chart escapes it.

use crate::results::stats::Interval;

pub(crate) enum Chart {
    Lines(LineChart),
    Bars(BarChart),
    Scatter(ScatterChart),
    TradeOffs(TradeOffChart),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Count,
    Nanoseconds,
    Bytes,
    /// In powers of 1,024.
    BinaryBytes,
    Ratio,
}

#[derive(Debug)]
pub(crate) struct Axis {
    pub label: String,
    pub unit: Unit,
    pub logarithmic: bool,
}

pub(crate) struct LineChart {
    /// The text alternative.
    pub description: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Labelled vertical lines, such as cache sizes. Those outside the data's range are left out.
    pub markers: Vec<Marker>,
    /// A horizontal line that the y range includes, such as a speed-up of 1.
    pub baseline: Option<f64>,
}

pub(crate) struct Series {
    pub name: String,
    /// Picks colour, dashes and symbol: the implementation's place in its suite.
    pub style: usize,
    /// By ascending x.
    pub points: Vec<Point>,
}

pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    pub interval: Option<Interval>,
    /// Shown on hover, touch and focus.
    pub tip: String,
}

pub(crate) struct Marker {
    pub x: f64,
    pub label: String,
}

/// Horizontal bars from top to bottom. The chart chooses between a linear and a log axis.
pub(crate) struct BarChart {
    /// The text alternative.
    pub description: String,
    pub axis_label: String,
    pub unit: Unit,
    pub bars: Vec<Bar>,
}

pub(crate) struct Bar {
    pub name: String,
    pub style: usize,
    /// None for a failed or skipped benchmark, which gets its label and no bar.
    pub value: Option<f64>,
    pub interval: Option<Interval>,
    /// Printed beside the bar: "1.14 s", "failed".
    pub label: String,
    /// Shown on hover, touch and focus.
    pub tip: String,
}

/// Many unnamed points. Those at a marker's x stand out.
pub(crate) struct ScatterChart {
    /// The text alternative.
    pub description: String,
    pub x: Axis,
    pub y: Axis,
    pub points: Vec<(f64, f64)>,
    /// A point's tip, from its x and y.
    pub tip: fn(f64, f64) -> String,
    /// Draws each point as a column, one unit wide, instead of as a dot.
    pub columns: bool,
    pub markers: Vec<Marker>,
}

/// A few named points, of which the best are joined by a line.
pub(crate) struct TradeOffChart {
    /// The text alternative.
    pub description: String,
    pub x: Axis,
    pub y: Axis,
    pub points: Vec<NamedPoint>,
}

pub(crate) struct NamedPoint {
    pub name: String,
    pub style: usize,
    pub point: Point,
    pub is_best: bool,
}
