//! Builds any revision of the crate in the current folder, each with its own settings.
//! The builds lie in `benchbook/` in cargo's target folder.

use std::cell::OnceCell;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use super::archive::{self, Archived};
use super::arguments::CargoArguments;
use super::build::{self, Build};
use super::git::{self, Repository};
use super::invocation::{Invocation, output};
use super::metadata::Metadata;
use super::range::{self, Commit};
use super::{checkout, ignored, lent_benches};
use crate::error::{Error, Result};
use crate::text::{escape, say};

/// The fewest digits to which git shortens a hash.
const SHORT_HASH: usize = 7;

pub(crate) struct Project {
    arguments: CargoArguments,
    repository: Repository,
    /// From the repository's root.
    manifest: PathBuf,
    /// From the repository's root.
    lock_file: PathBuf,
    target_folder: PathBuf,
    /// This repository's part of a target folder that others may share.
    own: PathBuf,
    /// A name for all that decides an archived build, apart from its commit.
    settings: OnceCell<String>,
    _running: File,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Revision {
    WorkingTree,
    /// `name` is what the user typed.
    Commit {
        name: String,
        hash: String,
    },
}

impl Revision {
    pub(crate) fn label(&self) -> String {
        match self {
            Self::WorkingTree => "the working tree".into(),
            Self::Commit { hash, .. } => format!("{hash:.12}"),
        }
    }
}

impl Project {
    /// Builds nothing. Waits until no other run is using the target folder.
    pub(crate) fn open(arguments: &CargoArguments) -> Result<Self> {
        let manifest = manifest(arguments)?;
        let repository = Repository::around(manifest.parent().unwrap_or(&manifest))?;
        let workspace = Metadata::of(&manifest).map_err(Error::input)?;
        let inside = |path: &Path| match path.strip_prefix(&repository.root) {
            Ok(inner) => Ok(inner.to_owned()),
            Err(_) => Err(Error::file(
                path,
                "it lies outside the package's git repository",
            )),
        };
        let lock_file = inside(&workspace.workspace_root.join("Cargo.lock"))?;

        let target_folder = (arguments.target_folder.clone()).unwrap_or(workspace.target_directory);
        let unwritable = |cause| Error::file(&target_folder, format!("cannot write here: {cause}"));
        let running = claim(&target_folder).map_err(unwritable)?;
        let target_folder = dunce::canonicalize(&target_folder).map_err(unwritable)?;
        let ours = target_folder.join("benchbook");
        let own = ours.join(checkout::name_for(&repository.root.join(&lock_file)));
        fs::create_dir_all(&own).map_err(|cause| Error::file(&ours, cause))?;
        Ok(Self {
            arguments: arguments.clone(),
            manifest: inside(&manifest)?,
            repository,
            lock_file,
            target_folder,
            own,
            settings: OnceCell::new(),
            _running: running,
        })
    }

    /// Whether a word that may mean something else names a commit. A number such as `1024` may begin
    /// some commit's hash by chance.
    pub(crate) fn is_revision(&self, word: &str) -> bool {
        let is_chance = |hash: &str| word.len() < SHORT_HASH && hash.starts_with(word);
        self.repository
            .find(word)
            .is_some_and(|hash| !is_chance(&hash))
    }

    /// The commit that `name` stands for, if all that its build needs is at hand.
    pub(crate) fn revision(&self, name: &str) -> Result<Revision> {
        let hash = self.repository.commit(name)?;
        let name = escape::excerpt(name);
        if !self.repository.has(&hash, &self.manifest) {
            let cause =
                format!("`{name}` doesn't have this file, so there is nothing to compare with");
            return Err(Error::file(&self.manifest, cause));
        }
        Ok(Revision::Commit { name, hash })
    }

    /// The targets can be run for as long as the build is kept.
    pub(crate) fn build(&self, revision: &Revision) -> Result<Build> {
        match revision {
            Revision::WorkingTree => self.build_working_tree(),
            Revision::Commit { name, hash } => self.build_commit(name, hash),
        }
    }

    fn build_working_tree(&self) -> Result<Build> {
        say!("building the working tree");
        let cargo = Invocation {
            kept_lock_file: Some(self.repository.root.join(&self.lock_file)),
            ..build::invocation(&self.arguments)?
        };
        Build::of(cargo, self.arguments.profile(), &self.own.join("probe"))
            .map_err(|cause| Error::input(format!("the working tree doesn't build: {cause}")))
    }

