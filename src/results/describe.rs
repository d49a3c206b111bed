//! Measurements, ratios and machines in words, the same in the terminal and in the book.

use std::collections::HashSet;
use std::fmt;

use super::comparison::{Basis, Comparison};
use super::counts::Counts;
use super::model::{Allocations, Group, Machine, Measurement, Run, Throughput, Way};
use crate::text::{escape, units};

/// The kernel counts resident pages in batches, so smaller peaks, or gaps between two, mean nothing.
pub(crate) const MEMORY_RESOLUTION: u64 = 300_000;
/// The most significant digits that a ratio gets to tell it from 1.
const MOST_DIGITS: usize = 12;

impl Measurement {
    /// `1.14 s`, `failed` or `skipped`.
    pub(crate) fn time_text(&self) -> String {
        self.time()
            .map_or_else(|| self.outcome.status().into(), units::time)
    }

    /// Why a measurement with a time has no ratio to any other.
    pub(crate) fn why_no_ratio(&self) -> Option<&'static str> {
        match self.time()? {
            _ if self.like_empty_call => Some("no longer than an empty call"),
            0.0 => Some("too short to compare"),
            _ => None,
        }
    }

    /// `114 MB`, or `< 300 kB`.
    pub(crate) fn memory_text(&self) -> Option<String> {
        self.peak_bytes.map(peak_text)
    }

    /// The peak memory, or an error that says it is missing.
    pub(crate) fn recorded_peak(&self) -> Result<u64, String> {
        self.peak_bytes.ok_or_else(|| self.lacks("memory", ""))
    }

    /// The allocations, or an error that says they are missing.
    pub(crate) fn recorded_allocations(&self) -> Result<Allocations, String> {
        let hint = "; a study records them if it installs the counting allocator";
        self.allocations
            .ok_or_else(|| self.lacks("allocations", hint))
    }

    /// The counts, or an error that says they are missing.
    pub(crate) fn recorded_counts(&self) -> Result<&Counts, String> {
        let hint = " on this input; `cargo bench -- --counts` adds them";
        (self.counts.as_ref()).ok_or_else(|| self.lacks("counts", hint))
    }

    fn lacks(&self, what: &str, hint: &str) -> String {
        let name = escape::excerpt(&self.name);
        format!("these results don't record the {what} of `{name}`{hint}")
    }

    /// `30.4 GB/s`.
    pub(crate) fn throughput_text(&self) -> Option<String> {
        let calls_a_second = 1e9 / self.time().filter(|&time| time > 0.0)?;
        Some(match self.throughput? {
            Throughput::Bytes(bytes) => format!("{}/s", units::bytes(bytes * calls_a_second)),
            Throughput::Elements(count) => {
                format!("{} elements/s", units::count(count * calls_a_second))
            }
        })
    }
}

/// Why two timed measurements have no ratio.
pub(crate) fn no_ratio(pair: [&Measurement; 2]) -> String {
    let cause = |m: &&Measurement| Some(format!("{} is {}", m.name, m.why_no_ratio()?));
    let cause = pair.iter().find_map(cause);
    format!("no ratio: {}", cause.as_deref().unwrap_or("a time is zero"))
}

/// `114 MB`, or `< 300 kB`.
pub(crate) fn peak_text(bytes: u64) -> String {
    match bytes {
        ..MEMORY_RESOLUTION => format!("< {}", units::bytes(MEMORY_RESOLUTION as f64)),
        peak => units::bytes(peak as f64),
    }
}

impl Comparison {
    /// `1.52× (1.41–1.63)`.
    pub(crate) fn figures(self) -> String {
        format!("{} ({})", self.ratio_text(), self.range())
    }

    /// `1.52×`.
    pub(crate) fn ratio_text(self) -> String {
        units::to_digits(self.ratio.value, self.digits_for(self.ratio.value)) + "×"
    }

    /// `1.41–1.63`, rounded outward.
    pub(crate) fn range(self) -> String {
        let Some(interval) = self.ratio.interval else {
            return "no interval".into();
        };
        let bound = |exact: f64, round: fn(f64, usize) -> f64| {
            let digits = (3..MOST_DIGITS)
                .find(|&digits| self.ratio.is_tie() || round(exact, digits) != 1.0)
                .unwrap_or(MOST_DIGITS);
            units::to_digits(round(exact, digits), digits)
        };
        format!(
            "{}–{}",
            bound(interval.low, units::round_down),
            bound(interval.high, units::round_up)
        )
    }

    /// The figures, saying so where they show no difference.
    pub(crate) fn describe(self) -> String {
        if self.ratio.is_tie() {
            format!("no measurable difference: {}", self.figures())
        } else {
            self.figures()
        }
    }

    /// Three, or as many as keep a real difference from reading as 1.
    fn digits_for(self, value: f64) -> usize {
        let is_real = self.ratio.interval.is_some() && !self.ratio.is_tie();
        (3..MOST_DIGITS)
            .find(|&digits| !is_real || units::round(value, digits) != 1.0)
            .unwrap_or(MOST_DIGITS)
    }
}

impl Way {
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::InTurns => "in turns on one core",
            Self::Apart => "undisturbed on one core",
            Self::Whole => "whole, by the clock",
        }
    }
}

impl Basis {
    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::Paired => "95% intervals from paired rounds",
            Self::UnequalRounds => "unpaired 95% intervals where one side had fewer rounds",
            Self::SeparateRuns => {
                "unpaired 95% intervals from separate runs, blind to drift between the runs"
            }
            Self::WithinRun => "within-run 95% intervals, blind to noise between runs",
        }
    }
}

