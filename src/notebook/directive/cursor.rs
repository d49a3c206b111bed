//! Steps through a directive's tokens.

use super::model::{Selection, Setting};
use super::tokens::Token;
use crate::notebook::Resolved;
use crate::text::{count, escape};

pub(super) struct Cursor<'a> {
    /// The tokens that are still to be read.
    pub tokens: &'a [Token<'a>],
    /// A `where` that was read among the clauses, until something takes it.
    pub setting: Option<Setting>,
}

impl Cursor<'_> {
    /// Reads any of the clauses, each a keyword and a name, in any order and at most once.
    pub(super) fn clauses<const N: usize>(
        &mut self,
        keywords: [&str; N],
    ) -> Resolved<[Option<String>; N]> {
        let mut found = [const { None }; N];
        loop {
            if self.setting.is_none() && self.is_at_setting() {
                self.phrase("where")?;
                let name = self.name()?;
                self.phrase("is")?;
                let value = self.name()?;
                self.setting = Some(Setting { name, value });
            }
            match (0..N).find(|&n| found[n].is_none() && self.take(keywords[n])) {
                Some(next) => found[next] = Some(self.name()?),
                None => return Ok(found),
            }
        }
    }

    /// Whether a `where` comes next, and isn't an implementation of that name.
    pub(super) fn is_at_setting(&self) -> bool {
        self.is_at_word_and_name("where")
    }

    /// Whether `keyword` comes next, and then a name. A name in its place would end there.
    pub(super) fn is_at_word_and_name(&self, keyword: &str) -> bool {
        match self.tokens {
            [_, Token::Word("at" | "in" | "titled" | "with"), ..] => false,
            [Token::Word(first), Token::Word(_) | Token::Quoted(_), ..] => *first == keyword,
            _ => false,
        }
    }

    /// With the `where` that the clauses had.
    pub(super) fn selection(&mut self, names: Vec<String>, input: Option<String>) -> Selection {
        Selection {
            names,
            input,
            setting: self.setting.take(),
        }
    }

    /// Reads one or more of something, with commas between.
    pub(super) fn list<T>(&mut self, item: fn(&mut Self) -> Resolved<T>) -> Resolved<Vec<T>> {
        let mut items = vec![item(self)?];
        while let [Token::Comma, rest @ ..] = self.tokens {
            self.tokens = rest;
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn name(&mut self) -> Resolved<String> {
        let [Token::Word(name) | Token::Quoted(name), rest @ ..] = self.tokens else {
            return Err(self.expected("a name"));
        };
        self.tokens = rest;
        Ok((*name).into())
    }

    /// Reads a positive number and one of the `units`, with or without a space between.
    pub(super) fn amount(&mut self, units: &[&str], wanted: &str) -> Resolved<f64> {
        let written = match self.tokens {
            [Token::Word(number), Token::Word(unit), ..] if units.contains(unit) => {
                Some((*number, 2))
            }
            [Token::Word(word), ..] => {
                (units.iter()).find_map(|unit| Some((word.strip_suffix(unit)?, 1)))
            }
            _ => None,
        };
        let read = written.and_then(|(number, length)| {
            let whole = count::parse(number).ok().map(|whole| whole as f64);
            let value = whole.or_else(|| number.parse().ok())?;
            (value.is_normal() && value > 0.0).then_some((value, length))
        });
        let (value, length) = read.ok_or_else(|| self.expected(wanted))?;
        self.tokens = &self.tokens[length..];
        Ok(value)
    }

    /// Reads exactly the words of a phrase.
    pub(super) fn phrase(&mut self, words: &str) -> Resolved<()> {
        match words.split(' ').find(|word| !self.take(word)) {
            Some(missing) => Err(self.expected(&format!("`{missing}`"))),
            None => Ok(()),
        }
    }

    /// Reads `keyword` if it comes next.
    pub(super) fn take(&mut self, keyword: &str) -> bool {
        let is_next = self.tokens.first() == Some(&Token::Word(keyword));
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    /// The error for finding the next token where `wanted` should be.
    pub(super) fn expected(&self, wanted: &str) -> String {
        match self.tokens.first() {
            None => format!("expected {wanted}"),
            Some(Token::Comma) => format!("expected {wanted}, not a comma"),
            Some(Token::Word(found) | Token::Quoted(found)) => {
                format!("expected {wanted}, not `{}`", escape::excerpt(found))
            }
        }
    }
}
