//! The grammar of directives.

use super::claim;
use super::cursor::Cursor;
use super::model::{Directive, HeadlineEntry, Kind, Plot, Query, Selection};
use super::repair::repairs;
use super::tokens::{self, Token};
use crate::notebook::Resolved;
use crate::text::escape;

/// The words that say what a chart shows.
pub(in crate::notebook) const CHART_KINDS: [&str; 7] = [
    "bars",
    "per-unit",
    "throughput",
    "memory",
    "history",
    "speedup",
    "machines",
];

/// Each directive and its form. Any may end in `in SUITE` where it concerns one, and most in
/// `where PARAMETER is VALUE`.
pub(in crate::notebook) const FORMS: [(&str, &str); 28] = [
    ("suite", "SUITE"),
    ("time", "A [at INPUT]"),
    ("per-unit", "A [at INPUT]"),
    ("memory", "A [at INPUT]"),
    ("throughput", "A [at INPUT]"),
    ("allocations", "A [at INPUT]"),
    ("instructions", "A [per unit] [at INPUT]"),
    ("metric", "METRIC of A [at INPUT]"),
    ("speedup", "A over B [at INPUT | overall]"),
    ("answer", "[at INPUT]"),
    ("crossover", "A, B"),
    ("differences", "A, B"),
    ("claim", claim::FORM),
    ("claims", "[list]"),
    ("table", "[A, B, …] [at INPUT]"),
    ("ranking", "[A, B, …] [at INPUT]"),
    ("growth", "[A, B, …]"),
    ("steps", "[at BENCHMARK]"),
    ("counts", "[A, B, …] [at INPUT]"),
    ("asm", "A, B, … [at INPUT]"),
    (
        "chart",
        "[bars | per-unit | throughput | memory | METRIC | history | speedup over B | machines A over B] [against time | against PARAMETER] [of A, B, …] [at INPUT] [titled `WORDS`]",
    ),
    ("code", "A or PATH[:ANCHOR], … [at INPUT]"),
    ("compare", "[A, B] [at INPUT]"),
    ("machine", ""),
    ("machines", ""),
    ("versions", ""),
    ("headline", "SUITE [over B] [at INPUT] [titled `WORDS`], …"),
    ("figure", "NAME"),
];

/// Reads a directive's tokens. `name` and `form` are one of [`FORMS`].
pub(super) fn parse(name: &str, form: &str, tokens: &[Token]) -> Resolved<Directive> {
    whole(name, tokens).map_err(|cause| {
        let opens_quote = |token: &Token| matches!(token, Token::Word(word) if word.starts_with(['"', '\'', '“']));
        if tokens.iter().any(opens_quote) {
            return format!("{cause}; put a name with spaces in backticks, not quotes");
        }
        let braced = |words: &str| format!("{{{{#{}}}}}", format!("{name}{words}").trim_end());
        let keywords = format!("{form} where is");
        match &repairs(&keywords, tokens, |tokens| whole(name, tokens).is_ok())[..] {
            [] => format!("{cause}; write {}", braced(&format!(" {form}"))),
            found => {
                let found = Vec::from_iter(found.iter().map(|words| braced(words)));
                format!("{cause}; did you mean {}?", escape::terminal(&found.join(" or ")))
            }
        }
    })
}

