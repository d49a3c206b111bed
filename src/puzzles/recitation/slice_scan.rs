//! The rules, word for word: keep everything spoken,
//! and each turn search backwards for the last
//! number. A new number costs a walk through the
//! whole game so far.

use super::game::Game;

pub(super) fn solve(game: &Game) -> u32 {
    let mut spoken = Vec::with_capacity(game.turns());
    spoken.extend(game.starters.iter().take(game.turns()));

    while let [earlier @ .., last] = &spoken[..]
        && spoken.len() < game.turns()
    {
        let age = match earlier.iter().rposition(|n| n == last) {
            Some(index) => earlier.len() - index,
            None => 0,
        };
        spoken.push(age as u32);
    }
    spoken[game.turns() - 1]
}
