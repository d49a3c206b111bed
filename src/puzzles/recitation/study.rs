//! The games that are measured.

use super::game::Game;
use crate::Study;

const TURNS: [u64; 9] = [
    10, 100, 2020, 10_000, 100_000, 300_000, 1_000_000, 3_000_000, 30_000_000,
];

pub(super) fn study() -> Study<Game, u128> {
    Study::new("recitation")
        .sizes("turns", TURNS)
        .inputs("recitation", |turn| Game {
            starters: vec![5, 2, 8, 16, 18, 0, 1],
            turn,
        })
        .known_answers(|game| match game.turn {
            2020 => Some(517),
            1_000_000 => Some(7),
            30_000_000 => Some(1_047_739),
            _ => None,
        })
}
