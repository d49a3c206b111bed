//! The riddles that are measured.

use super::riddle::Riddle;
use crate::Study;

pub(super) fn study() -> Study<Riddle, u128> {
    Study::new("sum100")
        .sizes("digits", [5, 7, 9, 12, 15, 18, 24, 30])
        .inputs("sum100", |length| Riddle {
            digits: (1..=9).cycle().take(length as usize).collect(),
            target: 100,
            leading_sign: false,
        })
        .known_answers(|riddle| match riddle.digits.len() {
            9 => Some(11),
            12 => Some(229),
            18 => Some(93_643),
            24 => Some(45_976_541),
            30 => Some(22_579_003_320),
            _ => None,
        })
}
