//! Whole numbers as people type them.

/// Reads `30000000`, `30_000_000`, `30,000,000`, `3e7` or `2.5e6`, exactly. The error is the cause.
pub(crate) fn parse(typed: &str) -> Result<u128, String> {
    let malformed = || {
        let shown = super::escape::excerpt(typed);
        format!("`{shown}` is not a whole number such as 30000000, 30_000_000, 30,000,000 or 3e7")
    };
    let too_large = || format!("`{}` is too large", super::escape::excerpt(typed));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());

    let text = typed.trim();
    let text = text.strip_prefix('+').unwrap_or(text);
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (
            mantissa,
            Some(exponent.strip_prefix('+').unwrap_or(exponent)),
        ),
        None => (text, None),
    };
    // Without an exponent, `30.000` could be thirty or thirty thousand.
    let (whole, fraction) = match (mantissa.split_once('.'), exponent) {
        (Some(parts), Some(_)) => parts,
        _ => (mantissa, "0"),
    };
    let exponent = exponent.unwrap_or("0");
    let grouped_in_threes = !whole.contains(',')
        || whole
            .split(',')
            .enumerate()
            .all(|(i, group)| group.len() == 3 || (i == 0 && group.len() < 3));
    if !(whole
        .split([',', '_'])
        .chain([fraction, exponent])
        .all(is_digits)
        && grouped_in_threes)
    {
        return Err(malformed());
    }

    let fraction = fraction.trim_end_matches('0');
    let exponent: u32 = exponent.parse().map_err(|_| too_large())?;
    let zeros = u32::try_from(fraction.len())
        .ok()
        .and_then(|places| exponent.checked_sub(places));
    let zeros = zeros.ok_or_else(malformed)?;
    let digits: u128 = (whole.replace([',', '_'], "") + fraction)
        .parse()
        .map_err(|_| too_large())?;
    10u128
        .checked_pow(zeros)
        .and_then(|scale| digits.checked_mul(scale))
        .ok_or_else(too_large)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn every_spelling_is_the_same_number() {
        for typed in [
            "30000000",
            "30_000_000",
            "30,000,000",
            "3e7",
            "30E6",
            "0.3e+8",
            " +3.0e7 ",
        ] {
            assert_eq!(parse(typed), Ok(30_000_000), "{typed}");
        }
    }

    #[test]
    fn anything_ambiguous_or_fractional_is_refused() {
        for typed in [
            "", "1,5", "30.000", "1.25e1", "-3", "3e", "e7", "1e-2", "_1", "1,0000", "inf", "３",
        ] {
            assert!(
                parse(typed).unwrap_err().contains("not a whole number"),
                "{typed}"
            );
        }
        for typed in ["1e39", "1e99999999999", &"9".repeat(40)] {
            assert!(parse(typed).unwrap_err().contains("too large"), "{typed}");
        }
    }
}
