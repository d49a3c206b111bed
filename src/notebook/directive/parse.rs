//! The grammar of directives.

use super::tokens::Token;
use super::{Claim, Directive, Kind, Plot, Query, Relation, Selection};
use crate::notebook::Resolved;
use crate::text::escape;

/// Each directive and its form. Any may end in `in SUITE` where it concerns one.
pub(super) const FORMS: [(&str, &str); 18] = [
    ("suite", "SUITE"),
    ("time", "A [at INPUT]"),
    ("per-unit", "A [at INPUT]"),
    ("memory", "A [at INPUT]"),
    ("speedup", "A over B [at INPUT]"),
    ("answer", "[at INPUT]"),
    ("crossover", "A, B"),
    ("differences", "A, B"),
    (
        "claim",
        "A is faster than B | A is at least Nx faster than B | A is within N% of B | A uses less memory than B [at INPUT]",
    ),
    ("claims", ""),
    ("table", "[A, B, …] [at INPUT]"),
    ("growth", "[A, B, …]"),
    (
        "chart",
        "[bars | per-unit | memory | speedup over B] [of A, B, …] [at INPUT]",
    ),
    ("code", "A or PATH[:ANCHOR], … [at INPUT]"),
    ("compare", "[A, B] [at INPUT]"),
    ("machine", ""),
    ("headline", "SUITE, …"),
    ("figure", "NAME"),
];

/// Where a name is optional, these can only be names in a code span.
pub(super) const KEYWORDS: [&str; 8] = [
    "at", "in", "of", "with", "bars", "per-unit", "memory", "speedup",
];

/// `name` is one of [`FORMS`].
pub(super) fn parse(name: &str, form: &str, tokens: &[Token]) -> Resolved<Directive> {
    let mut parser = Parser { tokens };
    let directive = parser
        .directive(name)
        .and_then(|directive| match parser.tokens {
            [] => Ok(directive),
            _ => Err(parser.expected("the end of the directive")),
        });
    directive.map_err(|cause| {
        let opens_quote = |token: &Token| matches!(token, Token::Word(word) if word.starts_with(['"', '\'', '“']));
        if tokens.iter().any(opens_quote) {
            return format!("{cause}; put a name with spaces in backticks, not quotes");
        }
        format!(
            "{cause}; write {{{{#{}}}}}",
            format!("{name} {form}").trim_end()
        )
    })
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
}

