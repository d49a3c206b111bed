//! Statistics, as pure functions of numbers. Every interval is a 95% one.

mod difference;
mod estimate;
pub(crate) mod growth;
mod ratio;
#[cfg(test)]
mod tests;

pub(crate) use difference::Mean;
pub(crate) use estimate::{
    Interval, TAIL, geometric_mean, interval_of_mean, mean, mean_interval, median, median_interval,
    rounds_interval,
};
pub(crate) use ratio::Ratio;
