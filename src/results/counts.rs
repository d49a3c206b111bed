//! What one call did on valgrind's simulated processor.

use serde::{Deserialize, Serialize};

/// The simulated caches' sizes. Stored counts don't record them, so they are part of the format.
pub(crate) const FIRST_LEVEL_BYTES: u64 = 32 << 10;
pub(crate) const LAST_LEVEL_BYTES: u64 = 2 << 20;

/// Those sizes in words, for the labels of counts.
pub(crate) const CACHES: &str = "32 KiB first-level caches and a 2 MiB last level";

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
    /// Disassembled, without any address. A jump's target starts with its label, as in `L1: `.
    pub text: String,
    /// Its part of [`Counts::instructions`], from 0 to 1.
    pub share: f64,
    /// Where it is from: `lanes.rs:76`, a library's `core/sip.rs:203`, or at least `in malloc`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
    /// Whether instructions before it are left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub after_gap: bool,
}
