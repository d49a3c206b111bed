//! A `--pattern`, which says how ids divide, such as `{group}/{input}/{name}`.

use std::str::FromStr;

use crate::results::model::Place;
use crate::text::escape::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    pub(super) text: String,
    prefix: String,
    /// Each field, with the text that follows it. Only the last may have none.
    fields: Vec<(Field, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Field {
    Group,
    Name,
    Input,
    Ignored,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut prefix, mut fields) = (String::new(), Vec::<(Field, String)>::new());
        let mut rest = text;
        while let Some(c) = rest.chars().next() {
            let is_doubled = rest.starts_with("{{") || rest.starts_with("}}");
            if c == '{' && !is_doubled {
                let (word, after) = rest[1..]
                    .split_once('}')
                    .ok_or("a `{` is never closed; write `{{` for the brace itself")?;
                if fields.last().is_some_and(|(_, between)| between.is_empty()) {
                    return Err("two fields need some text between them".into());
                }
                fields.push((word.parse()?, String::new()));
                rest = after;
            } else {
                fields
                    .last_mut()
                    .map_or(&mut prefix, |(_, after)| after)
                    .push(c);
                rest = &rest[c.len_utf8() + usize::from(is_doubled)..];
            }
        }
        let pattern = Self {
            text: text.into(),
            prefix,
            fields,
        };
        if !pattern.has(Field::Name) && !pattern.has(Field::Input) {
            return Err("it needs {name} or {input}, as in '{group}/{input}/{name}'".into());
        }
        Ok(pattern)
    }
}

impl FromStr for Field {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word {
            "group" => Ok(Self::Group),
            "name" => Ok(Self::Name),
            "input" => Ok(Self::Input),
            "_" => Ok(Self::Ignored),
            _ => Err(format!(
                "there is no field {{{}}}; choose from {{group}}, {{name}}, {{input}} and {{_}}",
                excerpt(word)
            )),
        }
    }
}

impl Pattern {
    fn has(&self, wanted: Field) -> bool {
        self.fields.iter().any(|(field, _)| *field == wanted)
    }

    /// Each field takes as little as it can, but something. A repeated field's parts are joined by `/`.
    pub(super) fn divide(&self, id: &str) -> Option<Place> {
        let mut rest = id.strip_prefix(&self.prefix)?;
        let mut parts = Vec::new();
        for (index, (field, after)) in self.fields.iter().enumerate() {
            let least = rest.chars().next()?.len_utf8();
            let end = if index + 1 == self.fields.len() {
                rest[least..].strip_suffix(after)?.len()
            } else {
                rest[least..].find(after)?
            } + least;
            parts.push((*field, &rest[..end]));
            rest = &rest[end + after.len()..];
        }
        let joined = |wanted: Field| {
            let chosen = parts.iter().filter(|(field, _)| *field == wanted);
            let chosen: Vec<_> = chosen.map(|&(_, part)| part).collect();
            (!chosen.is_empty()).then(|| chosen.join("/"))
        };
        let group = joined(Field::Group).unwrap_or_else(|| self.fixed_words());
        let stand_in = if group.is_empty() { "time" } else { &group };
        Some(Place {
            name: joined(Field::Name).unwrap_or_else(|| stand_in.into()),
            input: joined(Field::Input).unwrap_or_default(),
            group,
        })
    }

    /// How much of the pattern is literal text.
    pub(super) fn fixed_length(&self) -> usize {
        let between = self.fields.iter().map(|(_, after)| after.len());
        self.prefix.len() + between.sum::<usize>()
    }

    /// `get_seq`, from `{name}_get_seq/{input}`.
    fn fixed_words(&self) -> String {
        let texts = self.fields.iter().map(|(_, after)| after);
        let words: Vec<_> = (std::iter::once(&self.prefix).chain(texts))
            .map(|text| text.trim_matches(|c: char| !c.is_alphanumeric()))
            .filter(|text| !text.is_empty())
            .collect();
        words.join(" ")
    }
}
