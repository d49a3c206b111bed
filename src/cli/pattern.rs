//! `--pattern`, for every command that reads another tool's ids.

use clap::Args;

use crate::error::{Error, Result};
use crate::import::pattern::{self, Pattern};
use crate::results::model::Suite;
use crate::store::{ResultsKind, Store};
use crate::text::{escape, say};

#[derive(Args)]
pub(super) struct PatternArgs {
    /// How ids divide, such as '{group}/{input}/{name}'; {_} skips a part. May be repeated
    #[arg(long = "pattern", value_name = "PATTERN")]
    pub given: Vec<Pattern>,
}

/// For commands that store a suite, which remembers its patterns.
#[derive(Args)]
pub(super) struct RememberedPatternArgs {
    #[command(flatten)]
    patterns: PatternArgs,
    /// Forget the pattern that the suite was last stored with
    #[arg(long, conflicts_with = "given")]
    no_pattern: bool,
}

impl RememberedPatternArgs {
    /// Divides the ids as the command line says, or else as they were when `name` was last stored.
    pub(super) fn apply(&self, suites: &mut [Suite], store: &Store, name: &str) -> Result<()> {
        if self.no_pattern || !self.patterns.given.is_empty() {
            return pattern::apply(&self.patterns.given, suites);
        }
        // A reference that can't be read is no reason to refuse new results.
        let reference = || store.load(ResultsKind::Reference, name).ok().flatten();
        let stored = store.load(ResultsKind::Local, name)?.or_else(reference);
        let texts = stored.map(|suite| suite.patterns).unwrap_or_default();
        let way_out = |cause: String| {
            Error::input(format!(
                "{cause}. The suite `{name}` remembers this pattern; give another --pattern, or --no-pattern"
            ))
        };
        let remembered: std::result::Result<Vec<Pattern>, _> =
            texts.iter().map(|text| text.parse()).collect();
        pattern::apply(&remembered.map_err(way_out)?, suites)
            .map_err(|cause| way_out(cause.to_string()))?;
        for text in texts {
            say!(
                "dividing ids by the remembered pattern `{}`",
                escape::terminal(&text)
            );
        }
        Ok(())
    }
}
