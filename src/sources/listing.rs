//! Reads the code that results name, for printing.

use std::collections::BTreeSet;
use std::ops::Range;

use super::item::{Item, Kind, SourceFile};
use super::repository::Repository;
use crate::results::model::{Implementation, SetUp, Suite};
use crate::text::escape;

/// Code from one file.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SourceText {
    /// From the notebook's root.
    pub path: String,
    pub text: String,
    /// Each line's number in the file. None for a line that only joins or closes the parts shown.
    pub numbers: Vec<Option<usize>>,
}

/// A line's number in its file, and its text.
type Line = (Option<usize>, String);

impl SourceText {
    pub(crate) fn new(path: &str, lines: Vec<Line>) -> Self {
        let (numbers, lines): (_, Vec<_>) = lines.into_iter().unzip();
        Self {
            path: path.into(),
            text: lines.join("\n"),
            numbers,
        }
    }
}

impl Repository {
    /// An implementation's own function, closure or file, where its results name one. The error is the cause.
    pub(crate) fn listing(&self, of: &Implementation) -> Result<Option<SourceText>, String> {
        let code = |path: &String| self.code(path, of.item.as_ref());
        of.source.as_ref().map(code).transpose()
    }

    /// An implementation's set-up, unless its own listing is the whole file that holds it.
    pub(crate) fn set_up_listing(&self, of: &Implementation) -> Result<Option<SourceText>, String> {
        let is_apart =
            |set_up: &&SetUp| of.item.is_some() || of.source.as_ref() != Some(&set_up.source);
        let code = |set_up: &SetUp| self.code(&set_up.source, set_up.item.as_ref());
        of.set_up.as_ref().filter(is_apart).map(code).transpose()
    }

    /// The item with this key, or without a key the whole file.
    fn code(&self, path: &str, key: Option<&String>) -> Result<SourceText, String> {
        let file = SourceFile::read(path, self)?;
        let Some(key) = key else {
            return Ok(SourceText::new(path, file.printable()));
        };
        let mut lines = file.excerpt(&BTreeSet::from([key.clone()]));
        // A renamed function is stale, which the page says; it is no reason to fail a build.
        if lines.is_empty() {
            let key = escape::excerpt(key);
            lines.push((
                None,
                format!("// `{key}` is no longer in this file; measure again."),
            ));
        }
        Ok(SourceText::new(path, lines))
    }

    /// The rest of the code that an implementation may run, file by file, its own file first.
    /// A file that is gone is left out. The error is the cause.
    pub(crate) fn helper_listings(
        &self,
        suite: &Suite,
        of: &Implementation,
    ) -> Result<Vec<SourceText>, String> {
        let mut watches = suite.runs.iter().rev().flat_map(|run| &run.watches);
        let watch = watches.find(|watch| watch.implementation.as_ref() == Some(&of.name));
        let own = of
            .source
            .iter()
            .filter(|_| of.item.is_some() && watch.is_some());
        let mut listings = Vec::new();
        for path in own.chain(&of.helpers) {
            let set_up = of.set_up.as_ref().filter(|set_up| set_up.source == *path);
            if !self.root().join(path).exists()
                || set_up.is_some_and(|set_up| set_up.item.is_none())
            {
                continue;
            }
            let file = SourceFile::read(path, self)?;
            let mut watched = watch.iter().flat_map(|watch| &watch.files);
            let lines = match watched.find(|file| file.path == *path && !file.items.is_empty()) {
                None => file.printable(),
                Some(watched) => {
                    let calls = file
                        .items
                        .iter()
                        .filter(|item| matches!(item.kind, Kind::Call { .. }));
                    let listed = of.item.iter().filter(|_| of.source.as_ref() == Some(path));
                    let listed = listed.chain(set_up.and_then(|set_up| set_up.item.as_ref()));
                    let shown = calls.map(|call| &call.key).chain(listed).cloned().collect();
                    file.excerpt(&(&watched.items - &shown))
                }
            };
            listings.extend((!lines.is_empty()).then(|| SourceText::new(path, lines)));
        }
        Ok(listings)
    }
}

impl SourceFile {
    /// The whole text, but for tests and mdBook's anchors.
    fn printable(&self) -> Vec<Line> {
        let mut text = self.text.clone();
        let mut numbers = Vec::from_iter((1..=line_at(&text, text.len())).map(Some));
        for test in self.tests.iter().rev() {
            let start = text[..test.start].trim_end().len();
            numbers.drain(line_at(&text, start)..line_at(&text, test.end));
            text.replace_range(start..test.end, "");
        }
        let is_anchor = |line: &str| line.contains("ANCHOR:") || line.contains("ANCHOR_END:");
        let lines = numbers
            .into_iter()
            .zip(text.trim_end().lines().map(String::from));
        lines.filter(|(_, line)| !is_anchor(line)).collect()
    }

    /// The items with these keys, in the file's order, with methods inside their `impl`.
    fn excerpt(&self, keys: &BTreeSet<String>) -> Vec<Line> {
        let all: Vec<&Item> = self.with_keys(keys).filter(|item| item.is_code()).collect();
        let mut items = all.clone();
        items.retain(|inner| !all.iter().any(|outer| outer.encloses(inner)));
        items.sort_by_key(|item| item.range.start);
        let header = |item: &Item| match &item.kind {
            Kind::Member { header, .. } => Some(header.clone()),
            _ => None,
        };
        let blank = Line::default();
        let blocks = items.chunk_by(|a, b| header(a) == header(b)).map(|block| {
            let parts = Vec::from_iter(block.iter().map(|item| self.unindented(&item.range)));
            let body = parts.join(&blank);
            let Some(header) = header(block[0]) else {
                return body;
            };
            let mut lines = self.unindented(&header);
            if let Some((_, last)) = lines.last_mut() {
                *last += " {";
            }
            let indented = |(number, line): Line| (number, format!("    {line}").trim_end().into());
            lines.extend(body.into_iter().map(indented).chain([(None, "}".into())]));
            lines
        });
        Vec::from_iter(blocks).join(&blank)
    }

    /// Some bytes, without the indent of the line on which they start.
    fn unindented(&self, range: &Range<usize>) -> Vec<Line> {
        let line = self.text[..range.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let text = self.text[range.clone()].replace(&format!("\n{indent}"), "\n");
        let numbers = (line_at(&self.text, range.start)..).map(Some);
        numbers.zip(text.lines().map(String::from)).collect()
    }
}

/// The number of the line that a byte is on.
fn line_at(text: &str, offset: usize) -> usize {
    1 + text[..offset].matches('\n').count()
}
