//! The code and data that some measurements depend on, and their digests when those were taken.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Watch {
    /// Whose code it is. None for the code that makes the inputs, on which all depend.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implementation: Option<String>,
    pub files: Vec<WatchedFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WatchedFile {
    /// From the notebook's root, with forward slashes.
    pub path: String,
    /// The keys of the Rust items that count. With none, every byte of the file or folder counts.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub items: BTreeSet<String>,
    pub digest: String,
}

/// Whether a stored path only goes up, if at all, and then down through names that aren't hidden.
pub(crate) fn is_plain_path(stored: &str) -> bool {
    Path::new(stored)
        .components()
        .skip_while(|part| *part == Component::ParentDir)
        .all(|part| matches!(part, Component::Normal(name) if !is_hidden(name)))
}

pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
