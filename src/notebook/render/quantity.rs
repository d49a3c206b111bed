//! What each kind of chart reads off a measurement.

use std::collections::HashMap;

use super::html::time_detail;
use crate::chart::Unit;
use crate::notebook::Resolved;
use crate::notebook::directive::Plot;
use crate::notebook::scope::View;
use crate::results::comparison::Comparison;
use crate::results::describe::MEMORY_RESOLUTION;
use crate::results::metric::{BYTES, Metric, NANOSECONDS};
use crate::results::model::{Input, Measurement, Throughput, Timing};
use crate::results::stats::Interval;
use crate::text::{escape, units};

pub(super) struct Quantity<'a> {
    pub plot: &'a Plot,
    view: &'a View<'a>,
    /// The metric that the plot names.
    metric: Option<&'a Metric>,
    inputs: HashMap<&'a str, &'a Input>,
    /// The first chosen implementation's measurements, by input.
    baselines: HashMap<&'a str, &'a Measurement>,
    /// What a throughput counts. A chart has one axis, so the first that is recorded decides.
    flow: Flow,
    has_one_run: bool,
    has_tiny_peak: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Bytes,
    Elements,
    /// The work in the input, where the measurements state no throughput.
    Work,
}

pub(super) struct Reading {
    pub value: f64,
    pub interval: Option<Interval>,
    pub label: String,
    pub tip: String,
}

impl<'a> Quantity<'a> {
    pub(super) fn new(plot: &'a Plot, view: &'a View<'a>) -> Resolved<Self> {
        let metric = match plot {
            Plot::Metric(name) => Some(view.group.metric(name)?),
            _ => None,
        };
        let measurements = view.measurements();
        let cases = || measurements.iter().copied();
        let baselines = cases().filter(|case| case.name == view.name(0));
        let inputs = view.group.inputs.iter();
        Ok(Self {
            plot,
            view,
            metric,
            inputs: inputs.map(|input| (&*input.label, input)).collect(),
            baselines: baselines.map(|case| (&*case.input, case)).collect(),
            flow: match cases().find_map(|case| case.throughput) {
                Some(Throughput::Bytes(_)) => Flow::Bytes,
                Some(Throughput::Elements(_)) => Flow::Elements,
                None => Flow::Work,
            },
            has_one_run: cases().any(|case| matches!(case.timing(), Some(Timing::OneRun { .. }))),
            has_tiny_peak: (cases().filter_map(|case| case.peak_bytes))
                .any(|peak| peak < MEMORY_RESOLUTION),
        })
    }

    pub(super) fn higher_is_better(&self) -> bool {
        self.metric.is_some_and(|metric| metric.higher_is_better)
    }

    /// The quantity's name in lower case, as in the middle of a sentence.
    pub(super) fn name(&self) -> String {
        match self.plot {
            Plot::PerUnit { .. } => format!("time per {}", self.view.work_unit()),
            Plot::Speedup { .. } => format!("speed-up over {}", self.view.name(0)),
            Plot::Memory => "peak memory".into(),
            Plot::Throughput => "throughput".into(),
            Plot::Metric(name) => name.clone(),
            _ => "time".into(),
        }
    }

    /// The quantity's name, or for a throughput what the axis counts.
    pub(super) fn axis_label(&self) -> String {
        match (self.plot, self.metric) {
            (Plot::Throughput, _) => format!("{} a second", self.flowing()),
            (_, Some(Metric { name, unit, .. }))
                if self.unit() == Unit::Count && !unit.is_empty() =>
            {
                format!("{name}, {unit}")
            }
            _ => self.name(),
        }
    }

    pub(super) fn unit(&self) -> Unit {
        match self.plot {
            Plot::Speedup { .. } => Unit::Ratio,
            Plot::Throughput if self.flow != Flow::Bytes => Unit::Count,
            Plot::Memory | Plot::Throughput => Unit::Bytes,
            _ => match self.metric.map(|metric| &*metric.unit) {
                None | Some(NANOSECONDS) => Unit::Nanoseconds,
                Some(BYTES) => Unit::Bytes,
                Some(_) => Unit::Count,
            },
        }
    }

