//! Reads the code that results name, for printing.

use std::collections::BTreeSet;
use std::ops::Range;

use super::item::{Item, Kind, SourceFile};
use super::repository::Repository;
use crate::results::model::{Implementation, Suite};
use crate::text::escape;

/// Code from one file.
#[derive(Debug, PartialEq)]
pub(crate) struct SourceText {
    /// From the notebook's root.
    pub path: String,
    pub text: String,
}

impl Repository {
    /// An implementation's own function, closure or file, where its results name one. The error is the cause.
    pub(crate) fn listing(&self, of: &Implementation) -> Result<Option<SourceText>, String> {
        let Some(path) = of.source.clone() else {
            return Ok(None);
        };
        let file = SourceFile::read(&path, self)?;
        let text = match &of.item {
            None => file.printable(),
            Some(key) => Some(file.excerpt(&BTreeSet::from([key.clone()])))
                .filter(|text| !text.is_empty())
                // A renamed function is stale, which the page says; it is no reason to fail a build.
                .unwrap_or_else(|| {
                    let key = escape::excerpt(key);
                    format!("// `{key}` is no longer in this file; measure again.")
                }),
        };
        Ok(Some(SourceText { path, text }))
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
            if !self.root().join(path).exists() {
                continue;
            }
            let file = SourceFile::read(path, self)?;
            let mut watched = watch.iter().flat_map(|watch| &watch.files);
            let text = match watched.find(|file| file.path == *path && !file.items.is_empty()) {
                None => file.printable(),
                Some(watched) => {
                    let calls = file
                        .items
                        .iter()
                        .filter(|item| matches!(item.kind, Kind::Call { .. }));
                    let listed = of.item.iter().filter(|_| of.source.as_ref() == Some(path));
                    let shown = calls.map(|call| &call.key).chain(listed).cloned().collect();
                    file.excerpt(&(&watched.items - &shown))
                }
            };
            let path = path.clone();
            listings.extend((!text.is_empty()).then_some(SourceText { path, text }));
        }
        Ok(listings)
    }
}

impl SourceFile {
    /// The whole text, but for tests and mdBook's anchors.
    fn printable(&self) -> String {
        let mut text = self.text.clone();
        for test in self.tests.iter().rev() {
            text.replace_range(text[..test.start].trim_end().len()..test.end, "");
        }
        let is_anchor = |line: &&str| line.contains("ANCHOR:") || line.contains("ANCHOR_END:");
        let lines = text.trim_end().lines().filter(|line| !is_anchor(line));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The items with these keys, in the file's order, with methods inside their `impl`.
    fn excerpt(&self, keys: &BTreeSet<String>) -> String {
        let all: Vec<&Item> = self.with_keys(keys).filter(|item| item.is_code()).collect();
        let mut items = all.clone();
        items.retain(|inner| !all.iter().any(|outer| outer.encloses(inner)));
        items.sort_by_key(|item| item.range.start);
        let header = |item: &Item| match &item.kind {
            Kind::Member { header, .. } => Some(header.clone()),
            _ => None,
        };
        let blocks = items.chunk_by(|a, b| header(a) == header(b)).map(|block| {
            let texts: Vec<String> = block
                .iter()
                .map(|item| self.unindented(&item.range))
                .collect();
            let text = texts.join("\n\n");
            let Some(header) = header(block[0]) else {
                return text;
            };
            let lines = text
                .lines()
                .map(|line| format!("    {line}").trim_end().to_owned());
            let body = lines.collect::<Vec<_>>().join("\n");
            format!("{} {{\n{body}\n}}", self.unindented(&header))
        });
        blocks.collect::<Vec<_>>().join("\n\n")
    }

    /// Some bytes, without the indent of the line on which they start.
    fn unindented(&self, range: &Range<usize>) -> String {
        let line = self.text[..range.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        self.text[range.clone()].replace(&format!("\n{indent}"), "\n")
    }
}
