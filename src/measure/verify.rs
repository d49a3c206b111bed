//! Calls every case once before anything is timed: for its answer, its memory and its rough cost.

use std::collections::HashMap;
use std::time::Duration;

use super::job::{Called, Subject};
use super::plan::{Budget, Case, Plan};
use crate::error::{Error, Result};
use crate::results::model::Outcome;

/// `call` is asked for each case that is due, and now and then for a second opinion.
pub(super) fn verify(
    plan: &mut Plan,
    budget: &Budget,
    mut call: impl FnMut(&Subject) -> Result<Called>,
) -> Result<()> {
    let about = &plan.puzzle.about;
    let too_slow = || Some(Outcome::LeftOut("too slow for a quick run".into()));
    // Each implementation's latest time per unit of work, so that a slow call isn't even started.
    let mut paces: HashMap<Option<String>, f64> = HashMap::new();

    for (cases, &(size, known)) in plan
        .cases
        .chunk_by_mut(|a, b| a.subject.size == b.subject.size)
        .zip(about.sizes)
    {
        let work = (about.work.1)(size);
        let mut answers = Vec::new();
        for case in cases.iter_mut().filter(|case| case.is_due()) {
            let expected = paces
                .get(&case.subject.implementation)
                .map_or(0.0, |pace| pace * work);
            if expected > 2.0 * budget.longest_call.as_secs_f64() {
                case.outcome = too_slow();
                continue;
            }
            let called = call(&case.subject)?;
            case.call_time = Duration::from_secs_f64(called.nanoseconds / 1e9);
            case.peak_bytes = called.peak_bytes;
            case.answer = Some(called.answer);
            answers.push((case.subject.clone(), called.answer));
            // A very short first call is mostly page faults, which don't grow with the work.
            if case.call_time > Duration::from_millis(5) {
                paces.insert(
                    case.subject.implementation.clone(),
                    case.call_time.as_secs_f64() / work,
                );
            }
            if case.call_time > budget.longest_call {
                case.outcome = too_slow();
            }
        }
        if let (None, [_], Some(witness)) = (known, &answers[..], witness(cases)) {
            answers.push((witness.clone(), call(witness)?.answer));
        }
        if let Some(dissent) = disagreement(known, &answers) {
            let input = about.amount(size);
            return Err(Error::check(format!(
                "{} at {input}: the answers disagree, so nothing was timed: {dissent}",
                about.name
            )));
        }
    }
    Ok(())
}

/// The best implementation that was left out, to confirm an answer that nothing else does.
fn witness(cases: &[Case]) -> Option<&Subject> {
    let is_free =
        |case: &&Case| case.answer.is_none() && matches!(case.outcome, Some(Outcome::LeftOut(_)));
    cases.iter().rfind(is_free).map(|case| &case.subject)
}

fn disagreement(known: Option<u128>, answers: &[(Subject, u128)]) -> Option<String> {
    let expected = known.or(answers.first().map(|first| first.1))?;
    if answers.iter().all(|(_, answer)| *answer == expected) {
        return None;
    }
    let said = answers.iter().map(|(subject, answer)| {
        format!(
            "{} says {answer}",
            subject.implementation.as_deref().unwrap_or_default()
        )
    });
    let known = known.map(|known| format!("the known answer is {known}"));
    Some(known.into_iter().chain(said).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Verifies with real answers, except that `liar` is one out at `size`.
    fn verify_with_liar(filter: &str, liar: &str, size: u64) -> Result<()> {
        let mut plan = Plan::all(Some(filter)).unwrap().remove(0);
        verify(&mut plan, &Budget::FULL, |subject| {
            let lie = subject.implementation.as_deref() == Some(liar) && subject.size == size;
            let answer = crate::cards(subject.size as u32)? + u128::from(lie);
            Ok(Called {
                answer,
                nanoseconds: 1.0,
                peak_bytes: None,
            })
        })
    }

    #[test]
    fn a_wrong_answer_stops_the_run_and_is_named() {
        assert!(verify_with_liar("cards", "nobody", 4).is_ok());
        let error = verify_with_liar("cards", "half-count", 4).unwrap_err();
        assert_eq!(error.kind(), crate::error::Kind::Check);
        for part in [
            "cards at 4 digits",
            "known answer is 8824",
            "seen-set says 8824",
            "half-count says 8825",
        ] {
            assert!(error.to_string().contains(part), "{error}");
        }
    }

    #[test]
    fn a_lone_case_without_a_known_answer_gets_a_second_opinion() {
        let error = verify_with_liar("cards/vector-scan/9", "vector-scan", 9).unwrap_err();
        assert!(error.to_string().contains("closed-form says"), "{error}");
    }
}