impl Parser<'_> {
    fn directive(&mut self, name: &str) -> Resolved<Directive> {
        let (kind, names) = match name {
            "suite" => return Ok(Directive::Suite(self.name()?)),
            "figure" => return Ok(Directive::Figure(self.name()?)),
            "headline" => return Ok(Directive::Headline(self.names()?)),
            "claims" => return Ok(Directive::ClaimCount),
            "claim" => return self.claim(),
            "time" => (Kind::Time, vec![self.name()?]),
            "per-unit" => (Kind::PerUnit, vec![self.name()?]),
            "memory" => (Kind::Memory, vec![self.name()?]),
            "speedup" => (
                Kind::Speedup,
                vec![
                    self.name()?,
                    self.phrase("over").and_then(|()| self.name())?,
                ],
            ),
            "answer" => (Kind::Answer, Vec::new()),
            "crossover" => (Kind::Crossover, self.pair()?),
            "differences" => (Kind::Differences, self.pair()?),
            "table" => (Kind::Table, self.optional(Self::names)?),
            "growth" => (Kind::Growth, self.optional(Self::names)?),
            "chart" => self.chart()?,
            "code" => (Kind::Code, self.names()?),
            "compare" => (Kind::Compare, self.optional(Self::pair)?),
            _ => (Kind::Machine, Vec::new()),
        };
        let spans_inputs = matches!(
            kind,
            Kind::Crossover | Kind::Differences | Kind::Growth | Kind::Machine
        );
        let (input, suite) = self.place(!spans_inputs)?;
        Ok(Directive::About(
            Query {
                kind,
                selection: Selection { names, input },
            },
            suite,
        ))
    }

    fn chart(&mut self) -> Resolved<(Kind, Vec<String>)> {
        let mut plot = if self.take("bars") {
            Plot::Bars
        } else if self.take("per-unit") {
            Plot::PerUnit { caches: false }
        } else if self.take("memory") {
            Plot::Memory
        } else if self.take("speedup") {
            self.phrase("over")?;
            Plot::Speedup {
                baseline: self.name()?,
            }
        } else {
            Plot::Time
        };
        let names = if self.take("of") {
            self.names()?
        } else {
            self.optional(Self::names)?
        };
        if matches!(plot, Plot::PerUnit { .. }) && self.take("with") {
            self.phrase("caches")?;
            plot = Plot::PerUnit { caches: true };
        }
        Ok((Kind::Chart(plot), names))
    }

    fn claim(&mut self) -> Resolved<Directive> {
        let subject = self.name()?;
        let relation = if self.take("uses") {
            self.phrase("less memory than")
                .map(|()| Relation::LessMemory)?
        } else if self.phrase("is").map(|()| self.take("at"))? {
            self.phrase("least")?;
            let factor = self.amount(&['x', '×'], "a factor such as `3x`")?;
            self.phrase("faster than")
                .map(|()| Relation::TimesFaster(factor))?
        } else if self.take("within") {
            let percent = self.amount(&['%'], "a share such as `10%`")?;
            self.phrase("of")
                .map(|()| Relation::WithinPercent(percent))?
        } else {
            self.phrase("faster than").map(|()| Relation::Faster)?
        };
        let names = vec![subject, self.name()?];
        let (input, suite) = self.place(true)?;
        Ok(Directive::Claim(
            Claim {
                relation,
                selection: Selection { names, input },
            },
            suite,
        ))
    }

    /// `at INPUT` and `in SUITE`, in either order.
    fn place(&mut self, takes_input: bool) -> Resolved<(Option<String>, Option<String>)> {
        let (mut input, mut suite) = (None, None);
        loop {
            if takes_input && input.is_none() && self.take("at") {
                input = Some(self.name()?);
            } else if suite.is_none() && self.take("in") {
                suite = Some(self.name()?);
            } else {
                return Ok((input, suite));
            }
        }
    }

    fn optional(&mut self, names: fn(&mut Self) -> Resolved<Vec<String>>) -> Resolved<Vec<String>> {
        match self.tokens {
            [] | [Token::Word("at" | "in" | "with"), ..] => Ok(Vec::new()),
            _ => names(self),
        }
    }

    fn pair(&mut self) -> Resolved<Vec<String>> {
        Some(self.names()?)
            .filter(|names| names.len() == 2)
            .ok_or_else(|| "expected two names".into())
    }

    fn names(&mut self) -> Resolved<Vec<String>> {
        let mut names = vec![self.name()?];
        while let [Token::Comma, rest @ ..] = self.tokens {
            self.tokens = rest;
            names.push(self.name()?);
        }
        Ok(names)
    }

    fn name(&mut self) -> Resolved<String> {
        let [Token::Word(name) | Token::Quoted(name), rest @ ..] = self.tokens else {
            return Err(self.expected("a name"));
        };
        self.tokens = rest;
        Ok((*name).into())
    }

    fn amount(&mut self, suffixes: &[char], wanted: &str) -> Resolved<f64> {
        let number = match self.tokens {
            [Token::Word(word), ..] => word.strip_suffix(suffixes),
            _ => None,
        };
        let value = number.and_then(|number| {
            crate::text::count::parse(number)
                .map(|whole| whole as f64)
                .ok()
                .or_else(|| number.parse().ok())
        });
        let value = value
            .filter(|value| value.is_normal() && *value > 0.0)
            .ok_or_else(|| self.expected(wanted))?;
        self.tokens = &self.tokens[1..];
        Ok(value)
    }

    fn phrase(&mut self, words: &str) -> Resolved<()> {
        words.split(' ').try_for_each(|word| {
            if self.take(word) {
                Ok(())
            } else {
                Err(self.expected(&format!("`{word}`")))
            }
        })
    }

    fn take(&mut self, keyword: &str) -> bool {
        let is_next = self.tokens.first() == Some(&Token::Word(keyword));
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    fn expected(&self, wanted: &str) -> String {
        match self.tokens.first() {
            None => format!("expected {wanted}"),
            Some(Token::Comma) => format!("expected {wanted}, not a comma"),
            Some(Token::Word(found) | Token::Quoted(found)) => {
                format!("expected {wanted}, not `{}`", escape::excerpt(found))
            }
        }
    }
}
