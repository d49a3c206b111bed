//! Only a number's latest saying matters, so a map
//! from number to turn replaces the search. Every
//! hash map plays this same game.

use std::hash::BuildHasher;

use super::game::{Game, NEVER, age};

pub(super) fn play(game: &Game, mut last_spoken: impl Map) -> u32 {
    game.play(
        #[inline(always)]
        |number, turn| {
            let earlier = last_spoken.replace(number, turn);
            age(earlier.unwrap_or(NEVER), turn)
        },
    )
}

pub(super) trait Map {
    fn replace(&mut self, number: u32, turn: u32) -> Option<u32>;
}

impl<S: BuildHasher> Map for std::collections::HashMap<u32, u32, S> {
    #[inline]
    fn replace(&mut self, number: u32, turn: u32) -> Option<u32> {
        self.insert(number, turn)
    }
}

impl Map for hashbrown::HashMap<u32, u32> {
    #[inline]
    fn replace(&mut self, number: u32, turn: u32) -> Option<u32> {
        self.insert(number, turn)
    }
}
