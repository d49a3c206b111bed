//! Several files as rivals: one for each implementation, version or machine.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::open::open_one;
use super::rows::{self, Row};
use crate::error::{Error, Result};
use crate::results::disk::stem;
use crate::results::metric::Metric;
use crate::results::model::{Group, Run, Suite};
use crate::text::escape::excerpt;

/// The results at one path or more, each read on its own.
pub(crate) struct Files {
    paths: Vec<PathBuf>,
    pub suites: Vec<Suite>,
}

impl Files {
    pub(crate) fn open(paths: &[PathBuf]) -> Result<Self> {
        Ok(Self {
            paths: paths.into(),
            suites: paths
                .iter()
                .map(|path| open_one(path))
                .collect::<Result<_>>()?,
        })
    }

    /// Results that are already in memory.
    pub(crate) fn of(suite: Suite) -> Self {
        Self {
            paths: Vec::new(),
            suites: vec![suite],
        }
    }

    /// The only suite's name, or that of the folder which holds them all.
    pub(crate) fn name(&self) -> String {
        match &self.suites[..] {
            [only] => only.name.clone(),
            _ => common_folder(&self.paths),
        }
    }

    /// The only suite, or all of them as rivals.
    pub(crate) fn into_suite(mut self, name: String) -> Result<Suite> {
        let suite = match self.suites.len() {
            1 => self.suites.remove(0),
            _ => as_rivals(&self.paths, self.suites)?,
        };
        Ok(Suite { name, ..suite })
    }
}

/// Each file keeps its own runs, so none is paired with another.
fn as_rivals(paths: &[PathBuf], suites: Vec<Suite>) -> Result<Suite> {
    let names = names(paths, &suites)?;
    let placement = Placement::of(&suites);
    let mut joined = Suite {
        patterns: suites[0].patterns.clone(),
        ..Suite::default()
    };
    let mut metrics: Vec<Metric> = Vec::new();
    for metric in (suites.iter().flat_map(|suite| &suite.groups)).flat_map(|group| &group.metrics) {
        match metrics.iter().find(|known| known.name == metric.name) {
            None => metrics.push(metric.clone()),
            Some(known) if known.unit == metric.unit => {}
            Some(_) => {
                return Err(Error::input(format!(
                    "these files give the metric `{}` in different units, so they can't be rivals",
                    excerpt(&metric.name)
                )));
            }
        }
    }
    let mut all = Vec::new();
    for (suite, name) in suites.into_iter().zip(names) {
        for mut row in rows::of(&suite.groups, joined.runs.len()) {
            placement.place(&mut row, &name);
            row.measurement.id = format!("{name}/{}", row.measurement.id);
            row.measurement.alias = None;
            row.unrelated = false;
            all.push(row);
        }
        // Digests and watches go by the names of implementations, which are now the files'.
        joined.runs.extend(suite.runs.into_iter().map(|run| Run {
            digests: Default::default(),
            watches: Vec::new(),
            ..run
        }));
    }
    joined.groups = rows::assemble(all);
    for group in &mut joined.groups {
        group.adopt_metrics(&metrics);
    }
    if !joined.groups.iter().any(Group::has_rivals) {
        let first_id = |run: usize| {
            joined
                .measurements()
                .find(|m| m.run == run)
                .map(|m| excerpt(&m.id))
        };
        let ids: Vec<_> = (0..joined.runs.len())
            .filter_map(first_id)
            .take(3)
            .collect();
        return Err(Error::input(format!(
            "these files have no benchmark in common, so they can't be rivals; their ids include `{}`. \
             Say which part to match, as in --pattern '{{_}} {{input}}'",
            ids.join("`, `")
        )));
    }
    Ok(joined)
}

/// What tells the benchmarks of one file apart, and so must go into the group or the input.
struct Placement {
    /// No file has two groups, and they differ in its name.
    drops_groups: bool,
    /// The groups that have several implementations in some file.
    with_several: HashSet<String>,
}

impl Placement {
    fn of(suites: &[Suite]) -> Self {
        let groups = || suites.iter().flat_map(|suite| &suite.groups);
        let names: HashSet<_> = groups().map(|group| &group.name).collect();
        let with_several = groups().filter(|group| group.implementations.len() > 1);
        Self {
            drops_groups: names.len() > 1 && suites.iter().all(|suite| suite.groups.len() == 1),
            with_several: with_several.map(|group| group.name.clone()).collect(),
        }
    }

    fn place(&self, row: &mut Row, file: &str) {
        let (name, input) = (row.measurement.name.clone(), row.measurement.input.clone());
        let group = if self.drops_groups {
            String::new()
        } else {
            row.group.clone()
        };
        if !self.with_several.contains(&row.group) {
            row.place(&group, file, &input);
        } else if input.is_empty() {
            row.place(&group, file, &name);
            row.axis = Some("benchmark".into());
        } else if group.is_empty() {
            row.place(&name, file, &input);
        } else {
            row.place(&format!("{group}/{name}"), file, &input);
        }
    }
}

/// The files' own names, or where those are alike, the parts of their paths that differ.
fn names(paths: &[PathBuf], suites: &[Suite]) -> Result<Vec<String>> {
    let own = |(path, suite): (&PathBuf, &Suite)| match suite.name.split_once('@') {
        Some((_, baseline)) if !path.exists() => baseline.to_owned(),
        _ => stem(path),
    };
    let names: Vec<String> = paths.iter().zip(suites).map(own).collect();
    if repeated(&names).is_none() {
        return Ok(names);
    }
    let parts: Vec<Vec<_>> = (paths.iter().map(|path| whole(path)))
        .map(|path| {
            path.iter()
                .map(|part| part.to_string_lossy().into_owned())
                .collect()
        })
        .collect();
    let is_common = |part: &&String| parts.iter().all(|path| path.contains(part));
    let telling = |path: &Vec<String>| {
        let kept: Vec<&str> = path
            .iter()
            .filter(|part| !is_common(part))
            .map(|part| &**part)
            .collect();
        if kept.is_empty() {
            path.last().cloned().unwrap_or_default()
        } else {
            kept.join("/")
        }
    };
    let names: Vec<String> = parts.iter().map(telling).collect();
    match repeated(&names) {
        Some(index) => Err(Error::file(
            &paths[index],
            "it is named twice, and can't be its own rival",
        )),
        None => Ok(names),
    }
}

fn repeated(names: &[String]) -> Option<usize> {
    let mut seen = HashSet::new();
    names.iter().position(|name| !seen.insert(name))
}

fn whole(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

fn common_folder(paths: &[PathBuf]) -> String {
    let first = whole(&paths[0]);
    let holds_all = |folder: &&Path| paths.iter().all(|path| whole(path).starts_with(folder));
    first
        .ancestors()
        .find(holds_all)
        .map_or("results".into(), stem)
}
