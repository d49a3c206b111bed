//! How cargo compiled the measured code: all that decides its speed besides the code itself.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::text::paths::without_folders;

/// Values by name. Two such tables are compared only on the names that both have.
pub(crate) type Facts = BTreeMap<String, String>;

/// The build of one package's benchmarks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Build {
    pub package: String,
    /// The paths of its `Cargo.toml`, and then of its path dependencies'.
    pub manifests: Vec<String>,
    /// The dependencies and features that the measured code names. Others don't decide its speed.
    pub used_crates: BTreeSet<String>,
    pub used_features: BTreeSet<String>,
    /// The target triple, and the name of the profile.
    pub target: String,
    pub profile: String,
    /// The version in `Cargo.lock` of each package that the measured code links.
    pub dependencies: Facts,
    /// What the repository's files say of features, the profile, flags and the toolchain.
    pub settings: Facts,
    /// The features that each linked package was compiled with, whatever asked for them.
    pub features: Facts,
    /// cargo's hash of the profile as compiled, which covers variables and `--config` too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile_hash: Option<String>,
    /// Where a study asked for this build beside its usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rival: Option<RivalBuild>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RivalBuild {
    pub name: String,
    /// The flags and cargo arguments that it adds to the usual build's.
    pub adds: String,
}

impl Build {
    /// One way in which another build of the same package differs.
    pub(crate) fn difference_from(&self, other: &Self) -> Option<String> {
        if (&self.package, &self.rival) != (&other.package, &other.rival) {
            return None;
        }
        for (label, ours, theirs) in [
            ("version of ", &self.dependencies, &other.dependencies),
            ("features of ", &self.features, &other.features),
            ("", &self.settings, &other.settings),
        ] {
            if let Some((name, ours, theirs)) = first_difference(ours, theirs) {
                return Some(format!("{label}{name}: `{ours}` against `{theirs}`"));
            }
        }
        (self.profile_hash.as_ref()? != other.profile_hash.as_ref()?)
            .then(|| "other settings of the profile, or another compiler".into())
    }
}

/// The first name that both tables have with different values, and those values.
pub(crate) fn first_difference<'a>(
    ours: &'a Facts,
    theirs: &'a Facts,
) -> Option<(&'a str, &'a str, &'a str)> {
    ours.iter().find_map(|(name, value)| {
        let other = theirs.get(name).filter(|&other| other != value)?;
        Some((&**name, &**value, &**other))
    })
}

/// `a, b`, or `none`.
pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    let text = Vec::from_iter(items).join(", ");
    if text.is_empty() { "none".into() } else { text }
}

/// Those of the compiler's flags that can change the speed of the code, or `none`. A value with a
/// path in it may name someone's home folder, so only its file name is kept.
pub(crate) fn speed_flags<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    // First, since a folder's name may have a space.
    let words = Vec::from_iter(words.into_iter().map(without_folders));
    let mut words = words.iter().flat_map(|word| word.split_whitespace());
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let flag = match word.split_once('=').unwrap_or((word, "")) {
            ("-C" | "--codegen", "") => format!("-C{}", words.next().unwrap_or_default()),
            ("-Z", "") => format!("-Z{}", words.next().unwrap_or_default()),
            ("--cfg", "") => format!("--cfg={}", words.next().unwrap_or_default()),
            ("--codegen", option) => format!("-C{option}"),
            _ => word.into(),
        };
        if !["-C", "-Z", "-O", "--cfg"]
            .iter()
            .any(|start| flag.starts_with(start))
        {
            continue;
        }
        let name = flag.split('=').next().unwrap_or_default();
        flags.push(match flag.rsplit_once(['/', '\\']) {
            Some((_, file)) => format!("{name}=…/{file}"),
            None => flag,
        });
    }
    if flags.is_empty() {
        "none".into()
    } else {
        flags.join(" ")
    }
}
