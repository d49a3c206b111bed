//! All that differs by operating system is in `src/os`.

use std::fs;
use std::path::{Path, PathBuf};

/// A solver may have huge pages or threads as its subject, and a test may need one system.
const EXEMPT: [&str; 4] = ["os", "puzzles", "tests", "tests.rs"];

/// The lines of the product that are `suspect`, with their places.
fn lines_outside_os(suspect: impl Fn(&str) -> bool) -> Vec<String> {
    let mut unread = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    let (mut files, mut found) = (Vec::<PathBuf>::new(), Vec::new());
    while let Some(path) = unread.pop() {
        match fs::read_dir(&path) {
            _ if EXEMPT.iter().any(|name| path.ends_with(name)) => {}
            Ok(entries) => unread.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) if path.extension().is_some_and(|end| end == "rs") => files.push(path),
            Err(_) => {}
        }
    }
    assert!(files.len() > 100);
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        for (line, number) in lines.zip(1..) {
            if !line.trim_start().starts_with("//") && suspect(line) {
                found.push(format!("{}:{number}: {}", file.display(), line.trim()));
            }
        }
    }
    found
}

#[test]
fn no_other_module_asks_which_system_it_is_on() {
    let found = lines_outside_os(|line| {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_condition = line.contains("cfg") && words.any(|w| w == "unix" || w == "windows");
        let marks = [
            "target_os",
            "target_env",
            "target_family",
            "std::os::",
            "libc::",
        ];
        is_condition || marks.iter().any(|mark| line.contains(mark))
    });
    assert!(found.is_empty(), "move these to src/os: {found:#?}");
}

/// On Windows the standard library's begin with `\\?\`, which git and cargo refuse.
#[test]
fn canonical_paths_come_from_dunce() {
    let found = lines_outside_os(|line| {
        line.replace("dunce::canonicalize", "")
            .contains("canonicalize")
    });
    assert!(found.is_empty(), "call `dunce::canonicalize`: {found:#?}");
}
