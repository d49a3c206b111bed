//! Copies a revision's files into a folder of ours. The repository is only read.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Error, Result};
use crate::text::escape;

/// Turns off whatever would write to the repository, run its hooks or leave files out.
const PLAIN: [&str; 5] = [
    "core.splitIndex=false",
    "core.sparseCheckout=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "submodule.recurse=false",
];

pub(super) struct Repository {
    pub root: PathBuf,
}

impl Repository {
    pub(super) fn around(folder: &Path) -> Result<Self> {
        let root = output(git(folder).args(["rev-parse", "--show-toplevel"]))
            .map_err(|cause| Error::input(format!("versus needs a git repository: {cause}")))?;
        let root = Path::new(root.trim_end_matches('\n'));
        let root = root
            .canonicalize()
            .map_err(|cause| Error::file(root, cause))?;
        Ok(Self { root })
    }

    /// The full name of the commit that `revision` stands for.
    pub(super) fn commit(&self, revision: &str) -> Result<String> {
        let find = |name: &str| {
            let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
            output(
                git(&self.root)
                    .args(arguments)
                    .arg(format!("{name}^{{commit}}")),
            )
            .ok()
        };
        let commit = find(revision).ok_or_else(|| {
            let shown = escape::excerpt(revision);
            let advice = match find(&format!("origin/{revision}")) {
                Some(_) => format!("did you mean `origin/{shown}`?"),
                None => {
                    "name a branch, tag or commit, and fetch it first in a shallow clone".into()
                }
            };
            Error::input(format!(
                "there is no revision `{shown}` in this repository; {advice}"
            ))
        })?;
        Ok(commit.trim().into())
    }

    /// Makes `tree` hold `commit` with its submodules. Files that stay the same keep their dates, so
    /// cargo doesn't build them again. `index` is a path for git's notes on that.
    pub(super) fn check_out(&self, commit: &str, tree: &Path, index: &Path) -> Result<()> {
        fs::create_dir_all(tree).map_err(|cause| Error::file(tree, cause))?;
        // A killed run leaves git's lock behind, and files that the index doesn't know.
        let is_torn = fs::remove_file(index.with_extension("lock")).is_ok();
        let in_tree = |arguments: &[&str]| {
            let mut git = git(&self.root);
            git.args(PLAIN.iter().flat_map(|setting| ["-c", setting]));
            git.env("GIT_INDEX_FILE", index)
                .arg("--work-tree")
                .arg(tree);
            output(git.args(arguments)).map_err(|cause| {
                Error::file(
                    &self.root,
                    format!("cannot check out {commit:.12}: {cause}"),
                )
            })
        };
        if is_torn {
            let emptied = fs::remove_dir_all(tree).and_then(|()| fs::create_dir(tree));
            emptied.map_err(|cause| Error::file(tree, cause))?;
        }
        in_tree(&["read-tree", "--reset", "-u", commit])?;

        let entries = in_tree(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let submodules = (entries.split('\0'))
            .filter_map(|entry| entry.strip_prefix("160000 commit ")?.split_once('\t'));
        for (commit, path) in submodules {
            let root = self.root.join(path);
            // One that isn't checked out here isn't needed on the new side either.
            if root.join(".git").exists() {
                let name = format!("{}-{}", index.display(), path.replace(['/', '.'], "_"));
                Self { root }.check_out(commit, &tree.join(path), Path::new(&name))?;
            }
        }
        Ok(())
    }

    /// Whether `commit` has a file at `path`, which starts at the root.
    pub(super) fn has(&self, commit: &str, path: &Path) -> bool {
        let listed = output(git(&self.root).args(["ls-tree", commit, "--"]).arg(path));
        listed.is_ok_and(|entry| !entry.is_empty())
    }
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).stdin(Stdio::null());
    git
}

/// The error is the cause.
fn output(git: &mut Command) -> std::result::Result<String, String> {
    let output = git
        .output()
        .map_err(|cause| format!("cannot run `git`: {cause}"))?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(escape::terminal(
            String::from_utf8_lossy(&output.stderr).trim(),
        ))
    }
}
