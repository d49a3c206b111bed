//! Reads what a repository tells the compiler: the profile, the flags and the toolchain.

use std::collections::BTreeMap;

use toml::{Table, Value};

use super::values::{entries, get, plain, strings};
use crate::results::build::{Build, list, speed_flags};
use crate::text::escape;

/// The settings of a profile that decide speed, each with its value in `release`.
const PROFILE_SETTINGS: [(&str, &str); 8] = [
    ("codegen-backend", "llvm"),
    ("codegen-units", "16"),
    ("debug-assertions", "false"),
    ("incremental", "false"),
    ("lto", "false"),
    ("opt-level", "3"),
    ("overflow-checks", "false"),
    ("rustflags", "none"),
];

/// What the profile, with those that it inherits from, sets otherwise than `release` does unasked.
/// `files` are cargo's configuration files and then the workspace's manifest. `own` are the packages given by path.
pub(super) fn profile(build: &Build, files: &[&Table], own: &[&str]) -> String {
    let first = match &*build.profile {
        "release" => "bench",
        "debug" => "dev",
        custom => custom,
    };
    let tables = |name| {
        files
            .iter()
            .filter_map(move |file| get(file, &["profile", name]))
    };
    let parent = |&name: &_| match name {
        "bench" => Some("release"),
        _ => tables(name).find_map(|profile| profile.get("inherits")?.as_str()),
    };
    let is_linked = |spec: &str| {
        let name = spec.split([':', '@']).next().unwrap_or(spec);
        name == "*" || build.dependencies.contains_key(name) || own.contains(&name)
    };
    // The nearest setting of each key counts. `take` ends a cycle, which cargo would refuse.
    let mut chosen = BTreeMap::new();
    for profile in std::iter::successors(Some(first), parent)
        .take(16)
        .flat_map(tables)
    {
        let overrides = entries(profile.get("package")).filter(|(spec, _)| is_linked(spec));
        let overrides = overrides.map(|(spec, table)| (format!("{spec}."), table));
        for (prefix, table) in overrides.chain([(String::new(), profile)]) {
            for (key, usual) in PROFILE_SETTINGS {
                if let Some(value) = table.get(key).map(plain) {
                    let is_usual = prefix.is_empty() && value == usual;
                    chosen
                        .entry(format!("{prefix}{key}"))
                        .or_insert((!is_usual).then_some(value));
                }
            }
        }
    }
    let unusual = chosen
        .into_iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}", value?)));
    let unusual = Vec::from_iter(unusual);
    if unusual.is_empty() {
        "default".into()
    } else {
        list(unusual)
    }
}

/// The flags that the configuration files give for a target. Any `cfg(…)` may mean it.
pub(super) fn rustflags(configs: &[Table], target: &str) -> String {
    let mut words = Vec::new();
    for config in configs {
        let targets = entries(config.get("target"));
        let targets = targets.filter(|(name, _)| *name == target || name.starts_with("cfg("));
        for table in targets.map(|(_, table)| table).chain(config.get("build")) {
            let flags = table.get("rustflags");
            words.extend(
                flags
                    .and_then(Value::as_str)
                    .unwrap_or_default()
                    .split_whitespace(),
            );
            words.extend(strings(flags));
        }
    }
    speed_flags(words)
}

/// The toolchain that a toolchain file names. The oldest form of that file is just the name.
pub(super) fn channel(text: &str) -> String {
    match text.parse::<Table>() {
        Ok(file) => list(get(&file, &["toolchain", "channel"]).map(plain)),
        Err(_) => escape::excerpt(text.lines().next().unwrap_or_default().trim()),
    }
}
