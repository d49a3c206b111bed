//! Whether a benchmark's answer is right, and if not, why.

use std::fmt::Debug;
use std::io::{BufWriter, Write};

use super::{Loaded, scrambled};
use crate::measure::answer::{Answer, AnswerWriter};
use crate::study::calls::Batch;

/// The key of a call outside the timing, and then what it may borrow from.
struct Called<I, K> {
    key: K,
    _batch: Batch<I>,
    shared: Batch<I>,
}

impl<I, O, K: PartialEq + Debug> Loaded<'_, I, O, K> {
    pub(super) fn id(&self, rival: usize) -> String {
        self.plan.id(self.input, rival)
    }

    pub(super) fn for_seed(&self) -> String {
        match self.seed == 0 || self.plan.inputs[self.input].size.is_none() {
            true => String::new(),
            false => format!(", for the seed {}", scrambled(self.seed)),
        }
    }

    /// Every answer that survives its round trip is the same one.
    pub(super) fn checked_answer(&mut self) -> Result<Answer, String> {
        let Some(round_trip) = &self.function(self.rival).round_trip else {
            return Ok(describe(self.key()));
        };
        let answer = self.answer.as_ref().expect("a call comes first");
        match round_trip(&self.make(self.seed), answer) {
            true => Ok(describe(&())),
            false => Err(format!(
                "the round trip of {} fails: undoing its answer doesn't give the input back{}",
                self.id(self.rival),
                self.for_seed()
            )),
        }
    }

    pub(super) fn compare_with(&mut self, witness: Option<&str>) -> Result<(), String> {
        if self.own().has_round_trip {
            return Ok(());
        }
        if let Some(known) = &self.study.answers.known {
            let input = self.make(self.seed);
            if let Some(expected) = known(&input).map(&self.study.key) {
                return match are_equal(&expected, self.key()) {
                    true => Ok(()),
                    false => Err(self.disagreement(&expected, "the known answer is")),
                };
            }
        }
        let mut rivals = 0..self.plan.implementations.len();
        let Some(witness) = rivals.find(|&rival| Some(&*self.id(rival)) == witness) else {
            return Ok(());
        };
        let set_up = self.witness_set_up.take();
        let expected = self.call_aside(witness, set_up);
        if are_equal(&expected.key, self.key()) {
            drop(expected.key);
            self.witness_set_up = Some(expected.shared);
            return Ok(());
        }
        let (id, afresh) = (self.id(witness), self.call_aside(witness, None));
        Err(
            if !are_equal(&afresh.key, &self.call_aside(witness, None).key) {
                format!(
                    "{id} gives another answer each time that its input is made; the same size and seed must give the same input"
                )
            } else if !are_equal(&afresh.key, &expected.key) {
                depends_on_earlier_calls(&id, &afresh.key, &expected.key)
            } else {
                self.disagreement(&expected.key, &format!("{id} gives"))
            },
        )
    }

    /// Calls a rival on a new copy of the latest input, with a new set-up unless it is given one.
    fn call_aside(&self, rival: usize, shared: Option<Batch<I>>) -> Called<I, K> {
        let mut shared = shared.unwrap_or_else(|| self.shared_set_up(rival, &mut |call| call()));
        let mut batch = Batch::of([]);
        self.fill(&mut batch, rival, [self.seed]);
        let answer = (self.function(rival).calls).call(&mut shared, &mut batch, &mut |call| call());
        Called {
            key: (self.study.key)(answer),
            _batch: batch,
            shared,
        }
    }

    fn disagreement(&mut self, expected: &K, source: &str) -> String {
        let id = self.id(self.rival);
        if (self.own().set_up.as_ref()).is_some_and(|set_up| !set_up.is_anew)
            && are_equal(&self.call_aside(self.rival, None).key, expected)
        {
            return depends_on_earlier_calls(&id, expected, self.key());
        }
        let (own, expected) = (describe(self.key()), describe(expected));
        let alike = match own.excerpt == expected.excerpt {
            true if own.has_nan => {
                " (they hold NaN, which is not equal to itself, and differ elsewhere too)"
            }
            true => " (they differ further on, or in what isn't printed)",
            false => "",
        };
        format!(
            "the answers disagree: {id} gives {}, but {source} {}{alike}{}",
            own.excerpt,
            expected.excerpt,
            self.for_seed()
        )
    }
}

fn depends_on_earlier_calls(id: &str, afresh: &impl Debug, later: &impl Debug) -> String {
    format!(
        "{id} gives {} after a new set-up, but {} after earlier calls; clear what a call leaves behind, \
         or write `prepared_anew` to give each call a set-up of its own",
        describe(afresh).excerpt,
        describe(later).excerpt
    )
}

/// NaN is not equal to itself, so answers that hold one are equal if they print alike.
fn are_equal<K: PartialEq + Debug>(expected: &K, answer: &K) -> bool {
    expected == answer || {
        let printed = describe(answer);
        printed.has_nan && printed == describe(expected)
    }
}

fn describe(key: &impl Debug) -> Answer {
    let mut writer = AnswerWriter::default();
    let _ = write!(BufWriter::new(&mut writer), "{key:?}");
    writer.finish()
}
