//! The games that are measured.

use super::game::Game;
use crate::Study;

const TURNS: [u64; 9] = [
    10, 100, 2020, 10_000, 100_000, 300_000, 1_000_000, 3_000_000, 30_000_000,
];

const STARTERS: [u32; 7] = [5, 2, 8, 16, 18, 0, 1];

pub(super) fn study() -> Study<Game, u128> {
    Study::new("recitation")
        .sizes("turns", TURNS)
        .inputs("recitation", game)
        .known_answers(|game| match game.turn {
            _ if game.starters != STARTERS => None,
            2020 => Some(517),
            1_000_000 => Some(7),
            30_000_000 => Some(1_047_739),
            _ => None,
        })
}

/// The wrong way to measure, for the chapter to show: every call plays the book's game.
pub(super) fn replayed() -> Study<Game, u128> {
    Study::new("recitation-replayed")
        .sizes("turns", [2020, 100_000])
        .inputs("recitation-replayed", |turn, _seed| game(turn, 0))
}

/// Seed 0 gives the book's game. The others have starters like it: seven different numbers up to 20.
fn game(turn: u64, seed: u64) -> Game {
    let mut starters = Vec::from_iter(0..=20);
    fastrand::Rng::with_seed(seed).shuffle(&mut starters);
    starters.truncate(STARTERS.len());
    if seed == 0 {
        starters = STARTERS.into();
    }
    Game { starters, turn }
}
