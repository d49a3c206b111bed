//! Builds the two sides. All that is ours lies in `benchbook/` in cargo's target folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde::Deserialize;

use super::checkout::Repository;
use super::{Sides, layout};
use crate::error::{Error, Result};
use crate::harness::arguments::CargoArguments;
use crate::harness::cargo;
use crate::harness::target::BenchTarget;
use crate::text::{escape, say};

/// What cargo takes from the folder that it runs in, which is the working tree for both sides.
const SHARED_SETTINGS: [&str; 4] = [
    "rust-toolchain.toml",
    "rust-toolchain",
    ".cargo/config.toml",
    ".cargo/config",
];

pub(super) struct Builds {
    /// The start of the old side's commit.
    pub commit: String,
    pub targets: Sides<Vec<BenchTarget>>,
    /// A folder for the benchmarks' output.
    pub scratch: PathBuf,
    pub warnings: Vec<String>,
    _lock: File,
}

/// What `cargo metadata` says of the working tree.
#[derive(Deserialize)]
struct Workspace {
    workspace_root: PathBuf,
    target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    path: Option<PathBuf>,
}

impl Builds {
    pub(super) fn make(revision: &str, arguments: &CargoArguments) -> Result<Self> {
        let manifest = manifest(arguments)?;
        let repository = Repository::around(manifest.parent().unwrap_or(&manifest))?;
        let commit = repository.commit(revision)?;
        let workspace = Workspace::of(&manifest)?;
        let inside = |path: &Path| match path.strip_prefix(&repository.root) {
            Ok(inner) => Ok(inner.to_owned()),
            Err(_) => Err(Error::file(
                path,
                "it lies outside the package's git repository",
            )),
        };
        let (manifest, lock_file) = (
            inside(&manifest)?,
            workspace.workspace_root.join("Cargo.lock"),
        );
        let shown = escape::excerpt(revision);
        if !repository.has(&commit, &manifest) {
            let cause =
                format!("`{shown}` doesn't have this file, so there is nothing to compare with");
            return Err(Error::file(&manifest, cause));
        }

        let target_folder = arguments
            .target_folder
            .as_ref()
            .unwrap_or(&workspace.target_directory);
        let own = target_folder.join("benchbook");
        let unwritable = |cause| Error::file(&own, format!("cannot write here: {cause}"));
        let own = std::path::absolute(&own).map_err(unwritable)?;
        let lock = claim(&own).map_err(unwritable)?;
        let wrapper = layout::wrapper(&own).map_err(unwritable)?;
        let cargo = || {
            let mut cargo = Command::new("cargo");
            cargo.envs(wrapper.iter().map(|path| ("RUSTC_WORKSPACE_WRAPPER", path)));
            cargo
        };
        // Cargo's search for a workspace ends at `target/package`, and so never reaches the new side's.
        let old_target = own.join("target");
        let tree = old_target
            .join("package")
            .join(repository.root.file_name().unwrap_or("old".as_ref()));
        repository.check_out(&commit, &tree, &own.join("index"))?;
        workspace.link_siblings(&repository.root, &tree);

        say!("building the working tree");
        let kept = KeptFile::new(&lock_file, &own.join("kept-lock")).map_err(unwritable)?;
        let new = cargo::build(cargo(), arguments)
            .map_err(|cause| Error::input(format!("the working tree doesn't build: {cause}")))?;
        let inner_lock = inside(&lock_file)?;
        if !repository.has(&commit, &inner_lock) {
            // Or the two sides would have different versions of their dependencies.
            let _ = fs::copy(&lock_file, tree.join(inner_lock));
        }
        drop(kept);

        say!("building {shown} ({commit:.12})");
        let old_arguments = CargoArguments {
            manifest: Some(tree.join(&manifest)),
            target_folder: Some(old_target.clone()),
            ..arguments.clone()
        };
        let mut old_cargo = cargo();
        old_cargo.env("CARGO_BUILD_BUILD_DIR", &old_target);
        let old = cargo::build(old_cargo, &old_arguments)
            .map_err(|cause| Error::input(format!("`{shown}` doesn't build: {cause}")))?;
        Ok(Self {
            commit: format!("{commit:.12}"),
            targets: Sides { old, new },
            scratch: own.join("scratch"),
            warnings: changed_settings(&repository.root, &tree, &manifest),
            _lock: lock,
        })
    }
}

