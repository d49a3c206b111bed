//! The input: every number of a given width.

/// The numbers from 00…0 to 99…9.
pub(crate) struct Deck {
    pub(super) digits: u32,
}

impl Deck {
    /// How many numbers there are. Fits up to 19 digits.
    pub(super) fn numbers(&self) -> u64 {
        10u64.pow(self.digits)
    }

    /// Each number as its card shows it: "0159".
    pub(super) fn faces(&self) -> impl Iterator<Item = String> {
        let width = self.digits as usize;
        (0..self.numbers()).map(move |n| format!("{n:0width$}"))
    }
}
