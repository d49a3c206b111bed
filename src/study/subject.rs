//! A study's typed half, as a worker uses it.

use std::fmt::Debug;
use std::io::{BufWriter, Write};
use std::time::Duration;

use super::calls::{Calls, Steps};
use super::plan::Plan;
use crate::measure::probe::{Answer, AnswerWriter};
use crate::measure::worker::{Around, Mismatch, Subject};

pub(super) type InputMaker<I> = Box<dyn Fn() -> I>;
type Fact<I, T> = Option<Box<dyn Fn(&I) -> T>>;

/// What a study can say about an input.
pub(super) struct Answers<I, O> {
    pub known: Fact<I, Option<O>>,
    pub bytes: Fact<I, usize>,
    pub elements: Fact<I, usize>,
}

/// Its inputs and implementations are in the order of the [`Plan`]'s.
pub(super) struct Typed<I: 'static, O, K> {
    pub makers: Vec<InputMaker<I>>,
    pub calls: Vec<Box<dyn Calls<I, O>>>,
    pub answers: Answers<I, O>,
    pub key: Box<dyn Fn(O) -> K>,
}

pub(super) trait Erased {
    fn load<'a>(
        &'a self,
        plan: &'a Plan,
        input: usize,
        implementation: usize,
    ) -> Box<dyn Subject + 'a>;
}

impl<I: 'static, O, K: PartialEq + Debug> Erased for Typed<I, O, K> {
    fn load<'a>(
        &'a self,
        plan: &'a Plan,
        input_index: usize,
        implementation: usize,
    ) -> Box<dyn Subject + 'a> {
        // A worker has one input for life, and leaking it lets answers borrow from it.
        let input = Box::leak(Box::new(self.makers[input_index]()));
        Box::new(Loaded {
            study: self,
            plan,
            input,
            input_index,
            implementation,
            answer: None,
            key: None,
        })
    }
}

impl Typed<u64, u64, u64> {
    /// A call that is made like any other, and does nothing.
    pub(super) fn empty_call() -> Self {
        Self {
            makers: vec![Box::new(|| 0)],
            calls: vec![Box::new(Steps::new(
                |input: &'static u64| input,
                |_| 0,
                |_, answer| answer,
                true,
            ))],
            answers: Answers {
                known: None,
                bytes: None,
                elements: None,
            },
            key: Box::new(|answer| answer),
        }
    }
}

struct Loaded<'a, I: 'static, O, K> {
    study: &'a Typed<I, O, K>,
    plan: &'a Plan,
    input: &'static I,
    input_index: usize,
    implementation: usize,
    /// The latest call's, until its key is needed.
    answer: Option<O>,
    key: Option<K>,
}

impl<I, O, K> Loaded<'_, I, O, K> {
    fn key(&mut self) -> &K {
        let answer = self.answer.take();
        self.key
            .get_or_insert_with(|| (self.study.key)(answer.expect("a call comes first")))
    }
}

impl<I, O, K: PartialEq + Debug> Subject for Loaded<'_, I, O, K> {
    fn time(&mut self, calls: u64) -> Duration {
        self.study.calls[self.implementation].time(self.input, calls)
    }

    fn call(&mut self, around: Around) {
        (self.answer, self.key) = (None, None);
        self.answer = Some(self.study.calls[self.implementation].call(self.input, around));
    }

    fn answer(&mut self) -> Answer {
        describe(self.key())
    }

    fn check(&mut self, witness: Option<&str>) -> Result<(), Mismatch> {
        let (study, input) = (self.study, self.input);
        let known = study.answers.known.as_ref().and_then(|known| known(input));
        let is_known = known.is_some();
        let expected = known.or_else(|| {
            let witness = witness?;
            let rival = (0..study.calls.len())
                .find(|&rival| self.plan.id(self.input_index, rival) == witness)?;
            Some(study.calls[rival].call(input, &mut |call| call()))
        });
        match expected.map(&study.key) {
            Some(expected) if expected != *self.key() => Err(Mismatch {
                expected: describe(&expected),
                is_known,
            }),
            _ => Ok(()),
        }
    }

    fn throughput(&self) -> (Option<u64>, Option<u64>) {
        let count = |fact: &Fact<I, usize>| fact.as_ref().map(|count| count(self.input) as u64);
        (
            count(&self.study.answers.bytes),
            count(&self.study.answers.elements),
        )
    }
}

fn describe(key: &impl Debug) -> Answer {
    let mut writer = AnswerWriter::default();
    let _ = write!(BufWriter::new(&mut writer), "{key:?}");
    writer.finish()
}
