//! Figures that sit in a sentence.

use super::html::{marks, time_detail};
use crate::notebook::scope::View;
use crate::notebook::{Resolved, claim};
use crate::results::comparison::Comparison;
use crate::results::describe::short_input;
use crate::results::model::Measurement;
use crate::stats::{Ratio, growth};
use crate::text::{escape::html, units};

pub(super) fn time(view: &View) -> Resolved<String> {
    let measurement = view.timed(0, view.only_input()?)?;
    Ok(value(&measurement.time_text(), &time_detail(measurement)) + &marks(view, [measurement]))
}

pub(super) fn per_unit(view: &View) -> Resolved<String> {
    let input = view.only_input()?;
    let measurement = view.timed(0, input)?;
    let time = measurement
        .median()
        .zip(View::work(input))
        .map(|(time, work)| time / work);
    let time = time.ok_or("this input isn't a size, so it has no time per unit")?;
    Ok(value(
        &units::time(time),
        &format!("{} in all", time_detail(measurement)),
    ) + &marks(view, [measurement]))
}

pub(super) fn memory(view: &View) -> Resolved<String> {
    let measurement = view.timed(0, view.only_input()?)?;
    Ok(value(&claim::memory(measurement)?, "peak resident memory") + &marks(view, [measurement]))
}

pub(super) fn speedup(view: &View) -> Resolved<String> {
    let input = view.only_input()?;
    let (subject, baseline) = (view.timed(0, input)?, view.timed(1, input)?);
    let comparison = Comparison::of(baseline, subject).ok_or("a time of zero has no ratio")?;
    Ok(ratio(comparison) + &marks(view, [subject, baseline]))
}

/// `4.60× (4.41–4.83)`, saying so where that is no difference.
pub(super) fn ratio(comparison: Comparison) -> String {
    let tie = if comparison.ratio.is_tie() {
        ", no measurable difference"
    } else {
        ""
    };
    let explanation = if comparison.ratio.interval.is_some() {
        comparison.basis.explanation()
    } else {
        "one sample"
    };
    let figure = value(&units::ratio(comparison.ratio.value), explanation);
    format!(
        "{figure} <span class=\"bb-interval\">({}{tie})</span>",
        comparison.range()
    )
}

pub(super) fn answer(view: &View) -> Resolved<String> {
    let answer = view
        .only_input()?
        .answer
        .as_ref()
        .ok_or("these results record no answer for this input")?;
    Ok(value(
        answer,
        "the answer that every implementation was checked against",
    ))
}

pub(super) fn crossover(view: &View) -> Resolved<String> {
    if !view.group.is_sweep() {
        return Err("a crossover needs two or more inputs that are sizes".into());
    }
    let compared = compared(view)?;
    let ratios: Vec<Ratio> = compared.iter().map(|each| each.2).collect();
    let spans = growth::crossovers(&ratios).into_iter().map(|(from, to)| {
        format!(
            "between {} and {}",
            short_input(&compared[from].0.input),
            view.group.input_text(&compared[to].0.input)
        )
    });
    let spans: Vec<String> = spans.collect();
    let text = if spans.is_empty() {
        "at no measured size".into()
    } else {
        spans.join(", and again ")
    };
    Ok(html(&text) + &marks(view, compared.iter().flat_map(|each| [each.0, each.1])))
}

pub(super) fn differences(view: &View) -> Resolved<String> {
    let compared = compared(view)?;
    let different = compared
        .iter()
        .filter(|each| each.2.interval.is_some() && !each.2.is_tie())
        .count();
    let text = format!("{different} of {}", compared.len());
    Ok(
        value(&text, "inputs on which the ratio's interval excludes 1")
            + &marks(view, compared.iter().flat_map(|each| [each.0, each.1])),
    )
}

/// The two chosen implementations, and the first's time over the second's, on every input they share.
fn compared<'a>(view: &View<'a>) -> Resolved<Vec<(&'a Measurement, &'a Measurement, Ratio)>> {
    let compared: Vec<_> = view
        .pairs()
        .into_iter()
        .filter_map(|(a, b)| Some((a, b, Comparison::of(a, b)?.ratio)))
        .collect();
    if compared.is_empty() {
        Err("these two have no input on which both were timed".into())
    } else {
        Ok(compared)
    }
}

fn value(text: &str, tooltip: &str) -> String {
    format!(
        "<span class=\"bb-value\" title=\"{}\">{}</span>",
        html(tooltip),
        html(text)
    )
}
