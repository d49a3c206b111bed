//! The grammar of directives.

use super::claim;
use super::cursor::Cursor;
use super::model::{Directive, HeadlineEntry, Kind, Plot, Query, Selection};
use super::tokens::{self, Token};
use crate::notebook::Resolved;

/// Each directive and its form. Any may end in `in SUITE` where it concerns one.
pub(super) const FORMS: [(&str, &str); 25] = [
    ("suite", "SUITE"),
    ("time", "A [at INPUT]"),
    ("per-unit", "A [at INPUT]"),
    ("memory", "A [at INPUT]"),
    ("throughput", "A [at INPUT]"),
    ("allocations", "A [at INPUT]"),
    ("instructions", "A [per unit] [at INPUT]"),
    ("speedup", "A over B [at INPUT]"),
    ("answer", "[at INPUT]"),
    ("crossover", "A, B"),
    ("differences", "A, B"),
    ("claim", claim::FORM),
    ("claims", "[list]"),
    ("table", "[A, B, …] [at INPUT]"),
    ("growth", "[A, B, …]"),
    ("steps", "[at BENCHMARK]"),
    ("counts", "[A, B, …] [at INPUT]"),
    ("asm", "A, B, … [at INPUT]"),
    (
        "chart",
        "[bars | per-unit | throughput | memory | history | speedup over B | machines A over B] [of A, B, …] [at INPUT] [titled `WORDS`]",
    ),
    ("code", "A or PATH[:ANCHOR], … [at INPUT]"),
    ("compare", "[A, B] [at INPUT]"),
    ("machine", ""),
    ("machines", ""),
    ("headline", "SUITE [over B] [at INPUT] [titled `WORDS`], …"),
    ("figure", "NAME"),
];

