//! What each kind of chart reads off a measurement.

use std::collections::HashMap;

use super::html::time_detail;
use crate::chart::Unit;
use crate::notebook::directive::Plot;
use crate::notebook::scope::View;
use crate::results::comparison::Comparison;
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::model::{Measurement, Timing};
use crate::stats::Interval;
use crate::text::units;

pub(super) struct Quantity<'a> {
    plot: &'a Plot,
    view: &'a View<'a>,
    work: HashMap<&'a str, f64>,
    /// The first chosen implementation's measurements, by input.
    baselines: HashMap<&'a str, &'a Measurement>,
}

pub(super) struct Reading {
    pub value: f64,
    pub interval: Option<Interval>,
    pub label: String,
    pub tip: String,
}

impl<'a> Quantity<'a> {
    pub(super) fn new(plot: &'a Plot, view: &'a View<'a>) -> Self {
        let work = view
            .group
            .inputs
            .iter()
            .filter_map(|input| Some((&*input.label, View::work(input)?)));
        let baselines = view
            .group
            .measurements
            .iter()
            .filter(|each| each.name == view.name(0));
        Self {
            plot,
            view,
            work: work.collect(),
            baselines: baselines.map(|each| (&*each.input, each)).collect(),
        }
    }

    /// In lower case, as in the middle of a sentence.
    pub(super) fn name(&self) -> String {
        match self.plot {
            Plot::Time | Plot::Bars => "time".into(),
            Plot::PerUnit { .. } => format!("time per {}", self.view.work_unit()),
            Plot::Speedup { .. } => format!("speed-up over {}", self.view.name(0)),
            Plot::Memory => "peak memory".into(),
        }
    }

    pub(super) fn unit(&self) -> Unit {
        match self.plot {
            Plot::Time | Plot::Bars | Plot::PerUnit { .. } => Unit::Nanoseconds,
            Plot::Speedup { .. } => Unit::Ratio,
            Plot::Memory => Unit::Bytes,
        }
    }

    /// How to read the chart, for its caption.
    pub(super) fn guide(&self, has_intervals: bool) -> String {
        let is_one_run = |each: &Measurement| matches!(each.timing(), Some(Timing::OneRun { .. }));
        let is_tiny =
            |each: &Measurement| each.peak_bytes.is_some_and(|peak| peak < MEMORY_RESOLUTION);
        let intervals = match has_intervals {
            true if self.view.group.measurements.iter().any(is_one_run) => {
                ", with within-run 95% intervals"
            }
            true => ", with 95% intervals",
            false => "",
        };
        match self.plot {
            Plot::Speedup { .. } => format!("{intervals}; more is faster."),
            Plot::Memory
                if !self
                    .view
                    .ranking()
                    .iter()
                    .any(|each| is_tiny(each.measurement)) =>
            {
                ".".into()
            }
            Plot::Memory => format!(
                ". A peak under {} is too small to measure, and is drawn at that.",
                units::bytes(MEMORY_RESOLUTION as f64)
            ),
            _ => format!("{intervals}; less is faster."),
        }
    }

    pub(super) fn read(&self, measurement: &Measurement) -> Option<Reading> {
        let timing = measurement.timing()?;
        let (value, interval, label, detail) = match self.plot {
            Plot::Time | Plot::Bars => {
                let throughput = measurement
                    .throughput_text()
                    .map(|text| format!("; {text}"))
                    .unwrap_or_default();
                (
                    timing.median(),
                    timing.interval(),
                    measurement.time_text(),
                    time_detail(measurement) + &throughput,
                )
            }
            Plot::PerUnit { .. } => {
                let work = self.work.get(&*measurement.input)?;
                let interval = timing.interval().map(|each| Interval {
                    low: each.low / work,
                    high: each.high / work,
                });
                let label = units::time(timing.median() / work);
                (
                    timing.median() / work,
                    interval,
                    label.clone(),
                    format!("{label} per {}", self.view.work_unit()),
                )
            }
            Plot::Speedup { .. } if measurement.name == self.view.name(0) => {
                (1.0, None, "baseline".into(), "the baseline".into())
            }
            Plot::Speedup { .. } => {
                let comparison =
                    Comparison::of(self.baselines.get(&*measurement.input)?, measurement)?;
                let ratio = comparison.ratio;
                let tie = if ratio.is_tie() { "≈ " } else { "" };
                (
                    ratio.value,
                    ratio.interval,
                    format!("{tie}{}", units::ratio(ratio.value)),
                    comparison.describe(),
                )
            }
            Plot::Memory => {
                let text = measurement.memory_text()?;
                (
                    measurement.peak_bytes?.max(MEMORY_RESOLUTION) as f64,
                    None,
                    text.clone(),
                    text,
                )
            }
        };
        let tip = format!(
            "{}{}: {detail}",
            measurement.name,
            self.view.at(&measurement.input)
        );
        Some(Reading {
            value,
            interval,
            label,
            tip,
        })
    }

    pub(super) fn nothing_to_draw(&self) -> String {
        format!(
            "these results give no {} to draw",
            crate::text::escape::excerpt(&self.name())
        )
    }
}
