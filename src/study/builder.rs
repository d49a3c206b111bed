//! Describes a study.

use std::fmt::Debug;
use std::panic::Location;
use std::path::PathBuf;
use std::rc::Rc;

use super::Implementation;
use super::calls::Calls;
use super::plan::{InputPlan, Plan, site};
use super::subject::{Answers, Maker, Typed};

type SizedMaker<I> = Rc<dyn Fn(u64, u64) -> I>;

/// Rival implementations that turn inputs `I` into answers `O`, which are compared as `K`.
///
/// Make one in the `main` of a bench target with `harness = false`, and end with [`run`](Self::run).
/// The [crate's front page](crate) has a whole example.
///
/// Every measurement starts the program again, so `main` must describe the same study each time,
/// and should leave slow work to the functions that make them.
#[must_use = "a study does nothing until it is run"]
pub struct Study<I: 'static, O, K = O> {
    plan: Plan,
    sizes: Vec<u64>,
    work: Box<dyn Fn(u64) -> f64>,
    kinds: Vec<(String, SizedMaker<I>)>,
    named_inputs: Vec<(String, Maker<I>)>,
    calls: Vec<Box<dyn Calls<I, O>>>,
    answers: Answers<I, O>,
    key: Box<dyn Fn(O) -> K>,
}

impl<I: 'static, O: 'static> Study<I, O> {
    /// Begins a study. Its results are the suite `name`: letters, digits, `-`, `_` and `.`.
    #[track_caller]
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            plan: Plan::new(name.into(), site(Location::caller())),
            sizes: Vec::new(),
            work: Box::new(|size| size as f64),
            kinds: Vec::new(),
            named_inputs: Vec::new(),
            calls: Vec::new(),
            answers: Answers {
                known: None,
                bytes: None,
                elements: None,
            },
            key: Box::new(|answer| answer),
        }
    }
}

