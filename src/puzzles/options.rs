//! A puzzle's command-line options, described without a command-line library.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::text::count;

/// One `--name` that `solve` and `race` take.
pub(crate) struct Parameter {
    pub name: &'static str,
    /// What to call its value in the help; none for a switch.
    pub value: Option<&'static str>,
    pub default: Option<&'static str>,
    pub help: &'static str,
    /// A parameter that can't be given together with this one.
    pub excludes: Option<&'static str>,
}

/// The parameters that were given or have a default. A switch that is on has an empty value.
#[derive(Clone, Default)]
pub(crate) struct Options(pub BTreeMap<&'static str, String>);

impl Options {
    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn is_on(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(crate) fn count(&self, name: &str) -> Result<u64> {
        let typed = self.text(name).unwrap_or_default();
        count::parse(typed)
            .and_then(|count| u64::try_from(count).map_err(|_| format!("`{typed}` is too large")))
            .map_err(|cause| Error::input(format!("--{name}: {cause}")))
    }
}
