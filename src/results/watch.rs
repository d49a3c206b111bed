//! The code that some measurements depend on, and its digest when they were taken.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Watch {
    /// Whose code it is. None for the code that makes the inputs, on which all depend.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implementation: Option<String>,
    pub digest: String,
}