    /// How to read the chart, for the end of its caption's first sentence.
    pub(super) fn guide(&self, has_intervals: bool) -> String {
        let intervals = match has_intervals {
            true if self.has_one_run => ", with within-run 95% intervals",
            true => ", with 95% intervals",
            false => "",
        };
        if let Some(metric) = self.metric {
            let intervals = if has_intervals {
                ", with intervals"
            } else {
                ""
            };
            return format!("{intervals}; {}.", metric.direction());
        }
        match self.plot {
            Plot::Speedup { .. } | Plot::Throughput => format!("{intervals}; more is faster."),
            Plot::Memory if self.has_tiny_peak => format!(
                ". A peak under {} is too small to measure, and is drawn at that.",
                units::bytes(MEMORY_RESOLUTION as f64)
            ),
            Plot::Memory => ".".into(),
            _ => format!("{intervals}; less is faster."),
        }
    }

    /// The measurement's value, if it has one.
    pub(super) fn read(&self, measurement: &Measurement) -> Option<Reading> {
        let timing = measurement.timing()?;
        let mut reading = match self.plot {
            Plot::PerUnit { .. } => self.per_unit(measurement, timing)?,
            Plot::Throughput => self.throughput(measurement, timing)?,
            Plot::Speedup { .. } => self.speedup(measurement)?,
            Plot::Memory => Reading {
                value: measurement.peak_bytes?.max(MEMORY_RESOLUTION) as f64,
                interval: None,
                label: measurement.memory_text()?,
                tip: measurement.memory_text()?,
            },
            Plot::Metric(name) => {
                let (metric, reading) = self.metric.zip(measurement.metrics.get(name))?;
                Reading {
                    value: reading.mean().value,
                    interval: reading.mean().interval(),
                    label: metric.figure(reading),
                    tip: metric.detail(reading),
                }
            }
            _ => Reading {
                value: timing.time(),
                interval: timing.interval(),
                label: measurement.time_text(),
                tip: match measurement.throughput_text() {
                    Some(throughput) => format!("{}; {throughput}", time_detail(measurement)),
                    None => time_detail(measurement),
                },
            },
        };
        let at = self.view.at(&measurement.input);
        reading.tip = format!("{}{at}: {}", measurement.name, reading.tip);
        Some(reading)
    }

    pub(super) fn nothing_to_draw(&self) -> String {
        format!(
            "these results give no {} to draw",
            escape::excerpt(&self.name())
        )
    }

    fn per_unit(&self, measurement: &Measurement, timing: &Timing) -> Option<Reading> {
        let work = View::work(self.inputs.get(&*measurement.input)?)?;
        let label = units::time(timing.time() / work);
        Some(Reading {
            value: timing.time() / work,
            interval: timing.interval().map(|time| Interval {
                low: time.low / work,
                high: time.high / work,
            }),
            tip: format!("{label} per {}", self.view.work_unit()),
            label,
        })
    }

    fn throughput(&self, measurement: &Measurement, timing: &Timing) -> Option<Reading> {
        let amount = match (self.flow, measurement.throughput) {
            (Flow::Bytes, Some(Throughput::Bytes(amount)))
            | (Flow::Elements, Some(Throughput::Elements(amount))) => amount,
            (Flow::Work, _) => self.inputs.get(&*measurement.input)?.work?,
            _ => return None,
        };
        let rate =
            |nanoseconds: f64| Some(amount * 1e9 / nanoseconds).filter(|rate| rate.is_normal());
        let value = rate(timing.time())?;
        let label = match self.flow {
            Flow::Bytes => format!("{}/s", units::bytes(value)),
            _ => format!("{} {}/s", units::count(value), self.flowing()),
        };
        let interval = |time: Interval| {
            let (low, high) = rate(time.high).zip(rate(time.low))?;
            Some(Interval { low, high })
        };
        Some(Reading {
            value,
            interval: timing.interval().and_then(interval),
            tip: format!("{label}; {}", time_detail(measurement)),
            label,
        })
    }

    fn speedup(&self, measurement: &Measurement) -> Option<Reading> {
        measurement.work()?;
        if measurement.name == self.view.name(0) {
            return Some(Reading {
                value: 1.0,
                interval: None,
                label: "baseline".into(),
                tip: "the baseline".into(),
            });
        }
        let comparison = Comparison::of(self.baselines.get(&*measurement.input)?, measurement)?;
        let tie = if comparison.ratio.is_tie() {
            "≈ "
        } else {
            ""
        };
        Some(Reading {
            value: comparison.ratio.value,
            interval: comparison.ratio.interval,
            label: format!("{tie}{}", comparison.ratio_text()),
            tip: comparison.describe(),
        })
    }

    /// What a throughput counts, in the plural.
    fn flowing(&self) -> String {
        match self.flow {
            Flow::Bytes => "bytes".into(),
            Flow::Elements => "elements".into(),
            Flow::Work => units::several(self.view.work_unit()),
        }
    }
}
