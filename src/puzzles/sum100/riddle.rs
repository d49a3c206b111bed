//! The input, and the words that the implementations share.

use std::ops::Range;

/// Digits to put signs between, and the sum to make.
#[derive(Debug, PartialEq)]
pub(crate) struct Riddle {
    /// At least one, each from 0 to 9.
    pub(super) digits: Vec<u8>,
    /// Small enough that adding terms to it can't overflow.
    pub(super) target: i128,
    /// Whether the first term may be negative.
    pub(super) leading_sign: bool,
}

/// What stands before a digit. An expression has one for
/// each digit; the first is never `Nothing`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Plus,
    Minus,
    Nothing,
}

// ANCHOR: next
impl Operator {
    /// + → − → nothing → +
    pub(super) fn next(self) -> Self {
        match self {
            Self::Plus => Self::Minus,
            Self::Minus => Self::Nothing,
            Self::Nothing => Self::Plus,
        }
    }
}
// ANCHOR_END: next

/// Some neighbouring digits read as one number, with a sign.
pub(super) struct Term {
    pub span: Range<usize>,
    pub sign: Operator,
    pub value: i128,
}

impl Term {
    /// Puts this term into an expression.
    pub(super) fn place(&self, gaps: &mut [Operator]) {
        gaps[self.span.clone()].fill(Operator::Nothing);
        gaps[self.span.start] = self.sign;
    }
}

impl Riddle {
    /// The signs open to a term that starts at this digit.
    pub(super) fn signs(&self, start: usize) -> &'static [Operator] {
        if start > 0 || self.leading_sign {
            &[Operator::Plus, Operator::Minus]
        } else {
            &[Operator::Plus]
        }
    }

    /// These digits read as one number.
    pub(super) fn number(&self, span: Range<usize>) -> i128 {
        let digits = self.digits[span].iter();
        digits.fold(0, |number, &digit| number * 10 + i128::from(digit))
    }

    /// These digits as a term, with each sign open to it.
    pub(super) fn terms(&self, span: Range<usize>) -> impl Iterator<Item = Term> + use<> {
        let number = self.number(span.clone());
        self.signs(span.start).iter().map(move |&sign| Term {
            span: span.clone(),
            sign,
            value: if sign == Operator::Minus {
                -number
            } else {
                number
            },
        })
    }

    /// An expression as it is written: `123-45-67+89`.
    pub(super) fn spell(&self, gaps: &[Operator]) -> String {
        let mut text = String::with_capacity(2 * self.digits.len());
        for (operator, digit) in gaps.iter().zip(&self.digits) {
            match operator {
                Operator::Plus if !text.is_empty() => text.push('+'),
                Operator::Minus => text.push('-'),
                _ => {}
            }
            text.push(char::from(b'0' + digit));
        }
        text
    }
}