impl Group {
    /// A sentence on those of the inputs `shown` that every call got unchanged; none if there are none.
    pub(crate) fn replay_note<'a>(
        &self,
        shown: impl IntoIterator<Item = &'a Measurement>,
    ) -> Option<String> {
        let shown: HashSet<&str> = (shown.into_iter())
            .filter_map(|measurement| measurement.timing().map(|_| &*measurement.input))
            .collect();
        let replayed = self
            .inputs
            .iter()
            .filter(|input| input.replayed && shown.contains(&*input.label));
        let labels = Vec::from_iter(replayed.map(|input| short_input(&input.label)));
        let opening = match labels.len() {
            0 => return None,
            1 if shown.len() == 1 => "One input".into(),
            count if count == shown.len() => "In each benchmark, one input".into(),
            _ => format!("At {}, one input", labels.join(", ")),
        };
        Some(format!(
            "{opening} was replayed in every call, so the processor may have learned it."
        ))
    }

    /// An input for prose: as [`short_input`], with what it counts where that is known: `30M turns`.
    pub(crate) fn input_text(&self, label: &str) -> String {
        match (&self.axis, &self.work_unit) {
            (Some(axis), Some(_)) => format!("{} {axis}", short_input(label)),
            _ => short_input(label),
        }
    }
}

/// `30M` for `30000000`, where that loses no digit.
pub(crate) fn short_input(label: &str) -> String {
    match label.parse::<u64>() {
        Ok(size) if label.starts_with(['0', '+']) || size > 1 << 53 => label.into(),
        Ok(size) => units::exact_count(size),
        Err(_) => label.into(),
    }
}

/// A reason to trust a run less.
pub(crate) struct Warning {
    pub brief: String,
    detail: Option<String>,
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.detail {
            Some(detail) => write!(out, "{}: {detail}", self.brief),
            None => out.write_str(&self.brief),
        }
    }
}

impl Run {
    /// The date without the time.
    pub(crate) fn day(&self) -> Option<&str> {
        self.date.as_deref()?.split(['T', ' ']).next()
    }

    /// Its [`Run::concerns`] in full.
    pub(crate) fn warnings(&self) -> Vec<String> {
        self.concerns().iter().map(Warning::to_string).collect()
    }

    /// Reasons to trust this run less.
    pub(crate) fn concerns(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        let profile = self
            .machine
            .as_ref()
            .and_then(|machine| machine.profile.as_deref());
        if let Some(profile) = profile
            .filter(|profile| profile.starts_with("debug") || profile.ends_with("opt-level 0"))
        {
            warnings.push(Warning {
                brief: format!("the build was unoptimised ({profile}), so the times say little"),
                detail: None,
            });
        }
        if let Some(control) = self.control.as_ref().filter(|control| control.is_noisy()) {
            let noise = control
                .noise()
                .map_or("no ratio".into(), |noise| noise.figures());
            warnings.push(Warning {
                brief: "the run was noisy".into(),
                detail: Some(format!("{} against itself gave {noise}", control.id)),
            });
        }
        warnings
    }
}

impl Machine {
    /// `AMD EPYC, 2 cores`.
    pub(crate) fn summary(&self) -> Option<String> {
        let cores = self
            .cores
            .map(|cores| units::plural(cores as usize, "core"));
        let parts: Vec<String> = self.cpu.clone().into_iter().chain(cores).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// Whatever is recorded, with a label for each.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let caches: Vec<String> = self.caches.iter().map(|cache| cache.text()).collect();
        let facts = [
            ("Processor", self.summary()),
            ("Caches", (!caches.is_empty()).then(|| caches.join(", "))),
            ("Instructions", self.instructions.clone()),
            ("System", self.os.clone()),
            ("Huge pages", self.huge_pages.clone()),
            ("Compiler", self.rustc.clone()),
            ("Profile", self.profile.clone()),
            ("Flags", self.flags.clone()),
        ];
        facts
            .into_iter()
            .filter_map(|(label, fact)| Some((label, fact?)))
            .collect()
    }

    /// One phrase for each fact that both record and that differs.
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let theirs = other.facts();
        let differing = self.facts().into_iter().filter_map(|(label, ours)| {
            let (_, theirs) = theirs
                .iter()
                .find(|fact| fact.0 == label && fact.1 != ours)?;
            Some(format!(
                "{} `{ours}` against `{theirs}`",
                label.to_lowercase()
            ))
        });
        differing.collect()
    }
}

impl super::model::Cache {
    /// `L2 512 KiB`.
    pub(crate) fn text(self) -> String {
        match self.bytes {
            bytes if bytes % (1 << 20) == 0 => format!("L{} {} MiB", self.level, bytes >> 20),
            bytes => format!("L{} {} KiB", self.level, bytes >> 10),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::stats::{Interval, Ratio};

    #[test]
    fn an_interval_is_rounded_outward_and_a_real_difference_never_touches_one() {
        for (value, low, high, expected) in [
            (1.52, 1.419, 1.621, "1.52× (1.41–1.63)"),
            (2.5, 2.0, 3.0, "2.50× (2.00–3.00)"),
            (1.14, 1.004, 1.289, "1.14× (1.004–1.29)"),
            (1.002, 1.0003, 1.004, "1.002× (1.0003–1.01)"),
            (0.9, 0.8004, 0.9996, "0.900× (0.800–0.9996)"),
            (1.002, 0.9996, 1.004, "1.00× (0.999–1.01)"),
            (999.0, 998.9, 999.1, "999× (998–1,000)"),
        ] {
            let comparison = Comparison {
                ratio: Ratio {
                    value,
                    interval: Some(Interval { low, high }),
                },
                basis: Basis::Paired,
            };
            assert_eq!(comparison.figures(), expected);
        }
    }
}
