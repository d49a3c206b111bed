//! The start of something that may be a directive: braces, a `#` and a name, or a slip of those.

use crate::notebook::directive::parse::{FORMS, parse};
use crate::notebook::directive::tokens;

/// How far the closing brace of a slip is looked for.
const LONGEST_SLIP: usize = 400;

pub(in crate::notebook) struct Opening<'a> {
    pub start: usize,
    /// All that comes before the name.
    lead: &'a str,
    pub name: &'a str,
    /// The rest of the text.
    pub arguments: &'a str,
}

impl<'a> Opening<'a> {
    /// One for each run of braces that a name follows, escaped or not.
    pub(in crate::notebook) fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        let last_braces = text.match_indices('{').map(|(at, _)| at);
        last_braces.filter_map(|at| {
            let start = at - usize::from(text[..at].ends_with('{'));
            let named = text[at + 1..]
                .trim_start_matches(|c: char| c.is_whitespace() || "#\\>\u{200B}".contains(c));
            let arguments =
                named.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c));
            (arguments.len() < named.len()).then(|| Self {
                start,
                lead: &text[start..text.len() - named.len()],
                name: &named[..named.len() - arguments.len()],
                arguments,
            })
        })
    }

    /// Up to the end of the name.
    pub(in crate::notebook) fn length(&self) -> usize {
        self.lead.len() + self.name.len()
    }

    /// Whether the opening starts with `{{#`, give or take spaces.
    pub(in crate::notebook) fn is_well_formed(&self) -> bool {
        (self.lead.strip_prefix("{{")).is_some_and(|rest| rest.trim_matches(' ') == "#")
    }

    /// Whether the name is that of one of our directives.
    pub(in crate::notebook) fn is_ours(&self) -> bool {
        self.form().is_some()
    }

    pub(super) fn form(&self) -> Option<&'static str> {
        let known = FORMS.iter().find(|(known, _)| *known == self.name);
        known.map(|(_, form)| *form)
    }

    /// Whether the text is surely a directive with a slip in its braces. Templates, heading ids and
    /// formulas have braces too, so the words must make sense as well.
    pub(super) fn is_slip(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        let Some((_, form)) = FORMS.iter().find(|(known, _)| *known == name) else {
            return false;
        };
        let (has_both_braces, has_hash) = (self.lead.starts_with("{{"), self.lead.contains('#'));
        let mut ahead = self.arguments.char_indices().take(LONGEST_SLIP);
        let end = ahead.find(|(_, c)| "{}".contains(*c)).map(|(at, _)| at);
        let (words, closing) = self.arguments.split_at(end.unwrap_or(0));
        if has_hash && (has_both_braces || closing.starts_with("}}")) {
            return true;
        }
        let parses = || {
            let closed = format!("{words}}}}}");
            tokens::read(&closed).is_ok_and(|(tokens, _)| parse(&name, form, &tokens).is_ok())
        };
        let is_claim = name == "claim" && words.split_whitespace().count() > 2;
        // `{#table .wide}` gives a heading its id and a class.
        let is_attributes = words.trim_start().starts_with('.') || words.contains('=');
        if !words.starts_with(char::is_whitespace) || words.trim().is_empty() {
            false
        } else if has_both_braces || has_hash {
            is_claim || (!is_attributes && parses())
        } else {
            is_claim && parses()
        }
    }

    /// Whether the text is a directive's name alone in braces, as in `{{table}}`: a slip, or a template's variable.
    pub(in crate::notebook) fn is_bare_name(&self) -> bool {
        self.is_ours() && self.lead != "{" && self.arguments.trim_start().starts_with('}')
    }

    /// The opening as written, on one line, and without its arguments.
    pub(in crate::notebook) fn text(&self) -> String {
        format!("{}{}", self.lead.escape_debug(), self.name).replace("\\\\", "\\")
    }
}
