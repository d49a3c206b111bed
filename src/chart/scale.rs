//! An axis: its range, its ticks, and where a value falls on it. plotters hangs on empty and
//! infinite ranges and finds no ticks inside a decade, so it only ever sees what is chosen here.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use super::spec::Unit;
use super::text::Font;
use super::ticks;
use crate::results::stats::Interval;

/// How far a tick's label may reach past either end of a horizontal axis.
pub(super) const OVERHANG: i32 = 16;

/// Zero has no logarithm, so it gets this many pixels of its own before a break in the axis.
const ZERO_STRIP: i32 = 36;
const ZERO_AT: i32 = 10;

const LEAST_PADDING: i32 = 12;

/// Leaves room for arithmetic on a range without overflow.
pub(super) fn is_drawable(value: f64) -> bool {
    value.abs() <= 1e305
}

pub(super) fn drawable_interval(interval: Option<Interval>) -> Option<Interval> {
    interval.filter(|interval| interval.low <= interval.high)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Horizontal, and ticked at the values themselves where their labels fit.
    Input,
    /// Vertical, and from zero if linear.
    Height,
    /// Horizontal, and from zero if linear.
    Length,
}

/// What an axis has to show.
pub(super) struct Extent {
    pub role: Role,
    pub unit: Unit,
    /// Negative values, or nothing but zeros, get a linear axis even so.
    pub logarithmic: bool,
    /// Every value is drawable.
    pub values: Vec<f64>,
    /// The axis takes in the intervals as far as they don't squeeze the values.
    pub intervals: Vec<Interval>,
}

impl Extent {
    /// Pixels between the outermost values and the ends of the axis: enough to label an input there.
    fn padding(&self) -> i32 {
        if self.role != Role::Input {
            return LEAST_PADDING;
        }
        let (first, last) = bounds(self.values.iter().copied());
        (ticks::labels(&[first, last], self.unit).iter())
            .map(|label| Font::Prose.width(label) / 2 + 2 - OVERHANG)
            .fold(LEAST_PADDING, i32::max)
    }
}

#[derive(Clone)]
pub(super) struct Scale {
    pub logarithmic: bool,
    /// In pixels.
    pub length: i32,
    pub ticks: Vec<(f64, String)>,
    /// In decades if logarithmic.
    span: Range<f64>,
    zero_strip: i32,
}

impl Scale {
    pub fn new(extent: &Extent, length: i32) -> Self {
        let values = &extent.values;
        let logarithmic = extent.logarithmic
            && values.iter().all(|&value| value >= 0.0)
            && values.iter().any(|&value| value > 0.0);
        let has_strip = logarithmic && values.contains(&0.0);
        let mut scale = Self {
            logarithmic,
            zero_strip: if has_strip { ZERO_STRIP } else { 0 },
            ..Self::pixels(length)
        };
        scale.span = scale.span_for(extent);
        scale.ticks = scale.ticks_for(extent);
        scale
    }

    /// A vertical axis without ticks whose values are pixels from the top.
    pub fn pixels(length: i32) -> Self {
        Self {
            logarithmic: false,
            length,
            ticks: Vec::new(),
            span: f64::from(length)..0.0,
            zero_strip: 0,
        }
    }

    /// Pixels from the start of the axis.
    pub fn offset(&self, value: f64) -> i32 {
        self.map(&value, (0, self.length))
    }

    /// The offset of the break between zero and the logarithmic part.
    pub fn gap(&self) -> Option<i32> {
        (self.zero_strip > 0).then_some(ZERO_STRIP - ZERO_AT)
    }

    /// `label`, with a warning where the axis is logarithmic.
    pub fn title(&self, label: &str) -> String {
        match label {
            _ if !self.logarithmic => label.into(),
            "" => "log scale".into(),
            _ => format!("{label} (log scale)"),
        }
    }

    fn transform(&self, value: f64) -> f64 {
        if self.logarithmic {
            value.log10()
        } else {
            value
        }
    }

