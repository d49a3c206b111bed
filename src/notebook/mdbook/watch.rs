//! Tells when a file that a book was built from has changed.
//!
//! It looks at the files' times, which works on every system and in shared folders, and copes with
//! editors that save by renaming and with files that don't exist yet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use super::files;

const PAUSE: Duration = Duration::from_millis(100);
/// How far a file's time may lag behind the clock.
const CLOCK_LAG: Duration = Duration::from_millis(20);

/// Files and whole folders.
#[derive(Default)]
pub(crate) struct Watched {
    paths: BTreeSet<PathBuf>,
    left_out: BTreeSet<PathBuf>,
}

/// Each file's time and length.
type Stamps = BTreeMap<PathBuf, (SystemTime, u64)>;

impl Watched {
    pub(crate) fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.paths.extend(paths);
    }

    /// Ignores a folder that the build itself writes to.
    pub(super) fn leave_out(&mut self, folder: &Path) {
        self.left_out.insert(folder.into());
    }

    /// Returns once some file differs from what a build that began at `started` has read.
    pub(crate) fn wait_for_change(&self, started: SystemTime) {
        let mut known = self.stamps();
        let during_build = started - CLOCK_LAG..=SystemTime::now();
        known.retain(|_, (time, _)| !during_build.contains(time));
        let mut pause = PAUSE;
        loop {
            sleep(pause);
            let looking = Instant::now();
            if self.stamps() != known {
                // Lets the editor finish its save.
                return sleep(2 * CLOCK_LAG);
            }
            pause = PAUSE.max(looking.elapsed() * 10);
        }
    }

    fn stamps(&self) -> Stamps {
        let enter = |folder: &Path| {
            files::is_authored(folder) && !self.left_out.contains(&files::resolved(folder))
        };
        let mut all = Vec::new();
        for path in &self.paths {
            match files::under(path, enter) {
                Ok(inner) => {
                    let visible = inner.iter().filter(|file| !files::is_hidden(file));
                    all.extend(visible.map(|file| path.join(file)));
                }
                Err(_) => all.push(path.clone()),
            }
        }
        let stamp = |path: PathBuf| {
            let metadata = path.metadata().ok().filter(|found| found.is_file())?;
            Some((path, (metadata.modified().ok()?, metadata.len())))
        };
        all.into_iter().filter_map(stamp).collect()
    }
}
