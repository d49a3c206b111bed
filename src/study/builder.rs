//! Describes a study.

use std::fmt::{Debug, Display};
use std::panic::Location;
use std::path::PathBuf;
use std::rc::Rc;

use super::plan::{ImplementationPlan, InputPlan, Plan, site};
use super::typed::{Answers, Function, Maker, Typed};
use super::{Build, Implementation, naming};
use crate::measure::approximate::Approximate;
use crate::results::metric::Metric;
use crate::results::model::Parameter;
use crate::text::{escape::excerpt, suggest};

/// The inputs of one group, which are made at every size.
struct Kind<I> {
    group: String,
    parameter: Option<Parameter>,
    make: Rc<dyn Fn(u64, u64) -> I>,
}

/// Which values of a [metric](Study::metric) are the good ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    /// As for a size or an error.
    Lower,
    /// As for a compression ratio.
    Higher,
}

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
    kinds: Vec<Kind<I>>,
    named_inputs: Vec<(String, Maker<I>)>,
    functions: Vec<Function<I, O>>,
    builds: Vec<Build>,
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
            functions: Vec::new(),
            builds: Vec::new(),
            answers: Answers {
                known: None,
                bytes: None,
                elements: None,
                metrics: Vec::new(),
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
        let kind = Some(kind.into()).filter(|kind| !kind.is_empty());
        self.kinds.push(Kind {
            group: kind.unwrap_or_else(|| self.plan.name.clone()),
            parameter: None,
            make: Rc::new(make),
        });
        self
    }

    /// Adds a kind of input that has a second parameter besides its size, such as a hit rate or a
    /// number of threads. It is made at every size for each of the `values`, and each value is a group of the results.
    ///
    /// `make` gets the size, the value and a seed. An implementation that needs the value reads it from its input.
    pub fn inputs_with<P: Display + Clone + 'static>(
        mut self,
        kind: impl Into<String>,
        parameter: impl Into<String>,
        values: impl IntoIterator<Item = P>,
        make: impl Fn(u64, P, u64) -> I + 'static,
    ) -> Self {
        let kind = Some(kind.into()).filter(|kind| *kind != self.plan.name);
        let (name, make, known) = (parameter.into(), Rc::new(make), self.kinds.len());
        for value in values {
            let parameter = Parameter {
                kind: kind.clone().unwrap_or_default(),
                name: name.clone(),
                value: value.to_string(),
            };
            let make = Rc::clone(&make);
            self.kinds.push(Kind {
                group: parameter.group_name(),
                parameter: Some(parameter),
                make: Rc::new(move |size, seed| make(size, value.clone(), seed)),
            });
        }
        if name.trim().is_empty() {
            self.refuse("a parameter needs a name".into());
        } else if self.kinds.len() == known {
            self.refuse(format!("the parameter `{}` has no values", excerpt(&name)));
        }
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
        self.plan.implementations.push(ImplementationPlan {
            function: self.functions.len(),
            ..implementation.plan
        });
        self.functions.push(implementation.function);
        self
    }

    /// Also measures the implementations as this build compiles them, in the same rounds.
    pub fn build(mut self, build: Build) -> Self {
        self.builds.push(build);
        self
    }

    /// Adds a figure beside time, such as a compressed size, which `of` works out from an input and its answer.
    ///
    /// `unit` is printed after the number, and may be empty. `"B"` is shown as kB or MB where that suits.
    pub fn metric(
        mut self,
        name: impl Into<String>,
        unit: impl Into<String>,
        better: Better,
        of: impl Fn(&I, &O) -> f64 + 'static,
    ) -> Self {
        self.plan.metrics.push(Metric {
            name: name.into(),
            unit: unit.into(),
            higher_is_better: better == Better::Higher,
        });
        self.answers.metrics.push(Box::new(of));
        self
    }

    /// Compares answers by what `key` makes of them, where more than one answer is right or answers
    /// can't be compared as they are. This is never timed.
    pub fn same_answer_by<N>(self, key: impl Fn(O) -> N + 'static) -> Study<I, O, N> {
        Study {
            plan: Plan {
                is_approximate: false,
                ..self.plan
            },
            sizes: self.sizes,
            work: self.work,
            kinds: self.kinds,
            named_inputs: self.named_inputs,
            functions: self.functions,
            builds: self.builds,
            answers: self.answers,
            key: Box::new(key),
        }
    }

    /// Lets answers differ a little. `numbers` gives the numbers in an answer, and each may differ
    /// from the baseline's by the share `tolerance`: `.same_answer_within(1e-6, |sum| [sum])`.
    ///
    /// A number that is tiny beside the answer's largest may differ by `tolerance²` times that largest,
    /// since what should be zero often isn't quite.
    pub fn same_answer_within<N>(
        mut self,
        tolerance: f64,
        numbers: impl Fn(O) -> N + 'static,
    ) -> Study<I, O, impl PartialEq + Debug + 'static>
    where
        N: IntoIterator<Item: Into<f64>> + 'static,
    {
        if !(0.0..1.0).contains(&tolerance) {
            self.refuse(format!(
                "a tolerance is a share from 0 to under 1, such as 0.01 for 1%, and not {tolerance}"
            ));
        }
        let mut study = self.same_answer_by(move |answer| {
            Approximate::new(numbers(answer).into_iter().map(Into::into), tolerance)
        });
        study.plan.is_approximate = true;
        study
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

    /// The builder can't fail, so its first misuse is reported when the study runs.
    fn refuse(&mut self, fault: String) {
        self.plan.fault.get_or_insert(fault);
    }

    /// Gives each build its copies of the implementations, which must have their names.
    fn add_builds(&mut self) {
        let usual = self.plan.implementations.clone();
        for (index, Build { recipe, only }) in
            std::mem::take(&mut self.builds).into_iter().enumerate()
        {
            let names = || usual.iter().map(ImplementationPlan::name);
            if let Some(unknown) =
                (only.iter().flatten()).find(|name| names().all(|own| own != *name))
            {
                self.refuse(format!(
                    "the build `{}` names no implementation `{}`; {}",
                    excerpt(&recipe.name),
                    excerpt(unknown),
                    suggest::nearest(unknown, names())
                ));
            }
            let is_chosen = |own: &&ImplementationPlan| {
                (only.as_ref()).is_none_or(|only| only.iter().any(|name| name == own.name()))
            };
            let copy = |own: &ImplementationPlan| ImplementationPlan {
                name: Some(format!("{} ({})", own.name(), recipe.name)),
                build: Some(index),
                ..own.clone()
            };
            (self.plan.implementations).extend(usual.iter().filter(is_chosen).map(copy));
            self.plan.builds.push(recipe);
        }
    }

    pub(super) fn finish(mut self) -> (Plan, Typed<I, O, K>)
    where
        K: PartialEq + Debug,
    {
        if self.sizes.is_empty() != self.kinds.is_empty() {
            self.refuse(
                "`.sizes(…)` and `.inputs(…)` go together; for an input without a size, use `.input(…)`".into(),
            );
        }
        naming::settle(&mut self.plan.implementations);
        self.add_builds();
        let (mut plan, mut makers) = (self.plan, Vec::<Maker<I>>::new());
        for kind in self.kinds {
            for &size in &self.sizes {
                plan.inputs.push(InputPlan {
                    group: kind.group.clone(),
                    parameter: kind.parameter.clone(),
                    label: size.to_string(),
                    size: Some(size),
                    work: Some((self.work)(size)).filter(|work| work.is_finite()),
                });
                let make = Rc::clone(&kind.make);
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
                parameter: None,
                label,
                size: None,
                work: None,
            });
            makers.push(make);
        }
        plan.work_unit = plan.work_unit.or(plan.axis.as_deref().map(singular));
        let has_round_trips = plan.implementations.iter().any(|own| own.has_round_trip);
        plan.has_answers = size_of::<K>() > 0 && !has_round_trips;
        (
            plan,
            Typed {
                makers,
                functions: self.functions,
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