    fn build_commit(&self, name: &str, hash: &str) -> Result<Build> {
        say!("building {name} ({hash:.12})");
        let (folder, lock) = self
            .free_folder()
            .map_err(|cause| Error::file(&self.own, cause))?;
        let tree = self.check_out(hash, &folder)?;
        let mut build = self.build_checkout(name, self.cargo_for(&tree, &folder)?, &folder)?;
        build.lock = Some(lock);
        Ok(build)
    }

    /// `cargo bench` for the checkout at `tree`, which builds in `folder`.
    fn cargo_for(&self, tree: &Path, folder: &Path) -> Result<Invocation> {
        let root = &self.repository.root;
        let mut cargo = build::invocation(&CargoArguments {
            manifest: Some(tree.join(&self.manifest)),
            target_folder: Some(folder.into()),
            ..self.arguments.clone()
        })?;
        if let Ok(inner) = cargo.folder.strip_prefix(root) {
            cargo.folder = tree.join(inner);
            fs::create_dir_all(&cargo.folder).map_err(|cause| Error::file(&cargo.folder, cause))?;
        }
        cargo
            .variables
            .extend(git::HOOK_VARIABLES.map(|name| (name.into(), None)));
        cargo
            .variables
            .push(("CARGO_BUILD_BUILD_DIR".into(), Some(folder.into())));
        if let Some(toolchain) = overridden_toolchain() {
            cargo
                .variables
                .push(("RUSTUP_TOOLCHAIN".into(), Some(toolchain.into())));
        }
        Ok(cargo)
    }

    fn build_checkout(&self, name: &str, cargo: Invocation, folder: &Path) -> Result<Build> {
        let root = &self.repository.root;
        let build = Build::of(cargo, self.arguments.profile(), &folder.join("probe"))
            .map_err(|cause| Error::input(format!("`{name}` doesn't build: {cause}")))?;

        let is_borrowed =
            |path: &&PathBuf| dunce::canonicalize(path).is_ok_and(|path| path.starts_with(root));
        if let Some(manifest) = build.local_manifests.iter().find(is_borrowed) {
            let cause = format!(
                "`{name}` would be built from the working tree's copy of this package; \
                 name it by a relative path in the dependency or `[patch]`"
            );
            return Err(Error::file(manifest, cause));
        }
        Ok(build)
    }

    /// The commits of a range such as `v1.0..main`, from the oldest on.
    pub(crate) fn commits(&self, range: &str) -> Result<Vec<Commit>> {
        range::commits(&self.repository, range)
    }

    pub(crate) fn hash(&self, revision: &str) -> Result<String> {
        self.repository.commit(revision)
    }

    /// A commit's bench targets, which are built unless an earlier run kept them. `benches_from` is the
    /// hash of a commit whose benchmarks it gets.
    pub(crate) fn archived(&self, commit: &Commit, benches_from: Option<&str>) -> Result<Archived> {
        let folder = self.archive_folder(commit, benches_from);
        let kept = archive::read(&folder);
        if kept.is_none() {
            // Its checkout goes too. Cargo could take older files for those that it built last.
            let _ = fs::remove_dir_all(&folder);
        }
        let tree = self.check_out(&commit.hash, &folder)?;
        if let Some(lender) = benches_from {
            lent_benches::lend(&self.repository, lender, &tree)?;
        }
        if let Some(kept) = kept {
            let name = escape::terminal(&commit.name);
            return Ok(kept.map_err(|_| format!("`{name}` didn't build in an earlier run")));
        }
        let (shared, unwritable) = (self.own.join("shared"), |cause| Error::file(&folder, cause));
        let mut cargo = self.cargo_for(&tree, &shared)?;
        cargo
            .variables
            .push(("CARGO_TERM_QUIET".into(), Some("true".into())));
        let mut fetch = cargo.cargo();
        fetch
            .args(["fetch", "--manifest-path"])
            .arg(tree.join(&self.manifest));
        let archived = match self.build_checkout(&escape::terminal(&commit.name), cargo, &shared) {
            Ok(build) => {
                let workspace = tree.join(&self.lock_file).with_file_name("");
                Ok(archive::keep(&build, &shared, &workspace, &folder).map_err(unwritable)?)
            }
            // It may build when its dependencies can be had, so that failure isn't kept.
            Err(error) if output(&mut fetch).is_err() => return Ok(Err(error.to_string())),
            Err(error) => Err(error.to_string()),
        };
        archive::write(&folder, &archived).map_err(unwritable)?;
        Ok(archived)
    }