impl<I: 'static, O: 'static, K: 'static> Study<I, O, K> {
    /// Sets the sizes at which [`inputs`](Self::inputs) are made, and what they count, in the plural.
    pub fn sizes(mut self, unit: impl Into<String>, sizes: impl IntoIterator<Item = u64>) -> Self {
        self.plan.axis = Some(unit.into());
        self.sizes = sizes.into_iter().collect();
        self.sizes.sort_unstable();
        self.sizes.dedup();
        self
    }

    /// Adds a kind of input, made at every size. Each kind is a group of the results.
    ///
    /// `make` gets the size and a seed. Every timed call has a new seed, because a processor learns an
    /// input that it sees again and again. The answer that the book prints is that of seed 0.
    pub fn inputs(
        mut self,
        kind: impl Into<String>,
        make: impl Fn(u64, u64) -> I + 'static, // Takes a size and a seed; CHANGELOG.md has the upgrade step.
    ) -> Self {
        self.kinds.push((kind.into(), Rc::new(make)));
        self
    }

    /// Adds one input that has a name and no size, such as a file. Every call gets this same input.
    pub fn input(mut self, name: impl Into<String>, make: impl Fn() -> I + 'static) -> Self {
        self.named_inputs
            .push((name.into(), Box::new(move |_| make())));
        self
    }

    /// Adds an implementation. The first is the baseline, and the order is kept.
    #[expect(
        clippy::should_implement_trait,
        reason = "a builder's word, and no sum"
    )]
    pub fn add(mut self, implementation: Implementation<I, O>) -> Self {
        self.plan.implementations.push(implementation.plan);
        self.calls.push(implementation.calls);
        self
    }

    /// Compares answers by what `key` makes of them, where more than one answer is right or answers
    /// can't be compared as they are. This is never timed.
    pub fn same_answer_by<N>(self, key: impl Fn(O) -> N + 'static) -> Study<I, O, N> {
        Study {
            plan: self.plan,
            sizes: self.sizes,
            work: self.work,
            kinds: self.kinds,
            named_inputs: self.named_inputs,
            calls: self.calls,
            answers: self.answers,
            key: Box::new(key),
        }
    }

    /// Gives the right answer for the inputs where you know it. Elsewhere rivals check each other.
    pub fn known_answers(mut self, answer: impl Fn(&I) -> Option<O> + 'static) -> Self {
        self.answers.known = Some(Box::new(answer));
        self
    }

    /// States the throughput, as the bytes that one call processes.
    pub fn bytes(mut self, count: impl Fn(&I) -> usize + 'static) -> Self {
        self.answers.bytes = Some(Box::new(count));
        self
    }

    /// States the throughput, as the elements that one call processes.
    pub fn elements(mut self, count: impl Fn(&I) -> usize + 'static) -> Self {
        self.answers.elements = Some(Box::new(count));
        self
    }

    /// Says how much work there is at a size, where that isn't the size itself. `unit` is singular.
    pub fn work(mut self, unit: impl Into<String>, amount: impl Fn(u64) -> f64 + 'static) -> Self {
        self.plan.work_unit = Some(unit.into());
        self.work = Box::new(amount);
        self
    }

    /// Also times a call that does nothing, to show the floor under times of a few nanoseconds.
    pub fn with_empty_call(mut self) -> Self {
        self.plan.times_empty_call = true;
        self
    }

    /// Makes the results stale when this data file or folder changes. The path starts at the package.
    pub fn watch(mut self, path: impl Into<PathBuf>) -> Self {
        self.plan.watched.push(path.into());
        self
    }

    /// Stores the results in the notebook at this path from the package, where that isn't found by
    /// itself: in or above the package, or in a subfolder that has this study's results.
    pub fn notebook(mut self, path: impl Into<PathBuf>) -> Self {
        self.plan.notebook = Some(path.into());
        self
    }

    /// Carries the source inside the program, for one that measures where its package isn't.
    /// Each file is its path from the notebook's root, and its text.
    pub fn embedded_sources(mut self, files: impl IntoIterator<Item = (String, String)>) -> Self {
        self.plan.embedded_sources.extend(files);
        self
    }

    pub(super) fn finish(self) -> (Plan, Typed<I, O, K>)
    where
        K: PartialEq + Debug,
    {
        let (mut plan, mut makers) = (self.plan, Vec::<Maker<I>>::new());
        if self.sizes.is_empty() != self.kinds.is_empty() {
            plan.fault = Some(
                "`.sizes(…)` and `.inputs(…)` go together; for an input without a size, use `.input(…)`",
            );
        }
        for (kind, make) in self.kinds {
            for &size in &self.sizes {
                let (label, work) = (
                    size.to_string(),
                    Some((self.work)(size)).filter(|work| work.is_finite()),
                );
                let group = if kind.is_empty() { &plan.name } else { &kind }.clone();
                plan.inputs.push(InputPlan {
                    group,
                    label,
                    size: Some(size),
                    work,
                });
                let make = Rc::clone(&make);
                makers.push(Box::new(move |seed| make(size, seed)));
            }
        }
        let is_taken = plan.inputs.iter().any(|input| input.group == plan.name);
        for (label, make) in self.named_inputs {
            let group = if is_taken {
                "named".into()
            } else {
                plan.name.clone()
            };
            plan.inputs.push(InputPlan {
                group,
                label,
                size: None,
                work: None,
            });
            makers.push(make);
        }
        plan.work_unit = plan.work_unit.or(plan.axis.as_deref().map(singular));
        plan.has_answers = size_of::<K>() > 0;
        plan.settle_names();
        (
            plan,
            Typed {
                makers,
                calls: self.calls,
                answers: self.answers,
                key: self.key,
            },
        )
    }
}

fn singular(plural: &str) -> String {
    match plural.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => plural.strip_suffix('s').unwrap_or(plural).into(),
    }
}
