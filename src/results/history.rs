//! A suite whose implementations are revisions, and whose inputs are benchmarks.

use super::comparison::Comparison;
use super::model::{Group, InHistory, Measurement};
use crate::text::units;

/// A confirmed change in one benchmark's time.
pub(crate) struct Step<'a> {
    pub before: &'a Measurement,
    pub after: &'a Measurement,
    pub at: &'a InHistory,
    /// How many commits may have caused it. More than one where those before `after` have no time.
    pub commits: usize,
    pub subject: &'a str,
    /// After over before.
    pub comparison: Comparison,
}

impl Group {
    pub(crate) fn is_history(&self) -> bool {
        self.measurements
            .iter()
            .any(|each| each.in_history.is_some())
    }

    /// One benchmark's measurements, from the oldest revision on.
    pub(crate) fn timeline(&self, benchmark: &str) -> Vec<(&Measurement, &InHistory)> {
        let own = self
            .measurements
            .iter()
            .filter(|each| each.input == benchmark);
        let mut timeline =
            Vec::from_iter(own.filter_map(|each| Some((each, each.in_history.as_ref()?))));
        timeline.sort_by_key(|(_, at)| at.place);
        timeline
    }

    /// From the oldest on.
    pub(crate) fn steps(&self) -> Vec<Step<'_>> {
        let mut steps = Vec::new();
        for input in &self.inputs {
            let mut timed = self.timeline(&input.label);
            timed.retain(|(measurement, _)| measurement.timing().is_some());
            steps.extend(timed.windows(2).filter_map(|pair| {
                let [(before, earlier), (after, at)] = [pair[0], pair[1]];
                at.is_step.then_some(())?;
                let revision = self
                    .implementations
                    .iter()
                    .find(|each| each.name == after.name)?;
                Some(Step {
                    before,
                    after,
                    at,
                    commits: at.place - earlier.place,
                    subject: revision.summary.as_deref().unwrap_or_default(),
                    comparison: Comparison::of(after, before)?,
                })
            }));
        }
        steps.sort_by_key(|step| step.at.place);
        steps
    }
}

impl Step<'_> {
    /// Its commit, or the range that holds it.
    pub(crate) fn commit_text(&self) -> String {
        match self.commits {
            1 => self.after.name.clone(),
            _ => format!("{}..{}", self.before.name, self.after.name),
        }
    }

    /// What a reader must know before blaming the commit.
    pub(crate) fn note(&self) -> String {
        let in_gap = (self.commits > 1).then(|| {
            let commits = units::plural(self.commits, "commit");
            format!("somewhere in these {commits}, since those before the last have no time")
        });
        let own_code =
            (self.at.own_code_changed).then(|| "the benchmark's own code changed".into());
        Vec::from_iter(in_gap.into_iter().chain(own_code)).join("; ")
    }
}
