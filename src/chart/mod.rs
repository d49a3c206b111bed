//! Charts as SVG. This is the only module that uses plotters; it knows nothing of results.

mod bars;
mod canvas;
mod frame;
mod legend;
mod line_ends;
mod lines;
mod names;
mod output;
mod scale;
mod scatter;
mod spec;
mod style;
mod targets;
mod text;
mod ticks;
mod trade_offs;

#[cfg(test)]
mod cases;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;

pub(crate) use output::{STYLESHEET, swatch};
pub(crate) use spec::{
    Axis, Bar, BarChart, Chart, LineChart, Marker, NamedPoint, Point, ScatterChart, Series,
    TradeOffChart, Unit,
};