    pub(crate) fn is_archived(&self, commit: &Commit, benches_from: Option<&str>) -> bool {
        archive::has(&self.archive_folder(commit, benches_from))
    }

    pub(crate) fn trim_archive(&self) {
        archive::trim(&self.own.join("archive"));
    }

    fn archive_folder(&self, commit: &Commit, benches_from: Option<&str>) -> PathBuf {
        let settings = self.settings.get_or_init(|| {
            let compiler = output(Command::new("rustc").arg("--version")).map(|output| output.data);
            // Revisions without a lock file of their own get the working tree's.
            let lent = !self.repository.has("HEAD", &self.lock_file);
            let lock = fs::read(self.repository.root.join(&self.lock_file))
                .ok()
                .filter(|_| lent);
            archive::key((compiler, lock, &self.arguments.options, &self.manifest))
        });
        let key = archive::key((settings, &commit.hash, benches_from));
        self.own.join("archive").join(key)
    }

    /// The first folder that no build in use lies in, with its lock.
    fn free_folder(&self) -> io::Result<(PathBuf, File)> {
        let mut number = 0;
        loop {
            let folder = self.own.join(number.to_string());
            fs::create_dir_all(&folder)?;
            let lock = File::create(folder.join("in-use"))?;
            match lock.try_lock() {
                Ok(()) => return Ok((folder, lock)),
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(cause)) => return Err(cause),
            }
        }
    }

    /// Returns the root of the checkout.
    fn check_out(&self, hash: &str, build_folder: &Path) -> Result<PathBuf> {
        let root = &self.repository.root;
        let failed = |cause| Error::input(format!("cannot check out {hash:.12}: {cause}"));
        let tree = checkout::prepare(root, build_folder).map_err(failed)?;
        self.repository.check_out(hash, &tree)?;
        let lock_file = root.join(&self.lock_file);
        // Some CI systems keep these in the repository's folder.
        let homes = ["CARGO_HOME", "RUSTUP_HOME"]
            .into_iter()
            .filter_map(env::var_os);
        let own = [self.target_folder.clone(), lock_file.clone()];
        let skipped = Vec::from_iter(homes.map(PathBuf::from).chain(own));
        ignored::give(self.repository.ignored(hash)?, root, &tree, &skipped).map_err(failed)?;

        // With a lock file of its own making, it would get other versions of its dependencies.
        if !self.repository.has(hash, &self.lock_file) {
            let copy = tree.join(&self.lock_file);
            let _ = fs::remove_file(&copy);
            let _ = fs::copy(lock_file, copy);
        }
        Ok(tree)
    }
}

/// What `rustup override` set for the current folder. It is tied to that path, which no checkout has.
fn overridden_toolchain() -> Option<String> {
    let shown = output(Command::new("rustup").args(["show", "active-toolchain"]))
        .ok()?
        .data;
    let name = shown.split_whitespace().next()?;
    shown.contains("directory override").then(|| name.into())
}

/// The Cargo.toml that `cargo bench` would start from.
fn manifest(arguments: &CargoArguments) -> Result<PathBuf> {
    let here = env::current_dir().map_err(|cause| Error::file(Path::new("."), cause))?;
    let mut above = here.ancestors().map(|folder| folder.join("Cargo.toml"));
    let manifest = (arguments.manifest.clone()).or_else(|| above.find(|file| file.is_file()));
    let manifest = manifest.ok_or_else(|| {
        Error::input("there is no Cargo.toml here or above; run this in the crate to measure")
    })?;
    dunce::canonicalize(&manifest).map_err(|cause| Error::file(&manifest, cause))
}

/// Makes our folder in the target folder, and waits until no other run is using it.
fn claim(target_folder: &Path) -> io::Result<File> {
    let ours = target_folder.join("benchbook");
    // Git sees nothing new, even of a target folder that the project doesn't ignore.
    let hidden = if target_folder.exists() {
        &ours
    } else {
        target_folder
    };
    fs::create_dir_all(&ours)?;
    fs::write(hidden.join(".gitignore"), "*\n")?;
    let lock = File::create(ours.join("running"))?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        say!("another benchbook is building revisions here; waiting for it to finish");
        lock.lock()?;
    }
    Ok(lock)
}
