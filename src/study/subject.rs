//! One benchmark of a study, as a worker uses it.

mod comparing;

use std::any::Any;
use std::fmt::Debug;

use super::calls::{self, Around, Batch, Calls};
use super::plan::{ImplementationPlan, Plan, SetUpPlan};
use super::typed::{Answers, Function, OfInput, Typed};
use crate::measure::answer::Answer;
use crate::measure::approximate::Approximate;
use crate::results::model::Throughput;

pub(super) trait Erased {
    fn load<'a>(&'a self, plan: &'a Plan, input: usize, rival: usize) -> Box<dyn Subject + 'a>;
}

/// One implementation, with the maker of its inputs.
pub(super) trait Subject {
    /// Runs its set-up, if it has one, on the input of seed 0. It comes before any call.
    fn set_up(&mut self, around: Around);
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
    /// The study's metrics of the kept answer. It comes before anything else that reads the answer.
    fn metrics(&self) -> Result<Vec<f64>, String>;
    /// Fails if the kept answer doesn't survive its round trip.
    fn answer(&mut self) -> Result<Answer, String>;
    /// The kept answer, where another build must compare its own within a tolerance.
    fn approximate(&mut self) -> Option<Approximate>;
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

impl<I: 'static, O, K: PartialEq + Debug + 'static> Erased for Typed<I, O, K> {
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
            shared: Batch::of([]),
            batch: Batch::of([]),
            spare: Batch::of([]),
            witness_set_up: None,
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
    /// The latest call's, until its key is needed. Both may borrow from the batches, so they are dropped first.
    answer: Option<O>,
    key: Option<K>,
    /// The set-up that all calls get.
    shared: Batch<I>,
    batch: Batch<I>,
    /// The input of the untimed call, which is freed later so as not to empty the caches again.
    spare: Batch<I>,
    /// Kept from seed to seed, since it may be dear. A process has only one witness.
    witness_set_up: Option<Batch<I>>,
}

/// Spreads consecutive numbers over all 64 bits, so that no maker's inputs resemble each other. 0 stays 0.
fn scrambled(mut seed: u64) -> u64 {
    for factor in [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb] {
        seed = (seed ^ (seed >> 30)).wrapping_mul(factor);
    }
    seed ^ (seed >> 31)
}

impl<'a, I, O, K> Loaded<'a, I, O, K> {
    fn key(&mut self) -> &K {
        let answer = self.answer.take();
        (self.key).get_or_insert_with(|| (self.study.key)(answer.expect("a call comes first")))
    }

    fn own(&self) -> &'a ImplementationPlan {
        &self.plan.implementations[self.rival]
    }

    fn function(&self, rival: usize) -> &'a Function<I, O> {
        &self.study.functions[self.plan.implementations[rival].function]
    }

    fn make(&self, seed: u64) -> I {
        self.study.makers[self.input](scrambled(seed))
    }

    /// The set-up that all of a rival's calls get, which is empty if there is none.
    fn shared_set_up(&self, rival: usize, around: Around) -> Batch<I> {
        let Some(SetUpPlan { is_anew, .. }) = self.plan.implementations[rival].set_up else {
            return Batch::of([]);
        };
        let mut shared = Batch::of([self.make(0)]);
        self.function(rival).calls.set_up(&mut shared, around);
        // A set-up that each call gets anew has run only to be measured.
        if is_anew { Batch::of([]) } else { shared }
    }

    /// Fills an empty batch with the inputs of these seeds, and any set-ups that go with each.
    fn fill(&self, batch: &mut Batch<I>, rival: usize, seeds: impl IntoIterator<Item = u64>) {
        (batch.inputs).extend(seeds.into_iter().map(|seed| self.make(seed)));
        let set_up = &self.plan.implementations[rival].set_up;
        if set_up.as_ref().is_some_and(|set_up| set_up.is_anew) {
            (self.function(rival).calls).set_up(batch, &mut |set_up| set_up());
        }
    }

    fn take_batch(&mut self) -> Batch<I> {
        std::mem::replace(&mut self.batch, Batch::of([]))
    }
}

