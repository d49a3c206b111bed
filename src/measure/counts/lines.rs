//! The source lines of instructions, from a program's debug information.

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian, SectionId};
use object::{Object, ObjectSection};

type Section<'a> = EndianSlice<'a, LittleEndian>;

/// For each address in an ELF file, a file's name and a line, as in `lanes.rs:76`, where it says.
pub(super) fn at(binary: &[u8], addresses: &[u64]) -> Vec<Option<String>> {
    let context = context(binary);
    let lines = addresses
        .iter()
        .map(|&address| line(context.as_ref()?, address));
    lines.collect()
}

fn context(binary: &[u8]) -> Option<Context<Section<'_>>> {
    let file = object::File::parse(binary).ok()?;
    let section = |id: SectionId| {
        let data = file
            .section_by_name(id.name())
            .map(|section| section.data());
        data.transpose()
            .map(|data| EndianSlice::new(data.unwrap_or_default(), LittleEndian))
    };
    Context::from_dwarf(Dwarf::load(section).ok()?).ok()
}

/// The innermost line of the user's own code that an instruction was inlined into, or failing that,
/// its very own line.
fn line(context: &Context<Section>, address: u64) -> Option<String> {
    let mut frames = context.find_frames(address).skip_all_loads().ok()?;
    let mut places = Vec::new();
    while let Some(frame) = frames.next().ok()? {
        places.extend(frame.location.and_then(|place| place.file.zip(place.line)));
    }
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
    let folder = path.rsplit_once("/src/")?.0.rsplit('/').next()?;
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
