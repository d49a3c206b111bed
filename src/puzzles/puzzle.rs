//! What a puzzle provides, and the checks that stand between an input and an implementation.

use std::io::Write;

use super::options::{Options, Parameter};
use crate::error::{Error, Result};
use crate::puzzles::memory;
use crate::text::{escape, suggest, units};

/// A valid input to a puzzle.
pub(crate) trait Puzzle: Sized + 'static {
    const INFO: PuzzleInfo;
    /// From the obvious one to the best, as the chapter tells them. See [`implementations`].
    const IMPLEMENTATIONS: &'static [Implementation<Self>];

    /// The inputs to measure it on, with their known answers.
    #[cfg(feature = "notebook")]
    fn study() -> crate::Study<Self, u128>;
    /// A small study for a side question of its chapter, and the implementations that take part.
    #[cfg(feature = "notebook")]
    fn side_study() -> Option<(crate::Study<Self, u128>, &'static [&'static str])> {
        None
    }
    #[cfg(test)]
    fn of_size(size: u64) -> Self;
    fn from_options(options: &Options) -> Result<Self>;
    fn size(&self) -> u64;
    /// The name of the fastest implementation for this input.
    fn fastest(&self) -> &'static str;

    /// What `--input` would read to give this, if the puzzle has that option.
    fn as_input_file(&self) -> Option<String> {
        None
    }

    /// What `benchbook solve` prints.
    fn print(&self, _options: &Options, using: Option<&str>, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "{}", self.answer(using)?).map_err(Error::output)
    }

    /// The answer by the named implementation, else by the fastest, within its limits.
    fn answer(&self, using: Option<&str>) -> Result<u128> {
        Ok((self.choose(using)?.solve)(self))
    }

    /// The named implementation, else the fastest, once it is known to take this input.
    fn choose(&self, using: Option<&str>) -> Result<&'static Implementation<Self>> {
        let name = using.unwrap_or(self.fastest());
        let all = || Self::IMPLEMENTATIONS.iter().map(|each| &each.info);
        let Some(chosen) = Self::IMPLEMENTATIONS
            .iter()
            .find(|each| each.info.name() == name)
        else {
            let names: Vec<String> = all().map(SolverInfo::name).collect();
            let hint = suggest::nearest(name, names.iter().map(String::as_str));
            let (puzzle, name) = (Self::INFO.name, escape::excerpt(name));
            return Err(Error::input(format!(
                "{puzzle} has no implementation `{name}`; {hint}"
            )));
        };

        let (size, info) = (self.size(), &chosen.info);
        let others = || {
            let best_first = Self::IMPLEMENTATIONS.iter().rev();
            best_first.filter(|other| other.info.limit >= size && other.info.module != info.module)
        };
        if size > info.limit {
            let way_out = match others().min_by_key(|other| other.info.name() != self.fastest()) {
                Some(other) => format!("try --using {}", other.info.name()),
                None => format!("no implementation takes {}", Self::INFO.amount(size)),
            };
            let (limit, because) = (Self::INFO.amount(info.limit), info.because);
            return Err(Error::input(format!(
                "{name} stops at {limit} because {because}; {way_out}"
            )));
        }
        let needed = (chosen.memory)(self);
        if !memory::can_hold(needed) {
            let way_out = match others().find(|other| memory::can_hold((other.memory)(self))) {
                Some(other) => format!("try --using {}", other.info.name()),
                None => "free some memory or try a smaller input".into(),
            };
            let (needed, amount) = (units::bytes(needed as f64), Self::INFO.amount(size));
            return Err(Error::input(format!(
                "{name} needs {needed} of memory for {amount}, more than this process can have; {way_out}"
            )));
        }
        Ok(chosen)
    }
}

pub(crate) struct PuzzleInfo {
    /// Also the name of its folder and of its suite.
    pub name: &'static str,
    pub summary: &'static str,
    pub parameters: &'static [Parameter],
    /// What a size counts, in the plural: "turns".
    pub unit: &'static str,
    /// One unit of work, in the singular, and how many of them the obvious solution does at a size.
    pub work: (&'static str, fn(u64) -> f64),
}

impl PuzzleInfo {
    /// "2,020 turns".
    pub(crate) fn amount(&self, size: u64) -> String {
        format!("{} {}", units::grouped(size), self.unit)
    }
}

pub(crate) struct Implementation<P: 'static> {
    pub info: SolverInfo,
    /// Call it only on an input that [`Puzzle::choose`] has let through.
    pub solve: fn(&P) -> u128,
    /// An upper bound on the bytes that it allocates for an input within its limit.
    pub memory: fn(&P) -> u64,
    /// The same function, for a study.
    #[cfg(feature = "notebook")]
    pub entrant: fn() -> crate::Implementation<P, u128>,
}

pub(crate) struct SolverInfo {
    /// Its file's name without `.rs`.
    pub module: &'static str,
    pub summary: &'static str,
    /// The largest size that it takes: roughly a minute's work or less.
    pub limit: u64,
    /// Completes "it stops there because …".
    pub because: &'static str,
    /// The largest size that the benchmarks give it.
    pub sweep_to: u64,
}

impl SolverInfo {
    pub(crate) fn name(&self) -> String {
        self.module.replace('_', "-")
    }
}

/// Declares a puzzle's implementation modules, each with a `solve` function, and lists them as
/// `IMPLEMENTATIONS`. An entry reads `module: summary, limit(size, because), sweep_to(size), memory(bound);`.
macro_rules! implementations {
    ($puzzle:ty; $($module:ident: $summary:expr, limit($limit:expr, $because:expr), sweep_to($sweep_to:expr), memory($memory:expr);)+) => {
        $(mod $module;)+

        const IMPLEMENTATIONS: &[$crate::puzzles::puzzle::Implementation<$puzzle>] = &[$(
            $crate::puzzles::puzzle::Implementation {
                info: $crate::puzzles::puzzle::SolverInfo {
                    module: stringify!($module),
                    summary: $summary,
                    limit: $limit,
                    because: $because,
                    sweep_to: $sweep_to,
                },
                memory: $memory,
                #[cfg(feature = "notebook")]
                entrant: || $crate::implementation!($module::solve).map_answer(u128::from),
                solve: |input| $module::solve(input).into(),
            },
        )+];
    };
}
pub(crate) use implementations;
