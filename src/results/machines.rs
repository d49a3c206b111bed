//! What a machine's results may be called and may hold, since they are sent to other people.

use super::file;
use super::model::{Outcome, Suite};
use super::store::usable_name;
use crate::error::{Error, Result};
use crate::text::escape::excerpt;

/// A machine's name becomes a folder on every system that checks the book out.
pub(crate) fn check_name(name: &str, known: &[String]) -> Result<()> {
    let lower = name.to_lowercase();
    let twin = (known.iter()).find(|known| *known != name && known.to_lowercase() == lower);
    let why = if name != usable_name(name) || name.ends_with('.') {
        let usable = usable_name(name);
        format!(
            "use letters, digits, `-`, `_` and inner dots, as in `{}`",
            usable.trim_end_matches('.')
        )
    } else if ["reference", "local"].contains(&&*lower) {
        "the book has results of that name already; describe the hardware, as in `m2-laptop`".into()
    } else if let Some(twin) = twin {
        format!("some systems can't tell it from `{}`", excerpt(twin))
    } else {
        return Ok(());
    };
    Err(Error::input(format!(
        "`{}` can't name a machine: {why}",
        excerpt(name)
    )))
}

/// Drops the benchmarks' own messages, which may say anything. A path in a name can't be dropped,
/// so it is refused, unless the `reference` has made it public.
pub(crate) fn make_anonymous(suite: &mut Suite, reference: Option<&Suite>) -> Result<()> {
    for measurement in suite
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.measurements)
    {
        if let Outcome::Failed(message) | Outcome::Skipped(message) = &mut measurement.outcome {
            *message = "the reason is not kept with a machine's results".into();
        }
    }
    let (text, public) = (
        file::print(suite),
        reference.map(file::print).unwrap_or_default(),
    );
    let mut words = text.split(|c: char| c.is_whitespace() || "\"'`=,;()<>".contains(c));
    match words.find(|word| is_full_path(word) && !public.contains(word)) {
        None => Ok(()),
        Some(path) => Err(Error::input(format!(
            "the local results of `{}` hold the path `{}`, and a machine's results are for others to read; measure again with a relative path",
            suite.name,
            excerpt(path)
        ))),
    }
}

fn is_full_path(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [b'/', _, ..] | [b'~', b'/', ..] | [_, b':', b'\\' | b'/', ..]
    ) || ["/home/", "/Users/"]
        .iter()
        .any(|homes| word.contains(homes))
}
