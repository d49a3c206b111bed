//! The rivals and inputs that an overall figure is about.

use std::collections::{HashMap, HashSet};

use super::{Scope, View, implementation};
use crate::notebook::Resolved;
use crate::notebook::directive::Selection;
use crate::results::model::Group;
use crate::results::overall::{Entrant, Scoreboard};
use crate::text::escape::excerpt;

impl<'a> Scope<'a> {
    /// The times of the named implementations, or of all, with a view of one group that has them.
    /// A group that has only some of them counts too, as inputs that the others lack.
    pub(in crate::notebook) fn scoreboard(
        &self,
        selection: &Selection,
    ) -> Resolved<(View<'a>, Scoreboard<'a>)> {
        let view = self.views(selection)?.swap_remove(0);
        let names = Vec::from_iter((0..selection.names.len()).map(|n| view.name(n)));
        let board = self.scoreboard_of(&names, selection)?;
        Ok((view, board))
    }

    /// As [`Self::scoreboard`], for these `names` in place of the selection's.
    pub(in crate::notebook) fn scoreboard_of(
        &self,
        names: &[&str],
        selection: &Selection,
    ) -> Resolved<Scoreboard<'a>> {
        let mut views = self.views(&Selection {
            names: Vec::new(),
            ..selection.clone()
        })?;
        let has_all = |group: &Group| {
            names.len() > 1 && (names.iter()).all(|name| implementation(group, name).is_some())
        };
        views.retain(|view| view.group.has_rivals() || has_all(view.group));
        let inputs: HashMap<&str, &str> = (views.iter())
            .filter_map(|view| Some((&*view.group.name, &*view.input?.label)))
            .collect();
        let names: HashSet<&str> = names.iter().copied().collect();
        let board = Scoreboard::new(views.iter().map(|view| view.group), |group, case| {
            (names.is_empty() || names.contains(&*case.name))
                && (inputs.get(&*group.name)).is_none_or(|label| *label == case.input)
        });
        match board.input_count() {
            0 => Err(format!("`{}` has no timed rivals to rank", self.title())),
            _ => Ok(board),
        }
    }

    /// The suite or group that a selection is about, for a caption.
    pub(in crate::notebook) fn subject(&self, selection: &Selection) -> String {
        match (&self.group, self.views(selection).as_deref()) {
            (Some(_), Ok([only])) => only.title().into(),
            (Some(group), _) => group.clone(),
            (None, _) => self.stored.suite.name.clone(),
        }
    }

    /// ` in random`, where the scope is a part of its suite.
    pub(in crate::notebook) fn part(&self) -> String {
        let is_part = |group: &&String| {
            let mut others = self.stored.suite.groups.iter();
            !group.is_empty() && others.any(|other| other.has_rivals() && !self.holds(other))
        };
        (self.group.as_ref().filter(is_part))
            .map_or_else(String::new, |group| format!(" in {group}"))
    }
}

impl<'a> View<'a> {
    /// The `n`th chosen implementation on a board.
    pub(in crate::notebook) fn entrant<'b>(
        &self,
        board: &'b Scoreboard<'a>,
        n: usize,
    ) -> Resolved<&'b Entrant<'a>> {
        let found = board.rivals.iter().find(|rival| rival.name == self.name(n));
        found.ok_or_else(|| format!("`{}` has no time among rivals", excerpt(self.name(n))))
    }

    /// The selection's `at` and `where` in words, each with a space before it.
    pub(in crate::notebook) fn narrowing(&self, selection: &Selection) -> String {
        let at = self.input.map(|input| self.at(&input.label));
        let setting = selection.setting.as_ref().map(|_| self.setting());
        at.into_iter().chain(setting).collect()
    }
}
