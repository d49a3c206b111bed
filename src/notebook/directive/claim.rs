//! The grammar of claims.

use super::cursor::Cursor;
use super::model::{Claim, Directive};
use crate::notebook::Resolved;
use crate::notebook::claims::{COMPARATIVES, Event, Relation};

pub(super) const FORM: &str = "A is [at least Nx] faster than B | A is [at least Nx] slower than B | \
    A is the fastest | A is within N% of B | A uses less memory than B | A allocates less often than B | \
    A runs fewer instructions than B | A misses the cache less often than B | \
    A mispredicts fewer branches than B | A has a smaller|larger|lower|higher METRIC than B \
    [at INPUT | from INPUT | overall] [where PARAMETER is VALUE] [on every machine]";

pub(super) fn claim(words: &mut Cursor) -> Resolved<Directive> {
    let mut names = vec![words.name()?];
    let relation = relation(words)?;
    if relation != Relation::Fastest {
        names.push(words.name()?);
    }
    let is_overall = words.take("overall");
    let [at, from, mut suite] = words.clauses(["at", "from", "in"])?;
    let on_every_machine = words.take("on") && words.phrase("every machine").map(|()| true)?;
    if suite.is_none() {
        [suite] = words.clauses(["in"])?;
    }
    if at.is_some() && from.is_some() {
        return Err("a claim takes `at` or `from`, not both".into());
    }
    if is_overall && (from.is_some() || !relation.is_about_time()) {
        return Err("`overall` is for claims about time, and takes no `from`".into());
    }
    let claim = Claim {
        relation,
        is_onward: from.is_some(),
        is_overall,
        on_every_machine,
        selection: words.selection(names, at.or(from)),
    };
    Ok(Directive::Claim(claim, suite))
}

fn relation(words: &mut Cursor) -> Resolved<Relation> {
    let (relation, rest) = if words.take("is") {
        return relation_of_times(words);
    } else if words.take("has") {
        (relation_of_metric(words)?, "than")
    } else if words.take("uses") {
        (Relation::LessMemory, "less memory than")
    } else if words.take("allocates") {
        (Relation::FewerAllocations, "less often than")
    } else if words.take("runs") {
        (
            Relation::Fewer(Event::Instruction),
            "fewer instructions than",
        )
    } else if words.take("mispredicts") {
        (Relation::Fewer(Event::WrongBranch), "fewer branches than")
    } else if words.take("misses") {
        words.phrase("the")?;
        let event = if words.take("first-level") {
            Event::FirstLevelMiss
        } else if words.take("last-level") {
            Event::LastLevelMiss
        } else {
            Event::CacheMiss
        };
        (Relation::Fewer(event), "cache less often than")
    } else {
        return Err(
            words.expected("`is`, `has`, `uses`, `allocates`, `runs`, `misses` or `mispredicts`")
        );
    };
    words.phrase(rest).map(|()| relation)
}

/// What follows `has`.
fn relation_of_metric(words: &mut Cursor) -> Resolved<Relation> {
    let has_article = words.take("a");
    let found = COMPARATIVES.into_iter().find(|(word, _)| words.take(word));
    let (comparative, is_lower) =
        found.ok_or_else(|| words.expected("`smaller`, `larger`, `lower` or `higher`"))?;
    Ok(Relation::Metric {
        name: words.name()?,
        comparative,
        has_article,
        is_lower,
    })
}

/// What follows `is`.
fn relation_of_times(words: &mut Cursor) -> Resolved<Relation> {
    if words.take("the") {
        return words.phrase("fastest").map(|()| Relation::Fastest);
    }
    if words.take("within") {
        let percent = words.amount(&["%"], "a share such as `10%`")?;
        return words
            .phrase("of")
            .map(|()| Relation::WithinPercent(percent));
    }
    let factor = words.take("at").then(|| factor(words)).transpose()?;
    let relation = if words.take("faster") {
        Relation::Faster(factor)
    } else if words.take("slower") {
        Relation::Slower(factor)
    } else {
        return Err(words.expected("`faster` or `slower`"));
    };
    words.phrase("than").map(|()| relation)
}

/// What follows `at`.
fn factor(words: &mut Cursor) -> Resolved<f64> {
    words.phrase("least")?;
    match words.amount(&["x", "X", "×", "times"], "a factor such as `3x`")? {
        ..1.0 => Err(
            "a factor below 1 would hold for the opposite of what the claim says (10% faster is `1.1x`)"
                .into(),
        ),
        factor => Ok(factor),
    }
}
