//! Finds a revision and copies its files into a folder of ours. The repository is only read.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::invocation::output;
use crate::error::{Error, Result};
use crate::text::escape;

/// What git sets for a hook. They would lead a command in any other folder astray.
pub(super) const HOOK_VARIABLES: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
];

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
            .map_err(|cause| Error::input(format!("this needs a git repository: {cause}")))?;
        let root = Path::new(root.data.trim_end_matches('\n'));
        let root = dunce::canonicalize(root).map_err(|cause| Error::file(root, cause))?;
        Ok(Self { root })
    }

    /// The hash of the commit that `revision` stands for, if any.
    pub(super) fn find(&self, revision: &str) -> Option<String> {
        let name = format!("{revision}^{{commit}}");
        let hash = self.ask(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &name,
        ]);
        Some(hash.ok()?.trim().into())
    }

    /// The same, where its submodules' commits are at hand too.
    pub(super) fn commit(&self, revision: &str) -> Result<String> {
        let commit = self.find(revision).ok_or_else(|| {
            let shown = escape::excerpt(revision);
            let advice = if self.find(&format!("origin/{revision}")).is_some() {
                format!("did you mean `origin/{shown}`?")
            } else if self.is_shallow() {
                "this is a shallow clone, so fetch it first: `git fetch --deepen 1` gets one more parent, \
                 and actions/checkout takes `fetch-depth: 2`"
                    .into()
            } else {
                "name a branch, tag or commit".into()
            };
            Error::input(format!("there is no revision `{shown}` in this repository; {advice}"))
        })?;
        self.require_submodules(&commit)?;
        Ok(commit)
    }

    fn require_submodules(&self, commit: &str) -> Result<()> {
        for (submodule, commit) in self.submodules(commit)? {
            if submodule.find(&commit).is_none() {
                let cause = format!(
                    "the revision needs a commit that this submodule lacks; run `git fetch --depth 1 origin {commit}` in it"
                );
                return Err(Error::file(&submodule.root, cause));
            }
            submodule.require_submodules(&commit)?;
        }
        Ok(())
    }

    /// Each with its commit. One that isn't checked out here isn't needed by the working tree either.
    fn submodules(&self, commit: &str) -> Result<Vec<(Self, String)>> {
        let entries = self.ask(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        Ok((entries.split('\0'))
            .filter_map(|entry| entry.strip_prefix("160000 commit ")?.split_once('\t'))
            .map(|(commit, path)| (self.root.join(path), commit))
            .filter(|(root, _)| root.join(".git").exists())
            .map(|(root, commit)| (Self { root }, commit.into()))
            .collect())
    }

    /// Whether `commit` has a file at `path`, which starts at the root.
    pub(super) fn has(&self, commit: &str, path: &Path) -> bool {
        let listed = self.ask(&["ls-tree", commit, "--", &path.to_string_lossy()]);
        listed.is_ok_and(|entry| !entry.is_empty())
    }

    /// The files and whole folders that git ignores, also in the submodules that `commit` has.
    pub(super) fn ignored(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let which = ["--others", "--ignored", "--exclude-standard", "--directory"];
        let listed = self.ask(&[&["ls-files", "-z"], &which[..]].concat())?;
        let mut paths = Vec::from_iter(
            listed
                .split_terminator('\0')
                .map(|path| self.root.join(path)),
        );
        for (submodule, commit) in self.submodules(commit)? {
            paths.extend(submodule.ignored(&commit)?);
        }
        Ok(paths)
    }

    /// Makes `tree` hold `commit` with its submodules. Files that stay the same keep their dates, so
    /// cargo doesn't build them again.
    pub(super) fn check_out(&self, commit: &str, tree: &Path) -> Result<()> {
        let index = tree.join(".git/index");
        // A killed run leaves git's lock behind, and files that the index doesn't know.
        if index.with_extension("lock").exists() {
            fs::remove_dir_all(tree).map_err(|cause| Error::file(tree, cause))?;
        }
        self.lend_history(commit, &tree.join(".git"))?;
        for arguments in [
            &["read-tree", "--reset", "-u", commit][..],
            &["clean", "-ffdq"],
        ] {
            let mut git = git(&self.root);
            git.env("GIT_INDEX_FILE", &index)
                .arg("--work-tree")
                .arg(tree);
            output(git.args(arguments)).map_err(|cause| {
                Error::file(
                    &self.root,
                    format!("cannot check out {commit:.12}: {cause}"),
                )
            })?;
        }
        for (submodule, commit) in self.submodules(commit)? {
            let path = submodule
                .root
                .strip_prefix(&self.root)
                .expect("it lies inside");
            submodule.check_out(&commit, &tree.join(path))?;
        }
        Ok(())
    }

    /// Makes `folder` a repository at `commit` that borrows this one's objects, for build scripts
    /// that ask git for a version.
    fn lend_history(&self, commit: &str, folder: &Path) -> Result<()> {
        let common = self
            .root
            .join(self.ask(&["rev-parse", "--git-common-dir"])?.trim_end());
        let tags = self.ask(&[
            "for-each-ref",
            "--format=%(objectname) %(refname)",
            "refs/tags",
        ])?;
        let files = [
            ("HEAD", format!("{commit}\n")),
            (
                "objects/info/alternates",
                format!("{}\n", common.join("objects").display()),
            ),
            ("packed-refs", tags),
            (
                "shallow",
                fs::read_to_string(common.join("shallow")).unwrap_or_default(),
            ),
        ];
        let write = || -> io::Result<()> {
            fs::create_dir_all(folder.join("objects/info"))?;
            fs::create_dir_all(folder.join("refs"))?;
            for (name, text) in files {
                // A new date would run such a build script again.
                if !fs::read_to_string(folder.join(name)).is_ok_and(|found| found == text) {
                    fs::write(folder.join(name), text)?;
                }
            }
            Ok(())
        };
        write().map_err(|cause| Error::file(folder, cause))
    }

    pub(super) fn is_shallow(&self) -> bool {
        let answer = self.ask(&["rev-parse", "--is-shallow-repository"]);
        answer.is_ok_and(|answer| answer.trim() == "true")
    }

    /// Writes the files that `commit` has in `folder` into `tree`, a checkout of another commit.
    pub(super) fn copy_folder(&self, commit: &str, folder: &Path, tree: &Path) -> Result<()> {
        let mut git = git(tree);
        git.args(["--literal-pathspecs", "restore", "--source", commit, "--"]);
        output(git.arg(folder))
            .map(drop)
            .map_err(|cause| Error::file(folder, cause))
    }

    pub(super) fn ask(&self, arguments: &[&str]) -> Result<String> {
        let answer = output(git(&self.root).args(arguments));
        Ok(answer.map_err(|cause| Error::file(&self.root, cause))?.data)
    }
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder);
    git.args(PLAIN.iter().flat_map(|setting| ["-c", setting]));
    for variable in HOOK_VARIABLES {
        git.env_remove(variable);
    }
    git
}
