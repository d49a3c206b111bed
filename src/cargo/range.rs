//! The commits of a range, along first parents.

use super::git::Repository;
use crate::error::{Error, Result};
use crate::text::escape;

#[derive(Clone, Debug)]
pub(crate) struct Commit {
    pub hash: String,
    /// Its tag, or else its short hash.
    pub name: String,
    pub is_tagged: bool,
    pub subject: String,
}

/// From the oldest on. `A..B` begins with `A`, so that a step at the next commit shows.
pub(super) fn commits(repository: &Repository, range: &str) -> Result<Vec<Commit>> {
    let shown = escape::excerpt(range);
    if range.contains("...") {
        return Err(Error::input(format!(
            "`{shown}` has three dots; write a range as OLD..NEW"
        )));
    }
    let find = |name: &str| repository.commit(if name.is_empty() { "HEAD" } else { name });
    let (start, end) = match range.split_once("..") {
        Some((start, end)) => (Some(find(start)?), find(end)?),
        None => (None, find(range)?),
    };
    let mut commits = log(
        repository,
        &[&start
            .as_ref()
            .map_or(end.clone(), |start| format!("{start}..{end}"))],
    )?;
    let parent = (commits.first()).and_then(|oldest| repository.find(&format!("{}^", oldest.hash)));
    if let Some(parent) = &parent {
        commits.splice(..0, log(repository, &["--max-count=1", parent])?);
    } else if !commits.is_empty() && repository.is_shallow() {
        return Err(Error::input(format!(
            "this is a shallow clone, which lacks the start of `{shown}`; run `git fetch --unshallow`, \
             or give actions/checkout `fetch-depth: 0`"
        )));
    }
    if commits.len() < 2 {
        return Err(Error::input(format!(
            "`{shown}` has no two commits to compare; write the older revision first, as in v1.0..main"
        )));
    }
    Ok(commits)
}

fn log(repository: &Repository, which: &[&str]) -> Result<Vec<Commit>> {
    let options = [
        "log",
        "--first-parent",
        "--reverse",
        "--no-show-signature",
        "--decorate=short",
        "--decorate-refs=refs/tags/",
        "--format=%H%x00%h%x00%D%x00%s",
    ];
    let listed = repository.ask(&[&options[..], which, &["--"]].concat())?;
    let commit = |line: &str| {
        let [hash, short, references, subject] =
            Vec::from_iter(line.splitn(4, '\0')).try_into().ok()?;
        let tag = references
            .split(", ")
            .find_map(|name| name.strip_prefix("tag: "));
        Some(Commit {
            hash: hash.into(),
            name: tag.unwrap_or(short).into(),
            is_tagged: tag.is_some(),
            subject: subject.into(),
        })
    };
    Ok(listed.lines().filter_map(commit).collect())
}