    fn span_for(&self, extent: &Extent) -> Range<f64> {
        let from_zero = !self.logarithmic && extent.role != Role::Input;
        let values = extent.values.iter().map(|&value| self.transform(value));
        let (mut low, mut high) = bounds(values.chain(from_zero.then_some(0.0)));

        let reach = ((high - low) / 4.0).max(if self.logarithmic { 0.3 } else { 0.0 });
        let floor = if from_zero && low == 0.0 {
            0.0
        } else {
            low - reach
        };
        let ends = extent.intervals.iter().flat_map(|i| [i.low, i.high]);
        let ends = ends.filter(|&end| !self.logarithmic || end > 0.0);
        let ends = ends.map(|end| self.transform(end).clamp(floor, high + reach));
        (low, high) = bounds(ends.chain([low, high]));

        // A narrower range would magnify noise, or be lost in rounding.
        let least = match (self.logarithmic, extent.role) {
            (true, _) if low == high => 0.7,
            (true, Role::Input) => 1e-6,
            (true, _) => 0.1,
            (false, _) if low == high => high.abs().max(1.0),
            (false, _) => (high.abs() * 1e-6).max(1e-300),
        };
        let missing = (least - (high - low)).max(0.0);
        let pixels = extent.padding().min(self.length / 4);
        let share = f64::from(pixels) / f64::from(self.length - self.zero_strip - 2 * pixels);
        let padding = (high - low + missing) * share;
        if from_zero && low == 0.0 {
            return 0.0..high + missing + padding;
        }
        low - missing / 2.0 - padding..high + missing / 2.0 + padding
    }

    /// The densest set of ticks whose labels keep their distance.
    fn ticks_for(&self, extent: &Extent) -> Vec<(f64, String)> {
        let Range { start, end } = self.span;
        let is_whole = matches!(extent.unit, Unit::Count | Unit::Bytes | Unit::BinaryBytes)
            && extent.values.iter().all(|value| value.fract() == 0.0);
        let least_step = if is_whole { 1.0 } else { 0.0 };
        let round = match self.logarithmic {
            true if end - start >= 1.0 && extent.unit == Unit::BinaryBytes => {
                ticks::binary(start, end)
            }
            true if end - start >= 1.0 => ticks::logarithmic(start, end),
            true => ticks::linear(10_f64.powf(start), 10_f64.powf(end), least_step),
            false => ticks::linear(start, end, least_step),
        };
        let mut own = extent.values.clone();
        own.retain(|&value| !self.logarithmic || value > 0.0);
        own.sort_by(f64::total_cmp);
        own.dedup();
        let last_resort = own.last().map(|&largest| (vec![largest], 0));
        let own = (extent.role == Role::Input && own.len() <= 20).then_some((own, 8));

        // Over many decades, skipping one is worse than standing close.
        let gap = if self.logarithmic && end - start > 6.0 {
            14
        } else {
            22
        };

        (own.into_iter())
            .chain(round.into_iter().map(|values| (values, gap)))
            .chain(last_resort)
            .filter(|(values, _)| !values.is_empty())
            .find_map(|(values, gap)| self.label(&values, extent, gap))
            .unwrap_or_default()
    }

    /// None unless the labels lie `gap` pixels apart.
    fn label(&self, values: &[f64], extent: &Extent, gap: i32) -> Option<Vec<(f64, String)>> {
        let reach = |(value, label): &(f64, String)| {
            let half = match extent.role {
                Role::Height => 5,
                Role::Input | Role::Length => (Font::Prose.width(label) + 1) / 2,
            };
            self.offset(*value) - half..self.offset(*value) + half
        };
        let labels = ticks::labels(values, extent.unit);
        let mut ticks: Vec<_> = values.iter().copied().zip(labels).collect();
        let is_crowded = |pair: &[_]| reach(&pair[0]).end + gap > reach(&pair[1]).start;
        if ticks.windows(2).any(is_crowded) {
            return None;
        }
        let first_free = self.gap().map_or(-OVERHANG, |_| ZERO_AT + 10);
        ticks.retain(|tick| {
            reach(tick).start >= first_free && reach(tick).end <= self.length + OVERHANG
        });
        if ticks.is_empty() {
            return None;
        }
        if self.gap().is_some() {
            ticks.insert(0, (0.0, "0".into()));
        }
        Some(ticks)
    }
}

/// The least and the greatest finite value, or zeros.
pub(super) fn bounds(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    (values.into_iter())
        .filter(|value| value.is_finite())
        .map(|value| (value, value))
        .reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
        .unwrap_or_default()
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (from, to): (i32, i32)) -> i32 {
        let inward = (to - from).signum();
        if self.logarithmic && value <= 0.0 {
            return from + inward * ZERO_AT.min(self.zero_strip);
        }
        let (low, high) = bounds([self.span.start, self.span.end]);
        RangedCoordf64::from(self.span.clone()).map(
            &self.transform(value).clamp(low, high),
            (from + inward * self.zero_strip, to),
        )
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|&(value, _)| value).collect()
    }

    fn range(&self) -> Range<f64> {
        match self.span {
            Range { start, end } if self.logarithmic => 10_f64.powf(start)..10_f64.powf(end),
            _ => self.span.clone(),
        }
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|(at, _)| at == value);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
