//! Charts as SVG. This is the only module that uses plotters; it knows nothing of results.

mod spec;

pub(crate) use spec::{Axis, Bar, BarChart, Chart, LineChart, Marker, Point, Series, Unit};
