//! The riddles that are measured.

use super::riddle::Riddle;
use crate::Study;

pub(super) fn study() -> Study<Riddle, u128> {
    Study::new("sum100")
        .sizes("digits", [5, 7, 9, 12, 15, 18, 24, 30])
        .inputs("sum100", riddle)
        .known_answers(|asked| match asked.digits.len() {
            length if *asked != riddle(length as u64, 0) => None,
            9 => Some(11),
            12 => Some(229),
            18 => Some(93_643),
            24 => Some(45_976_541),
            30 => Some(22_579_003_320),
            _ => None,
        })
}

/// Seed 0 asks for 100 from the digits 1 to 9 over and over. The others shuffle those, and ask for 50 to 150.
fn riddle(length: u64, seed: u64) -> Riddle {
    let mut riddle = Riddle {
        digits: (1..=9).cycle().take(length as usize).collect(),
        target: 100,
        leading_sign: false,
    };
    if seed != 0 {
        let mut random = fastrand::Rng::with_seed(seed);
        random.shuffle(&mut riddle.digits);
        riddle.target = random.i128(50..=150);
    }
    riddle
}
