//! How long the logbook's log can get.

use super::game::Game;

/// How many different numbers beyond the logbook's table a game can say. An ordinary game says
/// about a sixth as many, and never touches the rest of the log.
///
/// Past the starters, such a number is an age, so it comes after the turn that equals it. If it is
/// new, the next three turns say 0, the age of 0, and the age of that. One number's ages add up to
/// less than the turns, so 0 has at most √(2·turns) + 1 different ones, and no number has more
/// than turns / `table_len` that lie beyond the table. With those few exceptions, then, only one turn in four
/// can add a line to the log.
pub(super) fn most_logged(game: &Game, table_len: usize) -> usize {
    let turns = game.turns();
    let late_turns = turns.saturating_sub(table_len - 1);
    let ages_of_zero = (2 * turns).isqrt() + 1;
    let exceptions = turns.div_ceil(table_len) * (1 + ages_of_zero);
    late_turns.min(game.starters.len() + late_turns.div_ceil(4) + exceptions)
}
