//! What one call did on valgrind's simulated processor.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counts {
    /// The run that counted, which may be earlier than the one that timed.
    pub run: usize,
    pub instructions: u64,
    /// Misses of the first-level caches, for data and instructions.
    pub first_level_misses: u64,
    pub last_level_misses: u64,
    pub wrong_branches: u64,
    /// The instructions that do most of the work, in the program's order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hot: Vec<HotInstruction>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct HotInstruction {
    /// Disassembled, without any address.
    pub text: String,
    /// Its part of [`Counts::instructions`], from 0 to 1.
    pub share: f64,
    /// A file's name and a line, as in `lanes.rs:76`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
    /// Whether instructions before it are left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub after_gap: bool,
}
