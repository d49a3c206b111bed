//! Reads from `Cargo.lock` the versions that a build links.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::results::build::{Facts, list};

#[derive(Deserialize)]
pub(super) struct Lock {
    package: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    version: String,
    source: Option<String>,
    /// Each is `NAME`, `NAME VERSION` or `NAME VERSION (SOURCE)`.
    #[serde(default)]
    dependencies: Vec<String>,
}

impl Lock {
    /// The versions of the `used` dependencies of the `own` packages, and of all that those depend on.
    pub(super) fn versions(&self, own: &[&str], used: &BTreeSet<&str>) -> Facts {
        let is_local = |package: &Locked| package.source.is_none() && own.contains(&&*package.name);
        let local = self.package.iter().filter(|package| is_local(package));
        let mut unread: Vec<&String> = (local.flat_map(|package| &package.dependencies))
            .filter(|entry| used.contains(entry.split(' ').next().unwrap_or_default()))
            .collect();
        let mut versions: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        while let Some(entry) = unread.pop() {
            for package in self.package.iter().filter(|package| package.is(entry)) {
                if !is_local(package)
                    && versions
                        .entry(&package.name)
                        .or_default()
                        .insert(package.version())
                {
                    let is_linked =
                        |entry: &&String| is_macro_tool(&package.name) || !is_macro_tool(entry);
                    unread.extend(package.dependencies.iter().filter(is_linked));
                }
            }
        }
        let versions = versions.into_iter();
        versions
            .map(|(name, all)| (name.into(), list(all)))
            .collect()
    }
}

impl Locked {
    fn is(&self, entry: &str) -> bool {
        let mut words = entry.split(' ');
        words.next() == Some(&self.name) && words.next().is_none_or(|word| word == self.version)
    }

    /// With the commit of a git dependency, but not its address, which may name a user.
    fn version(&self) -> String {
        match self.source.as_deref().map(|source| source.rsplit_once('#')) {
            Some(Some((_, commit))) => format!("{} at {commit:.12}", self.version),
            Some(None) => self.version.clone(),
            None => format!("{} by path", self.version),
        }
    }
}

/// Whether a lock file's entry is a crate that derive macros run while compiling, and don't link.
fn is_macro_tool(entry: &str) -> bool {
    matches!(
        entry.split(' ').next(),
        Some("proc-macro2" | "quote" | "syn")
    )
}
