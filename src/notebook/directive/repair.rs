//! What a directive that can't be read was probably meant to say.

use super::tokens::{Token, quote};

/// A longer directive has too many near neighbours to try.
const MOST_TOKENS: usize = 24;
const MOST_OFFERED: usize = 2;

/// The spellings one slip away from `tokens` that `parses` accepts. A slip is a misspelt word of the
/// directive's `form`, or else a missing one, or else a word too many or a wrong one.
pub(super) fn repairs<'a>(
    form: &'a str,
    tokens: &[Token<'a>],
    parses: impl Fn(&[Token]) -> bool,
) -> Vec<String> {
    if tokens.len() > MOST_TOKENS {
        return Vec::new();
    }
    let mut keywords = Vec::from_iter(form.split([' ', '[', ']', '|']));
    keywords.retain(|word| !word.is_empty() && word.chars().all(|c| c.is_lowercase() || c == '-'));
    let spliced = |at: usize, removed: usize, new: &[Token<'a>]| {
        [&tokens[..at], new, &tokens[at + removed..]].concat()
    };
    let (mut respelt, mut completed, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        completed.push(spliced(at, 0, &[Token::Comma]));
        completed.push(spliced(at, 0, &[Token::Word("at"), Token::Word("least")]));
        for &keyword in &keywords {
            let new = [Token::Word(keyword)];
            completed.push(spliced(at, 0, &new));
            match token {
                Token::Word(word) if is_near(word, keyword) => respelt.push(spliced(at, 1, &new)),
                Token::Word(_) => replaced.push(spliced(at, 1, &new)),
                _ => {}
            }
        }
    }
    // A keyword that was only read as a name repairs nothing.
    let is_meant = |tokens: &[Token]| {
        let is_new = |token: &Token| matches!(token, Token::Word(word) if keywords.contains(word));
        let needed = |at: usize| {
            let mut named = tokens.to_vec();
            named[at] = Token::Quoted("name");
            !parses(&named)
        };
        parses(tokens) && (0..tokens.len()).all(|at| !is_new(&tokens[at]) || needed(at))
    };
    for candidates in [respelt, completed, replaced] {
        let mut found: Vec<String> = Vec::new();
        for text in (candidates.iter().filter(|tokens| is_meant(tokens))).map(|t| spelt(t)) {
            if !found.contains(&text) {
                found.push(text);
            }
        }
        if !found.is_empty() {
            // Of many guesses, none is worth making.
            return if found.len() > MOST_OFFERED {
                Vec::new()
            } else {
                found
            };
        }
    }
    Vec::new()
}

fn is_near(typed: &str, keyword: &str) -> bool {
    typed.len() <= keyword.len() + 2
        && strsim::osa_distance(&typed.to_lowercase(), keyword) <= 1 + keyword.len() / 6
}

fn spelt(tokens: &[Token]) -> String {
    let spelt = |token: &Token| match token {
        Token::Comma => ",".into(),
        Token::Word(word) => format!(" {word}"),
        Token::Quoted(name) => format!(" {}", quote(name).unwrap_or_default()),
    };
    tokens.iter().map(spelt).collect()
}
