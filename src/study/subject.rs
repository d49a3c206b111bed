//! A study's typed half, as a worker uses it.

use std::fmt::Debug;
use std::io::{BufWriter, Write};

use super::calls::{self, Around, Calls};
use super::plan::Plan;
use crate::measure::answer::{Answer, AnswerWriter};
use crate::results::model::Throughput;

/// Makes the input of a seed.
pub(super) type Maker<I> = Box<dyn Fn(u64) -> I>;
type Fact<I, T> = Option<Box<dyn Fn(&I) -> T>>;

/// What a study can say about an input.
pub(super) struct Answers<I, O> {
    pub known: Fact<I, Option<O>>,
    pub bytes: Fact<I, usize>,
    pub elements: Fact<I, usize>,
}

/// Its inputs and implementations are in the order of the [`Plan`]'s.
pub(super) struct Typed<I: 'static, O, K> {
    pub makers: Vec<Maker<I>>,
    pub calls: Vec<Box<dyn Calls<I, O>>>,
    pub answers: Answers<I, O>,
    pub key: Box<dyn Fn(O) -> K>,
}

pub(super) trait Erased {
    fn load<'a>(&'a self, plan: &'a Plan, input: usize, rival: usize) -> Box<dyn Subject + 'a>;
}

/// One implementation, with the maker of its inputs.
pub(super) trait Subject {
    /// Makes the inputs for so many calls, from consecutive seeds.
    fn prepare(&mut self, first_seed: u64, calls: usize);
    /// Prepares one call, and then makes an untimed one on another input, to bring its code back into the caches.
    fn prepare_warm(&mut self, seed: u64);
    /// Makes the calls that were prepared.
    fn run(&mut self);
    /// Calls a function that does nothing as often.
    fn run_empty(&mut self);
    /// Makes the one call that was prepared, and keeps its answer.
    fn call(&mut self, around: Around);
    fn answer(&mut self) -> Answer;
    /// Compares the kept answer with the known one, or else with the benchmark `witness`'s.
    fn compare(&mut self, witness: Option<&str>) -> Result<(), String>;
    /// Of the input that was prepared, where the study states it.
    fn throughput(&self) -> Option<Throughput>;
    /// Whether every seed gives the same input.
    fn is_replayed(&self) -> bool;
    /// Whether freeing an answer is work, which [`Self::call`] leaves out.
    fn frees_answers(&self) -> bool;
    /// The bytes of one input's own fields.
    fn input_size(&self) -> usize;
}

impl<I: 'static, O, K: PartialEq + Debug> Erased for Typed<I, O, K> {
    fn load<'a>(&'a self, plan: &'a Plan, input: usize, rival: usize) -> Box<dyn Subject + 'a> {
        Box::new(Loaded {
            study: self,
            plan,
            input,
            rival,
            seed: 0,
            calls: 0,
            answer: None,
            key: None,
            inputs: Vec::new(),
            spare: Vec::new(),
        })
    }
}

struct Loaded<'a, I: 'static, O, K> {
    study: &'a Typed<I, O, K>,
    plan: &'a Plan,
    input: usize,
    rival: usize,
    /// What was prepared.
    seed: u64,
    calls: usize,
    /// The latest call's, until its key is needed. Both may borrow from `inputs`, so they are dropped first.
    answer: Option<O>,
    key: Option<K>,
    inputs: Vec<I>,
    /// The input of the untimed call, which is freed later so as not to empty the caches again.
    spare: Vec<I>,
}

/// Spreads consecutive numbers over all 64 bits, so that no maker's inputs resemble each other. 0 stays 0.
fn scrambled(mut seed: u64) -> u64 {
    for factor in [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb] {
        seed = (seed ^ (seed >> 30)).wrapping_mul(factor);
    }
    seed ^ (seed >> 31)
}

impl<I, O, K: PartialEq + Debug> Loaded<'_, I, O, K> {
    fn key(&mut self) -> &K {
        let answer = self.answer.take();
        (self.key).get_or_insert_with(|| (self.study.key)(answer.expect("a call comes first")))
    }

    fn only_borrows(&self) -> bool {
        self.plan.implementations[self.rival].only_borrows
    }

    fn make(&self, seed: u64) -> I {
        self.study.makers[self.input](scrambled(seed))
    }

    fn disagreement(&mut self, expected: &K, source: &str) -> String {
        let (own, expected) = (self.answer(), describe(expected));
        let alike = match own.excerpt == expected.excerpt {
            true if own.has_nan => {
                " (they hold NaN, which is not equal to itself, and differ elsewhere too)"
            }
            true => " (they differ further on, or in what isn't printed)",
            false => "",
        };
        let seed = match self.seed == 0 || self.is_replayed() {
            true => String::new(),
            false => format!(", for the seed {}", scrambled(self.seed)),
        };
        format!(
            "the answers disagree: {} gives {}, but {source} {}{alike}{seed}",
            self.plan.id(self.input, self.rival),
            own.excerpt,
            expected.excerpt
        )
    }
}

