//! Checking the digits and the target that were asked for.

use super::riddle::Riddle;
use crate::error::{Error, Result};
use crate::text::{count, escape};

/// No riddle within the limits makes this much, so a target beyond it has the same answer: none.
const OUT_OF_REACH: i128 = 10i128.pow(37);

pub(super) fn riddle(digits: &str, target: i128, leading_sign: bool) -> Result<Riddle> {
    const WAY_OUT: &str = "give a run of digits such as 123456789";
    if digits.is_empty() {
        return Err(Error::input(format!("there are no digits; {WAY_OUT}")));
    }
    if let Some(stray) = digits.chars().find(|c| !c.is_ascii_digit()) {
        let (stray, digits) = (
            escape::terminal(&stray.to_string()),
            escape::excerpt(digits),
        );
        return Err(Error::input(format!(
            "`{stray}` in `{digits}` is not a digit from 0 to 9; {WAY_OUT}"
        )));
    }
    Ok(Riddle {
        digits: digits.bytes().map(|digit| digit - b'0').collect(),
        target: target.clamp(-OUT_OF_REACH, OUT_OF_REACH),
        leading_sign,
    })
}

/// A count, perhaps after a minus sign.
pub(super) fn target(typed: &str) -> Result<i128> {
    let refuse = |cause| Error::input(format!("--target: {cause}"));
    let negated = typed
        .trim()
        .strip_prefix(['-', '−'])
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let magnitude = count::parse(negated.unwrap_or(typed)).map_err(refuse)?;
    let target = match negated {
        Some(_) => 0i128.checked_sub_unsigned(magnitude),
        None => magnitude.try_into().ok(),
    };
    target.ok_or_else(|| refuse(format!("`{}` is too large", escape::excerpt(typed))))
}
