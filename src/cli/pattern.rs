//! `--pattern` and `--no-rivals`, for every command that reads another tool's ids.

use std::slice;

use clap::Args;

use crate::error::{Error, Result};
use crate::import::pattern::Pattern;
use crate::import::several::Files;
use crate::import::{regroup, suggest};
use crate::results::model::Suite;
use crate::results::store::{ResultsKind, Store};
use crate::text::{escape, say, units};

#[derive(Args)]
pub(super) struct PatternArgs {
    /// How ids divide, such as '{group}/{input}/{name}'; {_} skips a part. May be repeated
    #[arg(long = "pattern", value_name = "PATTERN")]
    patterns: Vec<Pattern>,
    /// List this group's benchmarks without comparing them. May be repeated
    #[arg(long, value_name = "GROUP")]
    no_rivals: Vec<String>,
}

/// For commands that store a suite, which remembers how its ids divide.
#[derive(Args)]
pub(super) struct RememberedPatternArgs {
    #[command(flatten)]
    given: PatternArgs,
    /// Forget the patterns and groups that the suite was last stored with
    #[arg(long, conflicts_with = "patterns")]
    no_pattern: bool,
}

impl PatternArgs {
    pub(super) fn is_empty(&self) -> bool {
        self.patterns.is_empty() && self.no_rivals.is_empty()
    }

    /// Divides the ids of suites that stay apart.
    pub(super) fn apply(&self, suites: &mut [Suite]) -> Result<()> {
        regroup::by_patterns(&self.patterns, suites)?;
        regroup::without_rivals(&self.no_rivals, suites)
    }

    /// Divides the ids of the files, and joins them as the suite `name`.
    pub(super) fn join(&self, mut files: Files, name: String) -> Result<Suite> {
        regroup::by_patterns(&self.patterns, &mut files.suites)?;
        let mut suite = files.into_suite(name)?;
        regroup::without_rivals(&self.no_rivals, slice::from_mut(&mut suite))?;
        Ok(suite)
    }

    /// Offers patterns for the benchmarks without rivals, unless the author has had a say already.
    pub(super) fn suggest(&self, suites: &[Suite]) {
        if !self.is_empty() || suites.iter().any(|suite| !suite.patterns.is_empty()) {
            return;
        }
        let suggestions = suggest::patterns(suites);
        if !suggestions.is_empty() {
            say!(
                "note: some benchmarks have times but no ratios. If they do the same job, add a pattern:"
            );
        }
        for suggest::Suggestion {
            pattern, rivals, ..
        } in suggestions
        {
            let rivals = units::in_words(&Vec::from_iter(rivals.iter().map(String::as_str)));
            let pattern = escape::terminal(&shlex::try_quote(&pattern).unwrap_or_default());
            say!(
                "  --pattern {pattern}    # compares {}",
                escape::excerpt(&rivals)
            );
        }
    }
}

impl RememberedPatternArgs {
    /// Divides the ids as the command line says, or else as they were when `name` was last stored.
    pub(super) fn apply(&self, suites: &mut [Suite], store: &Store, name: &str) -> Result<()> {
        for suite in suites {
            *suite = self.join(Files::of(std::mem::take(suite)), store, name)?;
        }
        Ok(())
    }

    /// Like [`Self::apply`], for files that are joined as the suite `name`.
    pub(super) fn join(&self, mut files: Files, store: &Store, name: &str) -> Result<Suite> {
        // A reference that can't be read is no reason to refuse new results.
        let reference = || store.load(ResultsKind::Reference, name).ok().flatten();
        let stored = match self.no_pattern || !self.given.patterns.is_empty() {
            true => None,
            false => store.load(ResultsKind::Local, name)?.or_else(reference),
        };
        let Some(stored) = stored else {
            return self.given.join(files, name.into());
        };
        let way_out = |cause: String| {
            Error::input(format!(
                "{cause}. The suite `{name}` remembers this pattern; give another --pattern, or --no-pattern"
            ))
        };
        let remembered: std::result::Result<Vec<Pattern>, _> =
            stored.patterns.iter().map(|text| text.parse()).collect();
        regroup::by_patterns(&remembered.map_err(way_out)?, &mut files.suites)
            .map_err(|cause| way_out(cause.to_string()))?;
        for text in &stored.patterns {
            say!(
                "dividing ids by the remembered pattern `{}`",
                escape::terminal(text)
            );
        }
        let mut suite = files.into_suite(name.into())?;
        if regroup::as_stored(&mut suite, &stored) {
            say!(
                "keeping the groups and names that `{name}` was stored with; --no-pattern forgets them"
            );
        }
        regroup::without_rivals(&self.given.no_rivals, slice::from_mut(&mut suite))?;
        Ok(suite)
    }
}
