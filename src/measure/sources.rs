//! The puzzles' source as it was compiled into this program. A digest of the files on disk would
//! vouch for edits that the running code doesn't have.

use std::collections::BTreeSet;

use include_dir::{Dir, include_dir};

use crate::puzzles::puzzle::SolverInfo;
use crate::results::digest;
use crate::results::model::Implementation;

pub(crate) const FOLDER: &str = "src/puzzles";
pub(crate) static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/puzzles");

/// An implementation's record, and the digest of its file and its helpers.
pub(super) fn describe(puzzle: &str, info: &SolverInfo) -> (Implementation, String) {
    let helpers = helpers(puzzle, info.module);
    let modules = || std::iter::once(info.module).chain(helpers.iter().map(String::as_str));
    let path = |module: &str| format!("{FOLDER}/{puzzle}/{module}.rs");
    let implementation = Implementation {
        name: info.name(),
        summary: Some(info.summary.into()),
        source: Some(path(info.module)),
        item: None,
        helpers: modules().skip(1).map(path).collect(),
    };
    (
        implementation,
        digest::of(modules().filter_map(|module| text(puzzle, module))),
    )
}

/// The sibling files that a module names in a `use` or a path, and those that they name in turn.
fn helpers(puzzle: &str, module: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut unread = vec![module.to_owned()];
    while let Some(next) = unread.pop() {
        let tokens = digest::tokens(text(puzzle, &next).unwrap_or_default());
        let mut in_use = false;
        for (i, token) in tokens.iter().enumerate() {
            in_use = (in_use || token == "use") && token != ";";
            // `hashbrown::HashMap` names a crate, even beside a file called `hashbrown.rs`.
            let follows_super = tokens[..i].ends_with(&["super", ":", ":"].map(String::from));
            let in_super_group = in_use
                && tokens[..i]
                    .iter()
                    .rev()
                    .take_while(|each| *each != "use")
                    .any(|each| each == "super");
            let is_sibling = token != module && text(puzzle, token).is_some();
            if (follows_super || in_super_group) && is_sibling && found.insert(token.clone()) {
                unread.push(token.clone());
            }
        }
    }
    found
}

fn text(puzzle: &str, module: &str) -> Option<&'static str> {
    FILES
        .get_file(format!("{puzzle}/{module}.rs"))?
        .contents_utf8()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_helpers_are_found_and_rivals_are_not() {
        let helpers = helpers("cards", "half_count");
        assert!(
            helpers.contains("turning") && !helpers.contains("seen_set"),
            "{helpers:?}"
        );
    }

    /// A digest leaves `mod.rs` out, so that adding an implementation doesn't outdate the others.
    #[test]
    fn measured_code_names_only_sibling_files() {
        for entry in crate::puzzles::all() {
            let puzzle = entry.about.name;
            for info in &entry.implementations {
                for module in helpers(puzzle, info.module)
                    .into_iter()
                    .chain([info.module.into()])
                {
                    let tokens = digest::tokens(text(puzzle, &module).unwrap());
                    for path in tokens
                        .windows(4)
                        .filter(|path| ["super", "crate"].contains(&&*path[0]) && path[1] == ":")
                    {
                        let is_covered = path[0] == "super"
                            && (path[3] == "{" || text(puzzle, &path[3]).is_some());
                        assert!(
                            is_covered,
                            "{puzzle}/{module}.rs: move `{}` to a file beside it",
                            path.concat()
                        );
                    }
                }
            }
        }
    }
}