impl<I, O, K: PartialEq + Debug> Subject for Loaded<'_, I, O, K> {
    fn prepare(&mut self, first_seed: u64, calls: usize) {
        (self.answer, self.key) = (None, None);
        self.spare.clear();
        let is_same =
            self.is_replayed() || ((self.seed, self.calls), calls) == ((first_seed, 1), 1);
        (self.seed, self.calls) = (first_seed, calls);
        if self.only_borrows() && is_same && !self.inputs.is_empty() {
            return;
        }
        self.inputs.clear();
        let needed = if self.only_borrows() && is_same {
            1
        } else {
            calls
        };
        for seed in (first_seed..).take(needed) {
            self.inputs.push(self.make(seed));
        }
    }

    fn prepare_warm(&mut self, seed: u64) {
        (self.answer, self.key) = (None, None);
        self.spare.clear();
        let mut spare = match self.only_borrows() {
            true if self.is_replayed() => return self.prepare(seed, 1),
            true if !self.inputs.is_empty() => std::mem::take(&mut self.inputs),
            _ => vec![self.make(!seed)],
        };
        self.prepare(seed, 1);
        self.study.calls[self.rival].run(&mut spare, 1);
        self.spare = spare;
    }

    fn run(&mut self) {
        self.study.calls[self.rival].run(&mut self.inputs, self.calls);
    }

    fn run_empty(&mut self) {
        let empty: &dyn Calls<I, ()> = &calls::empty();
        std::hint::black_box(empty).run(&mut self.inputs, self.calls);
    }

    fn call(&mut self, around: Around) {
        self.answer = Some(self.study.calls[self.rival].call(&mut self.inputs, around));
    }

    fn answer(&mut self) -> Answer {
        describe(self.key())
    }

    fn compare(&mut self, witness: Option<&str>) -> Result<(), String> {
        let study = self.study;
        let has_id = |&rival: &usize| Some(&*self.plan.id(self.input, rival)) == witness;
        let rival = (0..study.calls.len()).find(has_id);
        if rival.is_none() && study.answers.known.is_none() {
            return Ok(());
        }
        // A new input, since the call may have changed its own.
        let mut inputs = vec![self.make(self.seed)];
        let known = (study.answers.known.as_ref()).and_then(|known| known(&inputs[0]));
        let call = |rival: usize, inputs: &mut Vec<I>| {
            (study.key)(study.calls[rival].call(inputs, &mut |call| call()))
        };
        let (expected, rival) = match (known, rival) {
            (Some(known), _) => ((study.key)(known), None),
            (None, Some(rival)) => (call(rival, &mut inputs), Some(rival)),
            (None, None) => return Ok(()),
        };
        if are_equal(&expected, self.key()) {
            return Ok(());
        }
        let (Some(rival), Some(witness)) = (rival, witness) else {
            return Err(self.disagreement(&expected, "the known answer is"));
        };
        let mut again = vec![self.make(self.seed)];
        let is_steady = are_equal(&call(rival, &mut again), &expected);
        Err(match is_steady {
            true => self.disagreement(&expected, &format!("{witness} gives")),
            false => format!(
                "{witness} gives another answer each time that its input is made; the same size and seed must give the same input"
            ),
        })
    }

    fn throughput(&self) -> Option<Throughput> {
        let count = |fact: &Fact<I, usize>| Some(fact.as_ref()?(&self.inputs[0]) as f64);
        let Answers {
            bytes, elements, ..
        } = &self.study.answers;
        (count(bytes).map(Throughput::Bytes)).or_else(|| count(elements).map(Throughput::Elements))
    }

    fn is_replayed(&self) -> bool {
        self.plan.inputs[self.input].size.is_none()
    }

    fn frees_answers(&self) -> bool {
        self.plan.implementations[self.rival].frees_answers
    }

    fn input_size(&self) -> usize {
        size_of::<I>()
    }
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
