//! The source lines of instructions, from a program's debug information.

use std::process::Command;

use super::binutils;
use crate::error::Result;

/// For each address in an ELF file, a file's name and a line, as in `lanes.rs:76`, where it says.
pub(super) fn at(binary: &str, addresses: &[u64]) -> Result<Vec<Option<String>>> {
    let mut addr2line = Command::new("addr2line");
    addr2line.args(["--addresses", "--inlines", "-e", binary]);
    addr2line.args(addresses.iter().map(|address| format!("{address:#x}")));
    Ok(parse(&binutils::output(&mut addr2line)?))
}

/// Reads each address, with the places that it was inlined into from the inside out.
pub(super) fn parse(listing: &str) -> Vec<Option<String>> {
    let place = |text| -> Option<(&str, u32)> {
        let (path, line) = str::rsplit_once(text, ':')?;
        let line = line.split(' ').next()?.parse().ok()?;
        (line > 0 && path != "??").then_some((path, line))
    };
    let lines: Vec<&str> = listing.lines().collect();
    let answers = lines.split(|line| line.starts_with("0x")).skip(1);
    let places = answers.map(|answer| Vec::from_iter(answer.iter().copied().filter_map(place)));
    places.map(|places| line(&places)).collect()
}

/// The innermost line of the user's own code that an instruction was inlined into, or failing that,
/// its very own line.
fn line(places: &[(&str, u32)]) -> Option<String> {
    let is_library = |path: &str| {
        [
            "/rustc/",
            "/rust/deps/",
            "/rustlib/",
            "/registry/src/",
            "/git/checkouts/",
        ]
        .iter()
        .any(|folder| path.contains(folder))
    };
    if let Some((path, line)) = places.iter().find(|(path, _)| !is_library(path)) {
        return Some(format!("{}:{line}", path.rsplit('/').next()?));
    }
    // A library's file goes with its crate, lest `map.rs` be taken for the user's.
    let (path, line) = places.first()?;
    let package = path.rsplit_once('/')?.0;
    let mut folders = package.rsplit('/');
    // A crate's files needn't lie in its `src`, and the registry has a folder of that name too.
    let folder = match package.split_once("/registry/src/") {
        Some((_, in_registry)) => in_registry.split('/').nth(1)?,
        None => folders
            .find(|&folder| folder == "src")
            .and(folders.next())?,
    };
    let is_version = |word: &&str| word.starts_with(|first: char| first.is_ascii_digit());
    let words: Vec<&str> = folder
        .split('-')
        .take_while(|word| !is_version(word))
        .collect();
    Some(format!(
        "{}/{}:{line}",
        words.join("-"),
        path.rsplit('/').next()?
    ))
}
