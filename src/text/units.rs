//! Numbers in the units that people read.

/// How far arithmetic may leave a round number, which rounding outward mustn't turn into a digit.
const FLOAT_ERROR: f64 = 1e-14;

/// `30,000,000`.
pub(crate) fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `value` rounded to `digits` significant digits.
pub(crate) fn round(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}

/// The nearest number of `digits` significant digits that isn't above a positive `value`.
pub(crate) fn round_down(value: f64, digits: usize) -> f64 {
    round_by(f64::floor, value * (1.0 + FLOAT_ERROR), digits)
}

/// The nearest number of `digits` significant digits that isn't below a positive `value`.
pub(crate) fn round_up(value: f64, digits: usize) -> f64 {
    round_by(f64::ceil, value * (1.0 - FLOAT_ERROR), digits)
}

fn round_by(to_whole: fn(f64) -> f64, value: f64, digits: usize) -> f64 {
    let step = 10f64.powf(value.log10().floor() + 1.0 - digits as f64);
    let rounded = to_whole(value / step) * step;
    round(if rounded.is_normal() { rounded } else { value }, digits)
}

/// Three significant digits, trailing zeros kept: `1.03`, `20.0`, `2,540`.
pub(crate) fn significant(value: f64) -> String {
    to_digits(value, 3)
}

/// As [`significant`], with any number of digits.
pub(crate) fn to_digits(value: f64, digits: usize) -> String {
    let rounded = round(value, digits);
    let decimals = digits as f64 - 1.0 - rounded.log10().floor();
    match rounded {
        0.0 => "0".into(),
        _ if !(1e-6..1e15).contains(&rounded) => format!("{rounded:.0$e}", digits - 1),
        _ if decimals <= 0.0 => grouped(rounded as u64),
        _ => format!("{rounded:.0$}", decimals as usize),
    }
}

/// `1.13 s to 1.15 s`, rounded outward.
pub(crate) fn time_interval(low: f64, high: f64) -> String {
    format!(
        "{} to {}",
        time(round_down(low, 3)),
        time(round_up(high, 3))
    )
}

/// `1.14 s`, `52.0 µs`.
pub(crate) fn time(nanoseconds: f64) -> String {
    let (value, unit) = scale(nanoseconds, &["ns", "µs", "ms", "s"]);
    format!("{} {unit}", significant(value))
}

/// `114 MB`, in powers of 1000.
pub(crate) fn bytes(bytes: f64) -> String {
    let (value, unit) = scale(bytes, &["B", "kB", "MB", "GB", "TB"]);
    format!("{} {unit}", without_trailing_zeros(&significant(value)))
}

/// `2,020`, `100k`, `30M`.
pub(crate) fn count(count: f64) -> String {
    if count.fract() == 0.0 && (0.0..10_000.0).contains(&count) {
        return grouped(count as u64);
    }
    let (value, unit) = scale(count, &["", "k", "M", "G", "T"]);
    format!("{}{unit}", without_trailing_zeros(&significant(value)))
}

/// `30M` where that loses no digit, else `65,536`.
pub(crate) fn exact_count(whole: u64) -> String {
    if round(whole as f64, 3) == whole as f64 {
        count(whole as f64)
    } else {
        grouped(whole)
    }
}

/// `1.03×`, `2,540×`.
pub(crate) fn ratio(ratio: f64) -> String {
    significant(ratio) + "×"
}

/// `1 core`, `2 cores`.
pub(crate) fn plural(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count as u64))
}

/// `turns` for `turn`, `queries` for `query`, `hashes` for `hash`.
pub(crate) fn several(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// `2.50` as `2.5` and `1.00` as `1`, for round figures such as axis ticks.
pub(crate) fn without_trailing_zeros(number: &str) -> &str {
    if number.contains('.') && !number.contains('e') {
        number.trim_end_matches('0').trim_end_matches('.')
    } else {
        number
    }
}

/// Steps through `units` by thousands until the value, once rounded, is below 1000.
fn scale<'a>(value: f64, units: &[&'a str]) -> (f64, &'a str) {
    let (mut value, mut step) = (round(value, 3), 0);
    while value >= 1000.0 && step + 1 < units.len() {
        value /= 1000.0;
        step += 1;
    }
    (value, units[step])
}

/// `a, b and c`, or `a and 3 others`.
pub(crate) fn in_words(names: &[&str]) -> String {
    match names {
        [] | [_] => names.concat(),
        [first, _, _, _, ..] => format!("{first} and {} others", names.len() - 1),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_digits_survive_at_every_scale() {
        let times = [0.0, 0.2515, 999.4, 999.6, 52_000.0, 1.139e9, 6e10].map(time);
        assert_eq!(
            times,
            [
                "0 ns", "0.252 ns", "999 ns", "1.00 µs", "52.0 µs", "1.14 s", "60.0 s"
            ]
        );
        assert_eq!(
            [1.03, 1.0, 0.971, 9.996, 2543.0].map(ratio),
            ["1.03×", "1.00×", "0.971×", "10.0×", "2,540×"]
        );
        assert_eq!(
            [2020.0, 1e5, 3e7, 0.5].map(count),
            ["2,020", "100k", "30M", "0.5"]
        );
        assert_eq!([0.0, 4096.0, 1.2e8].map(bytes), ["0 B", "4.1 kB", "120 MB"]);
    }
}
