//! What a measurement of `history` holds beside its time. The field names are part of the file format.

use std::ops::Not;

use serde::{Deserialize, Serialize};

/// Where a measurement stands in a range of commits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct InHistory {
    pub commit: String,
    /// How many commits after the start of the range.
    pub place: usize,
    /// Its time differs from that of the last revision before it that has one.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_step: bool,
    /// The benchmark's own code differs from that revision's.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub own_code_changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retimed: Option<Retimed>,
}

/// The last rounds in which a revision was timed again, against an earlier one that seemed to differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Retimed {
    /// The earlier one's place.
    pub against: usize,
    pub before_ns: Vec<f64>,
    pub after_ns: Vec<f64>,
}
