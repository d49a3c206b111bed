//! Puts a site in the book's build folder, where nothing is replaced or deleted that no build made.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files;
use super::site::Site;
use crate::error::{Error, Result};
use crate::results::store::{DRAFT, write_atomically};
use crate::text::escape;

/// Lists what was built, as JSON, for the next build to know its own files by.
const RECORD: &str = ".benchbook-files";
/// How the `.nojekyll` file ends in a site that mdBook built.
const MDBOOK_MARK: &str = "doesn't process mdBook's output.";
const MDBOOK_PAGE_MARKS: [&str; 2] = [
    "<!-- Book generated using mdBook -->",
    "<title>Redirecting...</title>",
];
/// File managers leave these wherever they look. They are neither refused nor deleted.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];
const WAY_OUT: &str = "give `build-dir` in book.toml a folder of its own";

pub(super) struct BuildFolder {
    /// As book.toml gives it.
    named: PathBuf,
    pub real: PathBuf,
}

impl BuildFolder {
    /// Refuses a folder that would hold one of the `sources`, lies among the `results`, or has
    /// contents but no sign of an earlier build.
    pub(super) fn claim(named: PathBuf, sources: &[&Path], results: &Path) -> Result<Self> {
        let folder = Self {
            real: files::resolved(&named),
            named,
        };
        let results = files::resolved(results);
        let holds = |path: &Path| files::resolved(path).starts_with(&folder.real);
        if sources.iter().any(|source| holds(source)) {
            return Err(folder.refusal("holds the book's own sources"));
        }
        if holds(&results) || folder.real.starts_with(&results) {
            return Err(folder.refusal("holds results, or lies among them"));
        }
        if folder.real.symlink_metadata().is_ok() && !folder.real.is_dir() {
            return Err(folder.refusal("is a file, or a link to no folder"));
        }
        if !folder.is_by_mdbook() || folder.record().is_some() {
            folder.vet(&Site::default())?;
        }
        Ok(folder)
    }

    /// Refuses a folder that holds anything but an earlier build's files, and returns those.
    pub(super) fn vet(&self, site: &Site) -> Result<Vec<PathBuf>> {
        if !self.real.exists() {
            return Ok(Vec::new());
        }
        let mut found = files::under(&self.real, |_| true)
            .map_err(|cause| self.refusal(&format!("can't be read ({cause})")))?;
        found.retain(|file| !LITTER.iter().any(|litter| file.ends_with(litter)));
        let (record, is_by_mdbook) = (self.record(), self.is_by_mdbook());
        let built_now: BTreeSet<PathBuf> = site.paths().map(without_hash).collect();
        let was_built = |file: &Path| match &record {
            _ if file == Path::new(RECORD) || file.to_string_lossy().starts_with(DRAFT) => true,
            Some(record) => record.contains(&*file.to_string_lossy()),
            // Stock mdBook keeps no record, so its files are known by their names or their text.
            None => is_by_mdbook && (built_now.contains(&without_hash(file)) || self.is_page(file)),
        };
        let is_ours = |file: &Path| was_built(file) && !self.real.join(file).is_symlink();
        match found.iter().find(|file| !is_ours(file)) {
            None => Ok(found),
            Some(file) => Err(Error::file(
                &self.named,
                format!(
                    "this build folder holds `{}`, which benchbook didn't build; move that away, or {WAY_OUT}",
                    escape::excerpt(&file.to_string_lossy())
                ),
            )),
        }
    }

    /// Makes the folder hold the site. Files that stay the same aren't touched.
    pub(super) fn fill(&self, site: &Site) -> Result<()> {
        let earlier = self.vet(site)?;
        // Recorded first, so that a build that is killed leaves no file unaccounted for.
        self.write_record(site.paths().chain(earlier.iter().map(PathBuf::as_path)))?;
        for file in &earlier {
            if site.file(file).is_none() && file != Path::new(RECORD) {
                let path = self.real.join(file);
                fs::remove_file(&path).map_err(|cause| Error::file(&path, cause))?;
                let above = path.ancestors().skip(1);
                let _ =
                    (above.take_while(|above| *above != self.real)).try_for_each(fs::remove_dir);
            }
        }
        for (file, contents) in site.files() {
            let path = self.real.join(file);
            write_if_changed(&path, contents)
                .map_err(|cause| Error::file(&path, format!("cannot write it: {cause}")))?;
        }
        self.write_record(site.paths())
    }

    /// A file's path as the user knows it.
    pub(super) fn path_of(&self, file: &Path) -> PathBuf {
        self.named.join(file)
    }

    fn record(&self) -> Option<BTreeSet<String>> {
        serde_json::from_slice(&fs::read(self.real.join(RECORD)).ok()?).ok()
    }

    fn write_record<'a>(&self, files: impl Iterator<Item = &'a Path>) -> Result<()> {
        let path = self.real.join(RECORD);
        let files: BTreeSet<_> = files.map(Path::to_string_lossy).collect();
        let record = serde_json::to_vec(&files).map_err(|cause| Error::file(&path, cause))?;
        write_atomically(&path, &record)
    }

    fn is_by_mdbook(&self) -> bool {
        [".nojekyll", "html/.nojekyll"].iter().any(|mark| {
            fs::read_to_string(self.real.join(mark))
                .is_ok_and(|text| text.trim_end().ends_with(MDBOOK_MARK))
        })
    }

    fn is_page(&self, file: &Path) -> bool {
        file.extension()
            .is_some_and(|extension| extension == "html")
            && fs::read_to_string(self.real.join(file))
                .is_ok_and(|text| MDBOOK_PAGE_MARKS.iter().any(|mark| text.contains(mark)))
    }

    fn refusal(&self, why: &str) -> Error {
        Error::file(&self.named, format!("this build folder {why}; {WAY_OUT}"))
    }
}

/// `toc.js` for `toc-1a2b3c4d.js`, since mdBook names a file by its contents.
fn without_hash(file: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extensions) = name.split_once('.').unwrap_or((&name, ""));
    match stem.rsplit_once('-') {
        Some((stem, hash)) if hash.len() == 8 && hash.chars().all(|c| c.is_ascii_hexdigit()) => {
            file.with_file_name(format!("{stem}.{extensions}"))
        }
        _ => file.into(),
    }
}

fn write_if_changed(path: &Path, contents: &[u8]) -> io::Result<()> {
    match fs::read(path) {
        Ok(old) if old == contents => return Ok(()),
        // A new file, so that a hard link to the old one keeps its contents.
        Ok(_) => fs::remove_file(path)?,
        Err(_) => fs::create_dir_all(path.parent().unwrap_or(path))?,
    }
    fs::write(path, contents)
}
