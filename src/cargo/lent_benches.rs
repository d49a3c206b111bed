//! Puts one revision's benchmarks into the checkout of another.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use super::git::Repository;
use crate::error::{Error, Result};

/// Each package in `tree` gets the `benches` folder, bench targets and dev-dependencies that it has in `commit`.
pub(super) fn lend(repository: &Repository, commit: &str, tree: &Path) -> Result<()> {
    let listed = repository.ask(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit])?;
    let files = Vec::from_iter(listed.split_terminator('\0').map(Path::new));
    for manifest in files.iter().filter(|file| file.ends_with("Cargo.toml")) {
        let (benches, own_manifest) = (manifest.with_file_name("benches"), tree.join(manifest));
        let Ok(own) = fs::read_to_string(&own_manifest) else {
            continue;
        };
        if !files.iter().any(|file| file.starts_with(&benches)) {
            continue;
        }
        let _ = fs::remove_dir_all(tree.join(&benches));
        repository.copy_folder(commit, &benches, tree)?;
        let theirs = repository.ask(&["show", &format!("{commit}:{}", manifest.display())])?;
        let merged =
            merged(&own, &theirs).map_err(|cause| Error::file(manifest, cause.message()))?;
        fs::write(&own_manifest, merged).map_err(|cause| Error::file(&own_manifest, cause))?;
    }
    Ok(())
}

fn merged(own: &str, theirs: &str) -> std::result::Result<String, toml::de::Error> {
    let (mut own, mut theirs): (Table, Table) = (own.parse()?, theirs.parse()?);
    own.remove("bench");
    own.extend(theirs.remove_entry("bench"));
    let needed = own.entry("dev-dependencies").or_insert(Table::new().into());
    if let (Value::Table(own), Some(Value::Table(theirs))) =
        (needed, theirs.remove("dev-dependencies"))
    {
        own.extend(theirs);
    }
    Ok(own.to_string())
}
