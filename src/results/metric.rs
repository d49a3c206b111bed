//! Figures beside time, such as a compressed size, and what a set-up costs.

use std::ops::Not;

use serde::{Deserialize, Serialize};

/// The metrics that every implementation with a set-up has.
pub(crate) const SET_UP_TIME: &str = "set-up time";
pub(crate) const SET_UP_MEMORY: &str = "set-up memory";

/// The units that are shown with a prefix that suits the value.
pub(crate) const BYTES: &str = "B";
pub(crate) const NANOSECONDS: &str = "ns";

/// What a group's readings of one name mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metric {
    pub name: String,
    /// Empty for a plain number.
    #[serde(default)]
    pub unit: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub higher_is_better: bool,
}

/// One benchmark's values of one metric. Their mean is the figure that is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reading {
    /// One for each seed, or for each round of a set-up's time; finite, and never empty. Rivals on one
    /// input have the same seeds. A single value is exact, but for `margin`.
    pub values: Vec<f64>,
    /// How far a single value may be off either way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
}
