//! Moves results from one notebook to another.

use std::path::Path;

use super::repository::Repository;
use crate::results::model::Suite;

/// Makes a suite's paths start at the root `to` instead of `from`. Returns the paths that a
/// notebook there may not name, which are dropped with their listings and watches.
pub(crate) fn rebase(suite: &mut Suite, from: &Path, to: &Path) -> Vec<String> {
    let (from, to) = (Repository::around(from), Repository::around(to));
    if from.root() == to.root() {
        return Vec::new();
    }
    let mut dropped = Vec::new();
    let mut moves = |path: &mut String| {
        let moved = from
            .locate(path)
            .ok()
            .and_then(|file| to.stored_path(&file));
        match moved {
            Some(moved) => *path = moved,
            None => {
                dropped.push(path.clone());
                return false;
            }
        }
        true
    };
    for group in &mut suite.groups {
        for implementation in &mut group.implementations {
            (implementation.set_up).take_if(|set_up| !moves(&mut set_up.source));
            let helpers = implementation.helpers.len();
            implementation.helpers.retain_mut(&mut moves);
            if implementation
                .source
                .take_if(|source| !moves(source))
                .is_some()
            {
                implementation.item = None;
                implementation.helpers.clear();
            }
            // A digest of whole files can't be judged on some of them.
            if implementation.source.is_none() || implementation.helpers.len() < helpers {
                for run in &mut suite.runs {
                    run.digests.remove(&implementation.name);
                }
            }
        }
    }
    for run in &mut suite.runs {
        for watch in &mut run.watches {
            watch.files.retain_mut(|file| moves(&mut file.path));
        }
        for build in &mut run.builds {
            build.manifests.retain_mut(&mut moves);
        }
        run.watches.retain(|watch| !watch.files.is_empty());
    }
    dropped.sort();
    dropped.dedup();
    dropped
}
