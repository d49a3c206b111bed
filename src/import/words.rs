//! What the words in a benchmark's name say about it.

use crate::results::size;

/// They say only that this is a benchmark.
const HARNESS: &str = "bm bench benches benchmark benchmarks test tests";

/// They tell one job from another.
const OPERATIONS: &str = "add alloc append build clear clone close compress construct contains \
    copy create creation decode decompress decrypt delete deserialize div drop encode encrypt \
    erase fill find format free get hash init insert iter iterate load lookup mul new open parse \
    pop push put query read receive recv remove render save search send serialize set sign sort \
    store sub update verify write";

/// They tell one way of doing a job from another, as single letters and `v2` do.
const VARIANTS: &str = "after baseline before fast iterative mine naive new old optimised \
    optimized ours parallel recursive reference scalar sequential serial simd simple slow std theirs";

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    /// Its byte offset in the name.
    pub start: usize,
}

/// The words of `BM_sortRadix` or `bench_sort_radix`, without the harness's prefix.
pub(super) fn split(name: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let (mut begun, mut previous) = (None, ' ');
    for (at, c) in name.char_indices().chain([(name.len(), ' ')]) {
        let ends = !c.is_alphanumeric() || c.is_uppercase() && previous.is_lowercase();
        if let Some(start) = begun.take_if(|_| ends) {
            let text = &name[start..at];
            words.push(Word { text, start });
        }
        if c.is_alphanumeric() {
            begun.get_or_insert(at);
        }
        previous = c;
    }
    if words.len() > 1 && is_harness(words[0].text) {
        words.remove(0);
    }
    words
}

pub(super) fn is_harness(word: &str) -> bool {
    is_among(HARNESS, word)
}

pub(super) fn is_size(word: &str) -> bool {
    size::rank_of_word(word).is_some()
}

pub(super) fn is_operation(word: &str) -> bool {
    is_among(OPERATIONS, word)
}

pub(super) fn is_variant(word: &str) -> bool {
    let is_numbered = |rest: &str| rest.parse::<u8>().is_ok();
    word.len() == 1 && word.starts_with(char::is_alphabetic)
        || word.strip_prefix(['v', 'V']).is_some_and(is_numbered)
        || is_among(VARIANTS, word)
}

/// The words of `name` that are of one kind, in lower case.
pub(super) fn of_kind(name: &str, is_of_kind: impl Fn(&str) -> bool) -> Vec<String> {
    let words = split(name).into_iter().filter(|word| is_of_kind(word.text));
    words.map(|word| word.text.to_lowercase()).collect()
}

/// Whether two of the names have different words of one kind.
pub(super) fn differ<'a>(
    names: impl Iterator<Item = &'a str>,
    is_of_kind: fn(&str) -> bool,
) -> bool {
    let mut found = (names.map(|name| of_kind(name, is_of_kind))).filter(|words| !words.is_empty());
    found
        .next()
        .is_some_and(|first| found.any(|other| other != first))
}

/// The longest run of the first name's words that all the names have.
pub(super) fn shared<'a>(names: &[&'a str]) -> Option<&'a str> {
    let first = names.first()?.split('<').next()?;
    let others: Vec<_> = names.iter().map(|name| split(name)).collect();
    let is_shared = |word: &Word| {
        (others.iter()).all(|other| other.iter().any(|known| known.text == word.text))
    };
    let words = split(first);
    let run = words
        .split(|word| !is_shared(word))
        .max_by_key(|run| run.len())?;
    let last = run.last()?;
    Some(&first[run[0].start..last.start + last.text.len()])
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|listed| listed.eq_ignore_ascii_case(word))
}
