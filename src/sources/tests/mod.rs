//! Tracing tried on small crates on disk.

mod builds;
mod listings;
mod paths;
mod staleness;
mod tracing;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::workspace::Traced;
use super::{CurrentFiles, Origin, Repository, Site, Workspace};
use crate::results::model::Implementation;
use crate::results::watch::Watch;

const MANIFEST: &str = r#"[package]
name = "dedup"
edition = "2024"
[dependencies]
mixing = { package = "bit-mix", path = "../mix" }
"#;

const LIBRARY: &str = r#"use std::collections::{BTreeSet, HashSet as Set};
use mixing::scramble as mix;
pub use radix::sort as by_radix;
pub use tables::*;

#[macro_use]
mod macros;
mod radix;
mod tables;

const SPARE: usize = 16;

/// Sorts first.
pub fn by_sorting(items: &[u64]) -> Vec<u64> {
    let mut items = items.to_vec();
    items.sort_unstable();
    items
}

pub fn by_hashing(items: &[u64]) -> usize {
    let mut seen = Set::with_capacity(SPARE);
    for item in 0..LIMIT { seen.insert(mix(twice!(item))); }
    seen.len()
}

pub fn by_tree<T>(items: &[T]) -> usize where T: Ord {
    let Some(_) = items.first() else { return 0 };
    BTreeSet::from_iter(items).len()
}

pub trait Hash { fn of(item: u64) -> u64; }
pub struct Fx;
pub struct Sip;
impl Hash for Fx { fn of(item: u64) -> u64 { item * 31 } }
impl Hash for Sip { fn of(item: u64) -> u64 { item * 37 } }
pub fn with<H: Hash>(items: &[u64]) -> u64 { H::of(items[0]) }
fn doubled(item: u64) -> u64 { item << 1 }

#[cfg(test)]
mod tests {
    fn by_sorting() { assert!(true) }
}
"#;

const TABLES: &str = r#"pub const LIMIT: u64 = 99;
thread_local!(static SCRATCH: u8 = 41);
pub struct Table(u8);

impl Table {
    /// Probes.
    pub fn probe(items: &[u64]) -> u8 {
        Self::new().0 + include_str!("primes.txt").len() as u8
    }

    pub fn chain(items: &[u64]) -> u8 { SCRATCH.with(|byte| byte + 43) }
    pub fn size(&self) -> u8 { 47 }
    fn new() -> Self { Self(53) }
}
"#;

const BENCH: &str = r#"use dedup::{Fx, Table};

fn random(size: u64) -> Vec<u64> { vec![7; size as usize] }

fn main() {
    let words = std::fs::read("data/words.txt");
    Study::new("dedup")
        .inputs("random", random)
        .add(implementation!(dedup::by_sorting))
        .add(implementation!(dedup::by_hashing).up_to(10))
        .add(implementation!(dedup::by_tree))
        .add(implementation!(in_place dedup::by_radix))
        .add(implementation!(dedup::with::<Fx>))
        .add(implementation!(dedup::with::<dedup::Sip>))
        .add(implementation!(Table::probe))
        .add(implementation!(Table::chain))
        .add(benchbook::implementation!(mutating "closure", |table| {
            table.size() + 59
        }))
        .run()
}
"#;

/// Each implementation's name, the text that marks its call, and its type's name.
const IMPLEMENTATIONS: [(&str, &str, &str); 9] = [
    ("sorting", "by_sorting", "dedup::by_sorting"),
    ("hashing", "by_hashing", "dedup::by_hashing"),
    ("tree", "by_tree", "dedup::by_tree<u64>"),
    ("radix", "by_radix", "dedup::radix::sort"),
    ("fx", "<Fx>", "dedup::with<dedup::Fx>"),
    ("sip", "Sip>", "dedup::with<dedup::Sip>"),
    ("probe", "probe", "dedup::tables::Table::probe"),
    ("chain", "chain", "dedup::tables::Table::chain"),
    ("closure", "closure", "dedup::main::{{closure}}"),
];

/// A repository with the crates `dedup` and `mix`, and a notebook beside them.
struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        for (path, text) in [
            (".git/HEAD", ""),
            ("notebook/results/local/.gitignore", "*"),
            ("dedup/Cargo.toml", MANIFEST),
            ("dedup/src/lib.rs", LIBRARY),
            (
                "dedup/src/macros.rs",
                "macro_rules! twice { ($x:expr) => { doubled($x) } }",
            ),
            (
                "dedup/src/radix.rs",
                "//! Radix.\npub fn sort(_: &mut [u64]) { pass(8) }\nfn pass(_: u8) {}\n\n#[test]\nfn sorts() {}\n",
            ),
            ("dedup/src/tables/mod.rs", TABLES),
            ("dedup/src/tables/primes.txt", "2 3 5"),
            ("dedup/data/words.txt", "one two"),
            ("dedup/benches/dedup.rs", BENCH),
            (
                "mix/Cargo.toml",
                "[package]\nname = \"bit-mix\"\nedition = \"2024\"",
            ),
            (
                "mix/src/lib.rs",
                "pub fn scramble(x: u64) -> u64 { x ^ 61 }\npub fn unused() -> u8 { 67 }",
            ),
        ] {
            project.write(path, text);
        }
        project
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn repository(&self) -> Repository {
        Repository::around(&self.path("notebook"))
    }

    fn workspace(&self) -> Workspace {
        Workspace::of_package(&self.path("dedup"), &self.path("notebook"))
    }

    /// The first line of the bench file that has some text.
    fn site(&self, text: &str) -> Site {
        let bench = self.read("dedup/benches/dedup.rs");
        Site {
            file: "dedup/benches/dedup.rs".into(),
            line: bench.lines().position(|line| line.contains(text)).unwrap() as u32 + 1,
            column: 1,
        }
    }

    fn trace(&self, workspace: &Workspace, (name, mark, type_name): (&str, &str, &str)) -> Traced {
        let origin = Origin {
            type_name: type_name.into(),
            site: self.site(mark),
        };
        workspace.implementation(name, &origin)
    }

    fn watches(&self, implementations: &[(&str, &str, &str)]) -> Vec<Watch> {
        let workspace = self.workspace();
        let traced = implementations
            .iter()
            .map(|&entry| self.trace(&workspace, entry).watch);
        let inputs = workspace.inputs(&self.site("Study::new"), &[]);
        traced.chain([inputs]).map(Option::unwrap).collect()
    }

    /// The names of the watches that one edit outdates. The edit is then undone.
    fn outdated_by(&self, watches: &[Watch], path: &str, from: &str, to: &str) -> String {
        let before = self.read(path);
        assert!(before.contains(from), "{path} has no {from}");
        self.write(path, &before.replacen(from, to, 1));
        let repository = self.repository();
        let mut files = CurrentFiles::new(&repository);
        let stale = watches.iter().filter(|watch| files.differ_from(watch));
        let names: Vec<_> = stale
            .map(|watch| watch.implementation.as_deref().unwrap_or("inputs"))
            .collect();
        self.write(path, &before);
        names.join(" ")
    }
}

fn record(name: &str, traced: &Traced) -> Implementation {
    Implementation {
        name: name.into(),
        source: traced.source.clone(),
        item: traced.item.clone(),
        helpers: traced.helpers.clone(),
        ..Implementation::default()
    }
}