fn whole(name: &str, tokens: &[Token]) -> Resolved<Directive> {
    let mut words = Cursor {
        tokens,
        setting: None,
    };
    let directive = directive(name, &mut words)?;
    match (words.tokens, &words.setting) {
        ([], None) => Ok(directive),
        ([], Some(_)) => Err("this directive takes no `where`".into()),
        _ => Err(words.expected("the end of the directive")),
    }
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
            let names = vec![subject, words.name()?];
            match words.take("overall") {
                true => (Kind::OverallSpeedup, names),
                false => (Kind::Speedup, names),
            }
        }
        "metric" => {
            let metric = words.name()?;
            words.phrase("of")?;
            (Kind::Metric(metric), vec![words.name()?])
        }
        "answer" => (Kind::Answer, Vec::new()),
        "crossover" => (Kind::Crossover, pair(words)?),
        "differences" => (Kind::Differences, pair(words)?),
        "table" => (Kind::Table, optional(words, names)?),
        "ranking" => (Kind::Ranking, optional(words, names)?),
        "versions" => (Kind::Versions, Vec::new()),
        "growth" => (Kind::Growth, optional(words, names)?),
        "steps" => (Kind::Steps, Vec::new()),
        "counts" => (Kind::Counts, optional(words, names)?),
        "asm" => (Kind::Asm, names(words)?),
        "code" => (Kind::Code, names(words)?),
        "compare" => (Kind::Compare, optional(words, pair)?),
        _ => (Kind::Machine, Vec::new()),
    };
    let [input, suite] = match kind {
        Kind::Crossover | Kind::Differences | Kind::Growth | Kind::Machine | Kind::Versions => {
            let [suite] = words.clauses(["in"])?;
            [None, suite]
        }
        _ => words.clauses(["at", "in"])?,
    };
    let selection = match kind {
        Kind::Machine | Kind::Versions => Selection::default(),
        _ => words.selection(names, input),
    };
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
    } else if let [Token::Word("time"), Token::Word("against"), ..] = words.tokens {
        words.phrase("time")?;
        Plot::Time
    } else if is_at_clause(words)
        || words.is_at_word_and_name("against")
        || matches!(words.tokens, [Token::Word("of"), ..])
    {
        Plot::Time
    } else {
        Plot::Metric(words.name()?)
    };
    let mut against = abscissa(words)?;
    let names = if words.take("of") {
        names(words)?
    } else if is_at_clause(words) {
        Vec::new()
    } else if let Plot::Metric(_) = plot {
        return Err(words.expected("`of`, `against` or `at`"));
    } else {
        optional(words, names)?
    };
    if against.is_none() {
        against = abscissa(words)?;
    }
    let [input, suite, title, with] = words.clauses(["at", "in", "titled", "with"])?;
    match (&mut plot, with.as_deref()) {
        (_, None) => {}
        (Plot::PerUnit { caches }, Some("caches")) => *caches = true,
        (Plot::PerUnit { .. }, _) => return Err("expected `caches` after `with`".into()),
        _ => return Err("only a `per-unit` chart takes `with caches`".into()),
    }
    let plot = match (against, plot) {
        (None, plot) => plot,
        (Some(None), plot @ (Plot::Metric(_) | Plot::Memory)) => Plot::TradeOffs(plot.into()),
        (Some(None), _) => return Err("only a metric or `memory` is charted against time".into()),
        (_, Plot::History) => return Err("a history is charted against its revisions".into()),
        (Some(Some(name)), plot) => Plot::Against(plot.into(), name),
    };
    let query = Query {
        kind: Kind::Chart { plot, title },
        selection: words.selection(names, input),
    };
    Ok(Directive::About(query, suite))
}

/// Reads `against NAME`, or `against time`, which gives no name.
fn abscissa(words: &mut Cursor) -> Resolved<Option<Option<String>>> {
    if !words.is_at_word_and_name("against") {
        return Ok(None);
    }
    words.phrase("against")?;
    let name = (!words.take("time")).then(|| words.name());
    name.transpose().map(Some)
}

/// Whether a chart's names, if it has any, have ended.
fn is_at_clause(words: &Cursor) -> bool {
    words.is_at_setting()
        || matches!(
            words.tokens,
            [] | [Token::Word("at" | "in" | "with"), ..]
                | [Token::Word("titled"), Token::Word(_) | Token::Quoted(_), ..]
        )
}

fn machines_chart(words: &mut Cursor) -> Resolved<Directive> {
    let subject = words.name()?;
    words.phrase("over")?;
    let names = vec![subject, words.name()?];
    let [input, suite, title] = words.clauses(["at", "in", "titled"])?;
    Ok(Directive::MachinesChart {
        selection: words.selection(names, input),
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
        setting: words.setting.take(),
        title,
    })
}

fn optional(
    words: &mut Cursor,
    read: fn(&mut Cursor) -> Resolved<Vec<String>>,
) -> Resolved<Vec<String>> {
    match words.tokens {
        [] | [Token::Word("at" | "in" | "with"), ..] => Ok(Vec::new()),
        _ if words.is_at_setting() => Ok(Vec::new()),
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
