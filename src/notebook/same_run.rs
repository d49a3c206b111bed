//! `accept` and `init --from` copy a run. The copy is no second machine, and must not seem to confirm it.

use crate::results::model::{Measurement, Outcome, Suite};

/// A measurement, and the suite that holds its runs.
pub(super) type Stored<'a> = (&'a Suite, &'a Measurement);

pub(super) fn has_same_time((ours, a): Stored, (theirs, b): Stored) -> bool {
    a.timing() == b.timing() && is_same_run((ours, a.run), (theirs, b.run))
}

pub(super) fn has_same_counts((ours, a): Stored, (theirs, b): Stored) -> bool {
    let both = a.counts.as_ref().zip(b.counts.as_ref());
    both.is_some_and(|(a, b)| {
        a.instructions == b.instructions && is_same_run((ours, a.run), (theirs, b.run))
    })
}

/// Whether `other` holds everything that was measured in `suite`.
pub(super) fn is_copied_in(suite: &Suite, other: &Suite) -> bool {
    let counterparts = suite.counterparts_in(other);
    suite.positions().all(|(at, case)| {
        let is_left_out = matches!(case.outcome, Outcome::LeftOut(_));
        let Some(&(group, index)) = counterparts.get(&at) else {
            return false;
        };
        let (ours, theirs) = (
            (suite, case),
            (other, &other.groups[group].measurements[index]),
        );
        (is_left_out || has_same_time(ours, theirs))
            && (case.counts.is_none() || has_same_counts(ours, theirs))
    })
}

/// A copy's paths and digests may start at another folder, so those aren't compared.
fn is_same_run((ours, a): (&Suite, usize), (theirs, b): (&Suite, usize)) -> bool {
    let (a, b) = (&ours.runs[a], &theirs.runs[b]);
    (&a.date, &a.machine, a.quick) == (&b.date, &b.machine, b.quick)
}
