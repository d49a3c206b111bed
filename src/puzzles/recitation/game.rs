//! The rules of the game. An implementation adds its memory.

/// Turns count from 1, so zeroed memory means "never said".
pub(super) const NEVER: u32 = 0;

/// At least one starting number, and a turn of at least 1.
pub(crate) struct Game {
    pub(super) starters: Vec<u32>,
    pub(super) turn: u64,
}

/// How long ago `earlier` was, or 0 if it never was.
pub(super) fn age(earlier: u32, turn: u32) -> u32 {
    if earlier == NEVER { 0 } else { turn - earlier }
}

/// The [`age`] of a number that is hardly ever new. A predicted
/// branch costs nothing, while a select lengthens every turn.
#[inline(always)]
pub(super) fn usual_age(earlier: u32, turn: u32) -> u32 {
    #[cold]
    #[inline(never)]
    fn new() -> u32 {
        std::hint::black_box(0)
    }
    match earlier {
        NEVER => new(),
        _ => turn - earlier,
    }
}

impl Game {
    /// An age is less than the number of turns, so no number from
    /// here up needs remembering, however large a starter is.
    pub(super) fn turns(&self) -> usize {
        self.turn as usize
    }

    /// Plays to the end. `say(number, turn)` remembers the saying
    /// and returns the number's [`age`]. It is only given numbers
    /// below [`Self::turns`].
    #[inline]
    pub(super) fn play<F>(&self, mut say: F) -> u32
    where
        F: FnMut(u32, u32) -> u32,
    {
        let (mut number, next_turn) = self.open(&mut say);
        for turn in next_turn..self.turn as u32 {
            number = say(number, turn);
        }
        number
    }

    /// Says the starters. Returns the next number and its turn, or
    /// the answer and the last turn if the game ends among them.
    #[inline]
    pub(super) fn open<F>(&self, mut say: F) -> (u32, u32)
    where
        F: FnMut(u32, u32) -> u32,
    {
        let last_turn = self.turn as u32;
        if let Some(&answer) = self.starters.get(self.turns() - 1) {
            return (answer, last_turn);
        }
        for (&number, turn) in self.starters.iter().zip(1..) {
            if number < last_turn {
                say(number, turn);
            }
        }
        // The last starter may repeat one too large to remember.
        let mut backwards = self.starters.iter().rev();
        let last = backwards.next();
        let between = backwards.position(|each| Some(each) == last);
        let age = between.map_or(0, |turns| turns as u32 + 1);
        (age, self.starters.len() as u32 + 1)
    }
}
