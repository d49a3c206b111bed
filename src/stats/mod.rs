//! Statistics, as pure functions of numbers. Every interval is a 95% one.

mod estimate;

pub(crate) use estimate::{Interval, mean_interval, median, median_interval};