/// Reads a directive's tokens. `name` and `form` are one of [`FORMS`].
pub(super) fn parse(name: &str, form: &str, tokens: &[Token]) -> Resolved<Directive> {
    let mut words = Cursor { tokens };
    let directive = directive(name, &mut words).and_then(|directive| match words.tokens {
        [] => Ok(directive),
        _ => Err(words.expected("the end of the directive")),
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

/// Reads the words of the directive `name` where they stand outside a chapter, without braces.
pub(in crate::notebook) fn parse_words(name: &str, words: &str) -> Resolved<Directive> {
    let form = FORMS.iter().find(|(known, _)| *known == name);
    let closed = format!("{words} }}}}");
    match tokens::read(&closed)? {
        (tokens, length) if length == closed.len() => {
            parse(name, form.map_or("", |(_, form)| form), &tokens)
        }
        _ => Err("give the directive's words without its braces".into()),
    }
}

fn directive(name: &str, words: &mut Cursor) -> Resolved<Directive> {
    let (kind, names) = match name {
        "suite" => return Ok(Directive::Suite(words.name()?)),
        "figure" => return Ok(Directive::Figure(words.name()?)),
        "headline" => return Ok(Directive::Headline(words.list(headline_entry)?)),
        "claims" if words.take("list") => return Ok(Directive::ClaimList),
        "claims" => return Ok(Directive::ClaimCount),
        "claim" => return claim::claim(words),
        "machines" => {
            return words
                .clauses(["in"])
                .map(|[suite]| Directive::Machines(suite));
        }
        "chart" => return chart(words),
        "time" => (Kind::Time, vec![words.name()?]),
        "per-unit" => (Kind::PerUnit, vec![words.name()?]),
        "memory" => (Kind::Memory, vec![words.name()?]),
        "throughput" => (Kind::Throughput, vec![words.name()?]),
        "allocations" => (Kind::Allocations, vec![words.name()?]),
        "instructions" => {
            let name = words.name()?;
            let per_unit = words.take("per") && words.phrase("unit").map(|()| true)?;
            (Kind::Instructions { per_unit }, vec![name])
        }
        "speedup" => {
            let subject = words.name()?;
            words.phrase("over")?;
            (Kind::Speedup, vec![subject, words.name()?])
        }
        "answer" => (Kind::Answer, Vec::new()),
        "crossover" => (Kind::Crossover, pair(words)?),
        "differences" => (Kind::Differences, pair(words)?),
        "table" => (Kind::Table, optional(words, names)?),
        "growth" => (Kind::Growth, optional(words, names)?),
        "steps" => (Kind::Steps, Vec::new()),
        "counts" => (Kind::Counts, optional(words, names)?),
        "asm" => (Kind::Asm, names(words)?),
        "code" => (Kind::Code, names(words)?),
        "compare" => (Kind::Compare, optional(words, pair)?),
        _ => (Kind::Machine, Vec::new()),
    };
    let [input, suite] = match kind {
        Kind::Crossover | Kind::Differences | Kind::Growth | Kind::Machine => {
            let [suite] = words.clauses(["in"])?;
            [None, suite]
        }
        _ => words.clauses(["at", "in"])?,
    };
    let selection = Selection { names, input };
    Ok(Directive::About(Query { kind, selection }, suite))
}

fn chart(words: &mut Cursor) -> Resolved<Directive> {
    let mut plot = if matches!(words.tokens, [_, Token::Comma, ..]) {
        Plot::Time
    } else if words.take("machines") {
        return machines_chart(words);
    } else if words.take("bars") {
        Plot::Bars
    } else if words.take("history") {
        Plot::History
    } else if words.take("per-unit") {
        Plot::PerUnit { caches: false }
    } else if words.take("throughput") {
        Plot::Throughput
    } else if words.take("memory") {
        Plot::Memory
    } else if words.take("speedup") {
        words.phrase("over")?;
        Plot::Speedup {
            baseline: words.name()?,
        }
    } else {
        Plot::Time
    };
    let names = if words.take("of") {
        names(words)?
    } else if let [Token::Word("titled"), Token::Word(_) | Token::Quoted(_), ..] = words.tokens {
        Vec::new()
    } else {
        optional(words, names)?
    };
    let [input, suite, title, with] = words.clauses(["at", "in", "titled", "with"])?;
    match (&mut plot, with.as_deref()) {
        (_, None) => {}
        (Plot::PerUnit { caches }, Some("caches")) => *caches = true,
        (Plot::PerUnit { .. }, _) => return Err("expected `caches` after `with`".into()),
        _ => return Err("only a `per-unit` chart takes `with caches`".into()),
    }
    let query = Query {
        kind: Kind::Chart { plot, title },
        selection: Selection { names, input },
    };
    Ok(Directive::About(query, suite))
}

fn machines_chart(words: &mut Cursor) -> Resolved<Directive> {
    let subject = words.name()?;
    words.phrase("over")?;
    let names = vec![subject, words.name()?];
    let [input, suite, title] = words.clauses(["at", "in", "titled"])?;
    Ok(Directive::MachinesChart {
        selection: Selection { names, input },
        suite,
        title,
    })
}

fn headline_entry(words: &mut Cursor) -> Resolved<HeadlineEntry> {
    let suite = words.name()?;
    let [baseline, input, title] = words.clauses(["over", "at", "titled"])?;
    Ok(HeadlineEntry {
        suite,
        baseline,
        input,
        title,
    })
}

fn optional(
    words: &mut Cursor,
    read: fn(&mut Cursor) -> Resolved<Vec<String>>,
) -> Resolved<Vec<String>> {
    match words.tokens {
        [] | [Token::Word("at" | "in" | "with"), ..] => Ok(Vec::new()),
        _ => read(words),
    }
}

fn names(words: &mut Cursor) -> Resolved<Vec<String>> {
    words.list(Cursor::name)
}

fn pair(words: &mut Cursor) -> Resolved<Vec<String>> {
    Some(names(words)?)
        .filter(|names| names.len() == 2)
        .ok_or_else(|| "expected two names".into())
}
