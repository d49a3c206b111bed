//! Figures that sit in a sentence.

use maud::{Markup, html};

use super::html::{bare_number, explained, marks, time_detail};
use super::quantity::Quantity;
use crate::notebook::Resolved;
use crate::notebook::directive::Plot;
use crate::notebook::scope::View;
use crate::results::comparison::Comparison;
use crate::results::describe::{no_ratio, peak_text, short_input};
use crate::results::model::Measurement;
use crate::results::stats::{Ratio, growth};
use crate::text::{escape, units};

pub(super) fn time(view: &View) -> Resolved<Markup> {
    let measurement = view.timed(0, view.only_input()?)?;
    Ok(
        html! { (value(&measurement.time_text(), &time_detail(measurement))) (marks(view, [measurement])) },
    )
}

pub(super) fn per_unit(view: &View) -> Resolved<Markup> {
    let input = view.only_input()?;
    let measurement = view.timed(0, input)?;
    let time = measurement
        .time()
        .zip(View::work(input))
        .map(|(time, work)| time / work);
    let time = time.ok_or("this input isn't a size, so it has no time per unit")?;
    Ok(
        html! { (value(&units::time(time), &format!("{} in all", time_detail(measurement)))) (marks(view, [measurement])) },
    )
}

pub(super) fn memory(view: &View) -> Resolved<Markup> {
    let measurement = view.timed(0, view.only_input()?)?;
    let peak = peak_text(measurement.recorded_peak()?);
    Ok(html! { (value(&peak, "peak resident memory")) (marks(view, [measurement])) })
}

pub(super) fn throughput(view: &View) -> Resolved<Markup> {
    let input = Some(view.only_input()?);
    let view = &View {
        input,
        ..view.clone()
    };
    let measurement = view.timed(0, view.only_input()?)?;
    let reading = Quantity::new(&Plot::Throughput, view)?.read(measurement);
    let reading = reading.ok_or("these results record no throughput for this benchmark")?;
    Ok(html! { (value(&reading.label, &time_detail(measurement))) (marks(view, [measurement])) })
}

pub(super) fn allocations(view: &View) -> Resolved<Markup> {
    let measurement = view.timed(0, view.only_input()?)?;
    let made = measurement.recorded_allocations()?;
    let detail = format!(
        "allocations in one call, of {} in all",
        units::bytes(made.bytes as f64)
    );
    Ok(bare_number(
        &units::grouped(made.count),
        &detail,
        marks(view, [measurement]),
    ))
}

pub(super) fn metric(view: &View, name: &str) -> Resolved<Markup> {
    let metric = view.group.metric(name)?;
    let measurement = view.timed(0, view.only_input()?)?;
    let reading = metric.reading_of(measurement)?;
    Ok(
        html! { (value(&metric.figure(reading), &metric.detail(reading))) (marks(view, [measurement])) },
    )
}

pub(super) fn speedup(view: &View) -> Resolved<Markup> {
    let input = view.only_input()?;
    let (subject, baseline) = (view.timed(0, input)?, view.timed(1, input)?);
    let comparison = Comparison::of(baseline, subject)
        .ok_or_else(|| escape::terminal(&no_ratio([subject, baseline])))?;
    Ok(html! { (ratio(comparison)) (marks(view, [subject, baseline])) })
}

/// `4.60× (4.41–4.83)`, saying so where that is no difference.
pub(super) fn ratio(comparison: Comparison) -> Markup {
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
    let figure = value(&comparison.ratio_text(), explanation);
    html! { (figure) " " span.bb-interval { "(" (comparison.range()) (tie) ")" } }
}

pub(super) fn answer(view: &View) -> Resolved<Markup> {
    let answer = view
        .only_input()?
        .answer
        .as_ref()
        .ok_or("these results record no answer for this input")?;
    Ok(value(
        &with_grouped_digits(answer),
        "the answer that every implementation was checked against",
    ))
}

/// `22,579,003,320` for a long whole number. Up to four digits read well as they are.
fn with_grouped_digits(answer: &str) -> String {
    match answer.parse::<u128>() {
        Ok(number) if number >= 10_000 && number.to_string() == answer => units::grouped(number),
        _ => answer.into(),
    }
}

pub(super) fn crossover(view: &View) -> Resolved<Markup> {
    if !view.group.is_sweep() {
        return Err("a crossover needs two or more inputs that are sizes".into());
    }
    let compared = compared(view)?;
    let ratios: Vec<Ratio> = compared.iter().map(|(.., ratio)| *ratio).collect();
    let spans = growth::crossovers(&ratios).into_iter().map(|(from, to)| {
        format!(
            "between {} and {}",
            short_input(&compared[from].0.input),
            view.group.input_text(&compared[to].0.input)
        )
    });
    let spans: Vec<String> = spans.collect();
    let text: String = if spans.is_empty() {
        "at no measured size".into()
    } else {
        spans.join(", and again ")
    };
    Ok(html! { (text) (marks(view, compared.iter().flat_map(|&(a, b, _)| [a, b]))) })
}

pub(super) fn differences(view: &View) -> Resolved<Markup> {
    let compared = compared(view)?;
    let different = compared
        .iter()
        .filter(|(.., ratio)| ratio.interval.is_some() && !ratio.is_tie())
        .count();
    let text = format!("{different} of {}", compared.len());
    let marks = marks(view, compared.iter().flat_map(|&(a, b, _)| [a, b]));
    Ok(bare_number(
        &text,
        "inputs on which the ratio's interval excludes 1",
        marks,
    ))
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

fn value(text: &str, explanation: &str) -> Markup {
    explained("bb-value", text, explanation)
}
