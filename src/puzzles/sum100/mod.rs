//! Put +, − or nothing between some digits so that the expression makes a target.

mod footprint;
mod input;
mod retrace;
mod riddle;
mod sink;
#[cfg(feature = "notebook")]
mod study;
mod survey;
mod tally;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};

use super::options::{Options, Parameter};
use super::puzzle::{Implementation, Puzzle, PuzzleInfo, implementations};
use crate::error::{Error, Result};
use footprint::LITTLE;
use riddle::Operator;
pub(crate) use riddle::Riddle;
use sink::{Flow, GO_ON};
use survey::Survey;

const THREEFOLD: &str = "each further digit takes three times as long";
/// Up to here, searching is quicker than tallying.
const SHORT: u64 = 7;
/// Up to here `pruned` lists at once too, and in the order that reads best: shortest terms first.
const SHORT_TO_LIST: u64 = 15;

implementations! { Riddle;
    recursive: "rotates each gap recursively, and evaluates every expression as a string",
        limit(17, THREEFOLD), sweep_to(15), memory(|_| LITTLE);
    odometer: "ticks through the gaps as a base-3 counter, with no strings",
        limit(18, THREEFOLD), sweep_to(15), memory(|_| LITTLE);
    pruned: "searches depth-first, cutting branches that can't reach the target",
        limit(20, "each further digit can take three times as long"), sweep_to(18), memory(|_| LITTLE);
    meet_in_middle: "tallies the sums of each half and joins them",
        limit(30, "the memory for its tallies nearly doubles with every two digits"), sweep_to(30),
        memory(|riddle| footprint::both_sides(riddle.size()));
}

/// In how many ways +, − or nothing can go between `digits` so that the expression makes `target`.
///
/// Terms are decimal, so `05` is 5. With `leading_sign`, the first term may be negative too.
///
/// # Errors
///
/// If `digits` is not a run of 1 to 30 ASCII digits, or there is too little memory for that many.
///
/// # Examples
///
/// ```
/// // One of them is 123 - 45 - 67 + 89.
/// assert_eq!(benchbook::sum100("123456789", 100, false)?, 11);
/// // The twelfth is -1 + 2 - 3 + 4 + 5 + 6 + 78 + 9.
/// assert_eq!(benchbook::sum100("123456789", 100, true)?, 12);
/// # Ok::<(), benchbook::Error>(())
/// ```
pub fn sum100(digits: &str, target: i128, leading_sign: bool) -> std::result::Result<u64, Error> {
    let count = input::riddle(digits, target, leading_sign)?.answer(None)?;
    // Every implementation counts in 64 bits.
    Ok(count as u64)
}

/// The expressions that make `target`, as `solve` lists them.
pub(crate) fn solutions(digits: &str, target: i128, leading_sign: bool) -> Result<Vec<String>> {
    let mut solutions = Vec::new();
    input::riddle(digits, target, leading_sign)?.list(None, |solution| {
        solutions.push(solution);
        Ok(())
    })?;
    Ok(solutions)
}

/// Every sum that the digits can make, with its number of ways.
pub(crate) fn reachable(digits: &str, leading_sign: bool) -> Result<BTreeMap<i128, u64>> {
    let riddle = input::riddle(digits, 0, leading_sign)?;
    let survey = Survey::of(&riddle)?;
    let sums = survey.sums().iter();
    Ok(sums.map(|(&sum, &ways)| (sum.into(), ways)).collect())
}

const fn switch(name: &'static str, help: &'static str) -> Parameter {
    Parameter {
        name,
        value: None,
        default: None,
        help,
        excludes: None,
    }
}

impl Puzzle for Riddle {
    const INFO: PuzzleInfo = PuzzleInfo {
        name: "sum100",
        summary: "Put +, − or nothing between the digits 1 to 9 to make 100",
        parameters: &[
            Parameter {
                name: "digits",
                value: Some("DIGITS"),
                default: Some("123456789"),
                help: "The digits to put signs between",
                excludes: None,
            },
            Parameter {
                name: "target",
                value: Some("SUM"),
                default: Some("100"),
                help: "The sum to make; it may be negative",
                excludes: None,
            },
            switch("leading-sign", "Allow a minus before the first digit"),
            switch(
                "count",
                "Print how many solutions there are, not the solutions",
            ),
            Parameter {
                excludes: Some("count"),
                ..switch(
                    "survey",
                    "Print the sum with the most solutions, the first positive one with none, and the ten highest",
                )
            },
        ],
        unit: "digits",
        work: ("expression", |digits| 3f64.powi(digits as i32 - 1)),
    };
    const IMPLEMENTATIONS: &'static [Implementation<Self>] = IMPLEMENTATIONS;

    #[cfg(feature = "notebook")]
    fn study() -> crate::Study<Self, u128> {
        study::study()
    }

    #[cfg(test)]
    fn of_size(size: u64) -> Self {
        Self {
            digits: (1..=9).cycle().take(size.max(1) as usize).collect(),
            target: 100,
            leading_sign: false,
        }
    }

    fn from_options(options: &Options) -> Result<Self> {
        let text = |name| options.text(name).unwrap_or_default();
        let target = input::target(text("target"))?;
        input::riddle(text("digits").trim(), target, options.is_on("leading-sign"))
    }

    fn size(&self) -> u64 {
        self.digits.len() as u64
    }

    fn fastest(&self) -> &'static str {
        if self.size() <= SHORT {
            "pruned"
        } else {
            "meet-in-middle"
        }
    }

    fn print(&self, options: &Options, using: Option<&str>, out: &mut dyn Write) -> Result<()> {
        let mut out = BufWriter::new(out);
        if options.is_on("survey") {
            write!(out, "{}", self.survey(using)?).map_err(Error::output)?;
        } else if options.is_on("count") {
            writeln!(out, "{}", self.answer(using)?).map_err(Error::output)?;
        } else {
            self.list(using, |line| writeln!(out, "{line}").map_err(Error::output))?;
        }
        out.flush().map_err(Error::output)
    }
}

impl Riddle {
    /// Hands over each solution as it is found, in an order of the implementation's own.
    fn list(&self, using: Option<&str>, mut take: impl FnMut(String) -> Result<()>) -> Result<()> {
        let using = using.or((self.size() <= SHORT_TO_LIST).then_some("pruned"));
        let info = &self.choose(using)?.info;
        let mut outcome = Ok(());
        let sink = &mut |solution: &[Operator]| {
            outcome = take(self.spell(solution));
            if outcome.is_ok() {
                GO_ON
            } else {
                Flow::Break(())
            }
        };
        let _told_by_outcome = match info.module {
            "recursive" => recursive::search(self, sink),
            "odometer" => odometer::search(self, sink),
            "pruned" => pruned::search(self, sink),
            "meet_in_middle" => retrace::search(self, sink),
            _ => {
                return Err(Error::input(format!(
                    "{} counts solutions but can't list them; add --count or leave out --using",
                    info.name()
                )));
            }
        };
        outcome
    }

    fn survey(&self, using: Option<&str>) -> Result<Survey<'_>> {
        match using {
            None | Some("meet-in-middle") => Survey::of(self),
            Some(_) => Err(Error::input(
                "--survey needs a tally of every sum, which only meet-in-middle keeps; leave out --using",
            )),
        }
    }
}