impl<I, O, K: PartialEq + Debug + 'static> Subject for Loaded<'_, I, O, K> {
    fn set_up(&mut self, around: Around) {
        self.shared = self.shared_set_up(self.rival, around);
    }

    fn prepare(&mut self, first_seed: u64, calls: usize) {
        (self.answer, self.key) = (None, None);
        self.spare.clear();
        let is_same =
            self.is_replayed() || ((self.seed, self.calls), calls) == ((first_seed, 1), 1);
        (self.seed, self.calls) = (first_seed, calls);
        let needs_one = self.own().only_borrows && is_same;
        if needs_one && !self.batch.inputs.is_empty() {
            return;
        }
        let mut batch = self.take_batch();
        batch.clear();
        let needed = if needs_one { 1 } else { calls };
        self.fill(&mut batch, self.rival, (first_seed..).take(needed));
        self.batch = batch;
    }

    fn prepare_warm(&mut self, seed: u64) {
        (self.answer, self.key) = (None, None);
        self.spare.clear();
        let mut spare = Batch::of([]);
        match self.own().only_borrows {
            true if self.is_replayed() => return self.prepare(seed, 1),
            true if !self.batch.inputs.is_empty() => spare = self.take_batch(),
            _ => self.fill(&mut spare, self.rival, [!seed]),
        };
        self.prepare(seed, 1);
        (self.function(self.rival).calls).run(&mut self.shared, &mut spare, 1);
        self.spare = spare;
    }

    fn run(&mut self) {
        (self.function(self.rival).calls).run(&mut self.shared, &mut self.batch, self.calls);
    }

    fn run_empty(&mut self) {
        let empty: &dyn Calls<I, ()> = &calls::empty();
        std::hint::black_box(empty).run(&mut self.shared, &mut self.batch, self.calls);
    }

    fn call(&mut self, around: Around) {
        let calls = &self.function(self.rival).calls;
        self.answer = Some(calls.call(&mut self.shared, &mut self.batch, around));
    }

    fn metrics(&self) -> Result<Vec<f64>, String> {
        if self.plan.metrics.is_empty() {
            return Ok(Vec::new());
        }
        // A new input, since the call may have changed its own.
        let (input, answer) = (self.make(self.seed), self.answer.as_ref());
        let answer = answer.expect("a call comes first");
        let metrics = self.plan.metrics.iter().zip(&self.study.answers.metrics);
        metrics
            .map(|(metric, of)| match of(&input, answer) {
                value if value.is_finite() => Ok(value),
                value => Err(format!(
                    "the metric `{}` of {} is {value}{}; it must be a finite number",
                    metric.name,
                    self.id(self.rival),
                    self.for_seed()
                )),
            })
            .collect()
    }

    fn answer(&mut self) -> Result<Answer, String> {
        self.checked_answer()
    }

    fn approximate(&mut self) -> Option<Approximate> {
        if !self.plan.is_approximate || self.plan.builds.is_empty() {
            return None;
        }
        <dyn Any>::downcast_ref(self.key()).cloned()
    }

    fn compare(&mut self, witness: Option<&str>) -> Result<(), String> {
        self.compare_with(witness)
    }

    fn throughput(&self) -> Option<Throughput> {
        let count = |of: &OfInput<I, usize>| Some(of.as_ref()?(&self.batch.inputs[0]) as f64);
        let Answers {
            bytes, elements, ..
        } = &self.study.answers;
        (count(bytes).map(Throughput::Bytes)).or_else(|| count(elements).map(Throughput::Elements))
    }

    fn is_replayed(&self) -> bool {
        self.plan.inputs[self.input].size.is_none()
    }

    fn frees_answers(&self) -> bool {
        self.own().frees_answers
    }

    fn input_size(&self) -> usize {
        size_of::<I>()
    }
}