/// The Cargo.toml that `cargo bench` would start from.
fn manifest(arguments: &CargoArguments) -> Result<PathBuf> {
    let here = std::env::current_dir().map_err(|cause| Error::file(Path::new("."), cause))?;
    let mut above = here.ancestors().map(|folder| folder.join("Cargo.toml"));
    let manifest = (arguments
        .manifest
        .clone()
        .or_else(|| above.find(|file| file.is_file())))
    .ok_or_else(|| {
        Error::input("there is no Cargo.toml here or above; run versus in the crate to measure")
    })?;
    manifest
        .canonicalize()
        .map_err(|cause| Error::file(&manifest, cause))
}

/// Makes our folder ready, once no other run is using it.
fn claim(own: &Path) -> io::Result<File> {
    // Git sees nothing new, even of a target folder that the project doesn't ignore.
    let new_target = own.parent().filter(|target| !target.exists());
    fs::create_dir_all(own)?;
    fs::write(new_target.unwrap_or(own).join(".gitignore"), "*\n")?;
    let lock = File::create(own.join("running"))?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        say!("another benchbook versus is running here; waiting for it to finish");
        lock.lock()?;
    }
    let _ = fs::remove_dir_all(own.join("scratch"));
    fs::create_dir_all(own.join("scratch"))?;
    Ok(lock)
}

fn changed_settings(root: &Path, tree: &Path, manifest: &Path) -> Vec<String> {
    (manifest.ancestors().skip(1))
        .flat_map(|folder| SHARED_SETTINGS.map(|name| folder.join(name)))
        .filter(|file| fs::read(root.join(file)).ok() != fs::read(tree.join(file)).ok())
        .map(|file| {
            let file = file.display();
            format!("{file} has changed, but both sides were built with the new one, so its effect is not measured")
        })
        .collect()
}

impl Workspace {
    fn of(manifest: &Path) -> Result<Self> {
        let mut cargo = Command::new("cargo");
        cargo.args([
            "metadata",
            "--format-version=1",
            "--no-deps",
            "--manifest-path",
        ]);
        serde_json::from_str(&cargo::output(cargo.arg(manifest))?).map_err(|cause| {
            Error::file(manifest, format!("cannot read cargo's metadata: {cause}"))
        })
    }

    /// Lets the old side find a dependency such as `../other` beside the repository.
    fn link_siblings(&self, root: &Path, tree: &Path) {
        let dependencies = self
            .packages
            .iter()
            .flat_map(|package| &package.dependencies);
        for path in dependencies.filter_map(|dependency| dependency.path.as_deref()) {
            let sibling = path
                .ancestors()
                .find(|above| above.parent() == root.parent());
            #[cfg(unix)]
            if let Some(sibling) = sibling.filter(|&sibling| sibling != root) {
                let link = tree.with_file_name(sibling.file_name().unwrap_or_default());
                // It is there from the second run on.
                let _ = std::os::unix::fs::symlink(sibling, link);
            }
        }
    }
}

/// A file that is put back as it was, or removed if it wasn't there, when this is dropped or this
/// process dies. A shell does that once our end of its pipe closes.
struct KeptFile(Option<Child>);

impl KeptFile {
    fn new(path: &Path, copy: &Path) -> io::Result<Self> {
        let restore = if path.exists() {
            fs::write(copy, fs::read(path)?)?;
            r#"cmp -s "$2" "$1" || cat "$2" > "$1""#
        } else {
            r#"rm -f "$1""#
        };
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("trap '' HUP INT TERM; read line; {restore}"),
            "sh",
        ]);
        shell
            .args([path, copy])
            .stdin(Stdio::piped())
            .stdout(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        // Without a shell, the file is left as any cargo command leaves it.
        Ok(Self(shell.spawn().ok()))
    }
}

impl Drop for KeptFile {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0 {
            let _ = shell.wait();
        }
    }
}
