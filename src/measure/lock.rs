//! Two runs at once would slow each other, so the second waits.

use std::fs::File;

use crate::error::{Error, Result};
use crate::results::store::Store;

/// Is set for the command that `record` runs.
pub(crate) const RECORDING: &str = "BENCHBOOK_RECORDING";

/// The right to measure in one notebook.
pub(crate) fn take(store: &Store) -> Result<File> {
    if std::env::var_os(RECORDING).is_some() {
        return Err(Error::input(
            "`benchbook record` is running this command, which would wait for it for ever; \
             studies and benchbook's own benchmarks run in rounds already, so run them directly",
        ));
    }
    store.lock("measuring")
}
