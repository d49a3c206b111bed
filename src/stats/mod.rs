//! Statistics, as pure functions of numbers. Every interval is a 95% one.

mod estimate;
pub(crate) mod growth;
mod laps;
mod ratio;
#[cfg(test)]
mod tests;

pub(crate) use estimate::{
    Interval, geometric_mean, interval_of_mean, mean, mean_interval, median, median_interval,
    ranked_interval, rounds_interval, samples_outside,
};
pub(crate) use laps::lap_medians;
pub(crate) use ratio::Ratio;
