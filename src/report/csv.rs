//! CSV that a spreadsheet opens safely.

use serde::Serialize;

use crate::text::escape;

/// The heading is written even where there are no rows. The rows' text must be [`inert`].
pub(super) fn write(
    heading: impl IntoIterator<Item = impl AsRef<[u8]>>,
    rows: impl IntoIterator<Item = impl Serialize>,
) -> String {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(Vec::new());
    writer.write_record(heading).expect("memory is writable");
    for row in rows {
        (writer.serialize(row)).expect("rows are flat and memory is writable");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory is writable")).into_owned()
}

/// Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first.
pub(super) fn inert(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{}", escape::terminal(text))
}
