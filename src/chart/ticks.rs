//! Round numbers for an axis, and their labels.

use super::spec::Unit;
use crate::text::units;

/// No axis has room for more.
const MOST: f64 = 40.0;

/// Sets of evenly spaced round values between `low` and `high`, the densest first.
pub(super) fn linear(low: f64, high: f64, least_step: f64) -> Vec<Vec<f64>> {
    if !((high - low) / MOST).is_normal() {
        return Vec::new();
    }
    let finest = ((high - low) / MOST).log10().ceil() as i32;
    let steps = (finest..finest + 3).flat_map(|power| [1, 2, 5].map(|digit| round(digit, power)));
    steps
        .filter(|&step| step >= least_step)
        .map(|step| {
            let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
            let values = multiples.map(|multiple| units::round(multiple as f64 * step, 12));
            values.collect()
        })
        .collect()
}

/// Sets of round values between ten to the `low` and ten to the `high`, the densest first.
pub(super) fn logarithmic(low: f64, high: f64) -> Vec<Vec<f64>> {
    let within_decades = [(&[1, 2, 5][..], 1), (&[1, 3][..], 1)];
    let across_decades = [1, 2, 3, 6, 12, 30, 60, 150, 300].map(|stride| (&[1][..], stride));
    (within_decades.into_iter().chain(across_decades))
        .filter(|&(_, stride)| (high - low) / f64::from(stride) <= MOST)
        .map(|(digits, stride)| {
            (low.floor() as i32..=high.ceil() as i32)
                .filter(|power| power % stride == 0)
                .flat_map(|power| digits.iter().map(move |&digit| round(digit, power)))
                .filter(|value| (low..=high).contains(&value.log10()))
                .collect()
        })
        .collect()
}

/// Sets of powers of two between ten to the `low` and ten to the `high`, the densest first.
pub(super) fn binary(low: f64, high: f64) -> Vec<Vec<f64>> {
    let within = |stride| {
        let values = (0..64).step_by(stride).map(|power| (1_u64 << power) as f64);
        values
            .filter(|value| (low..=high).contains(&value.log10()))
            .collect()
    };
    [1, 2, 5, 10, 20].map(within).into()
}

/// Parsing gives the nearest float on every platform, which `powi` does not.
fn round(digit: u8, power: i32) -> f64 {
    format!("{digit}e{power}").parse().unwrap_or(f64::NAN)
}

/// `1 µs`, `2.5 ms`, `30M`, `10×`. Ticks too close for three digits are written out in full.
pub(super) fn labels(values: &[f64], unit: Unit) -> Vec<String> {
    // Beside 10k, a thousand reads better as 1k.
    let in_thousands = values.iter().any(|&value| value >= 1e4);
    let short = |size: f64| match unit {
        Unit::Nanoseconds => units::time(size),
        Unit::Bytes => units::bytes(size),
        Unit::BinaryBytes => binary_bytes(size),
        Unit::Ratio => units::ratio(size),
        Unit::Count if in_thousands && (1e3..1e4).contains(&size) && size % 100.0 == 0.0 => {
            format!("{}k", size / 1e3)
        }
        Unit::Count if size >= 1e15 => format!("{:e}", units::round(size, 3)),
        Unit::Count if size.fract() == 0.0 => units::exact_count(size as u64),
        Unit::Count => units::count(size),
    };
    let full = |size: f64| match unit {
        Unit::Nanoseconds => in_full(size) + " ns",
        Unit::Bytes | Unit::BinaryBytes => in_full(size) + " B",
        Unit::Ratio => in_full(size) + "×",
        Unit::Count => in_full(size),
    };
    let write = |size: &dyn Fn(f64) -> String| -> Vec<String> {
        let signed = |&value: &f64| match tidy(&size(value.abs())) {
            _ if value == 0.0 => "0".into(),
            label if value < 0.0 => format!("−{label}"),
            label => label,
        };
        values.iter().map(signed).collect()
    };
    let labels = write(&short);
    if labels.windows(2).any(|pair| pair[0] == pair[1]) {
        return write(&full);
    }
    labels
}

fn binary_bytes(size: f64) -> String {
    let larger = (1..).zip(["KiB", "MiB", "GiB", "TiB", "PiB"]);
    let scaled = larger.map(|(power, unit)| (size / 1024_f64.powi(power), unit));
    let fitting = scaled.take_while(|&(number, _)| number >= 1.0).last();
    let (number, unit) = fitting.unwrap_or((size, "B"));
    format!("{} {unit}", units::significant(number))
}

fn in_full(size: f64) -> String {
    match size {
        1.0..1e15 if size.fract() == 0.0 => units::grouped(size as u64),
        1e-6..1e15 => size.to_string(),
        _ => format!("{size:e}"),
    }
}

/// `1.00 µs` as `1 µs`.
fn tidy(label: &str) -> String {
    let end = label.find(|c: char| !c.is_ascii_digit() && !".,".contains(c));
    let (number, unit) = label.split_at(end.unwrap_or(label.len()));
    units::without_trailing_zeros(number).to_owned() + unit
}
