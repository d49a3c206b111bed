//! Choosing among the groups that a second parameter's values make.

use super::{View, distinct};
use crate::notebook::Resolved;
use crate::notebook::directive::{Setting, quote};
use crate::results::model::{Group, Parameter};
use crate::results::size;
use crate::text::{escape::excerpt, suggest};

/// Keeps the groups that have the setting, by any spelling of a number.
pub(super) fn retain(groups: &mut Vec<&Group>, Setting { name, value }: &Setting) -> Resolved<()> {
    retain_with(groups, name)?;
    let values = distinct(parameters(groups).map(|parameter| &*parameter.value));
    let is_same_number =
        |known: &&&str| size::of(known).is_some_and(|n| size::of(value) == Some(n));
    let exact = values.iter().find(|known| *known == value);
    let Some(found) = exact.or_else(|| values.iter().find(is_same_number)) else {
        let (name, value, choices) = (excerpt(name), excerpt(value), suggest::choices(&values));
        return Err(format!("`{name}` has no value `{value}` here; {choices}"));
    };
    groups.retain(|group| (group.parameter.as_ref()).is_some_and(|own| own.value == *found));
    Ok(())
}

/// Keeps the groups that have a parameter of this name.
fn retain_with(groups: &mut Vec<&Group>, name: &str) -> Resolved<()> {
    let names = distinct(parameters(groups).map(|parameter| &*parameter.name));
    if !names.contains(&name) {
        let hint = match names.is_empty() {
            true => "they have none, and a study adds one with `.parameter(…)`".into(),
            false => suggest::nearest(name, names),
        };
        let name = excerpt(name);
        return Err(format!("no parameter `{name}` in these results; {hint}"));
    }
    groups.retain(|group| (group.parameter.as_ref()).is_some_and(|own| own.name == name));
    Ok(())
}

/// The views that have the parameter `name`, in lists of those that differ only in its value.
pub(in crate::notebook) fn siblings<'a>(
    views: &[View<'a>],
    name: &str,
) -> Resolved<Vec<Vec<View<'a>>>> {
    let mut groups = Vec::from_iter(views.iter().map(|view| view.group));
    retain_with(&mut groups, name)?;
    let of_kind = |kind: &str| {
        let is_sibling = |own: &Parameter| own.name == name && own.kind == kind;
        let views = views.iter().cloned();
        Vec::from_iter(views.filter(|view| view.group.parameter.as_ref().is_some_and(is_sibling)))
    };
    let kinds = distinct(parameters(&groups).map(|parameter| &*parameter.kind));
    Ok(kinds.into_iter().map(of_kind).collect())
}

/// How to choose one of these groups, if they differ only in a parameter's value.
pub(super) fn ambiguity(groups: &[&Group]) -> Option<String> {
    let first = groups.first()?.parameter.as_ref()?;
    let is_sibling = |other: &&Parameter| (&other.kind, &other.name) == (&first.kind, &first.name);
    let values = Vec::from_iter(parameters(groups).filter(is_sibling).map(|own| &*own.value));
    let spelt = |text: &str| excerpt(&quote(text).unwrap_or_else(|| text.into()));
    (values.len() == groups.len()).then(|| {
        format!(
            "this fits several values of `{}`, so end it with words like: where {} is {}; {}",
            excerpt(&first.name),
            spelt(&first.name),
            spelt(&first.value),
            suggest::choices(&values)
        )
    })
}

fn parameters<'g>(groups: &[&'g Group]) -> impl Iterator<Item = &'g Parameter> {
    groups.iter().filter_map(|group| group.parameter.as_ref())
}

impl View<'_> {
    /// ` where hit % is 50`, or nothing for a group without a parameter.
    pub(in crate::notebook) fn setting(&self) -> String {
        let words = |own: &Parameter| format!(" where {} is {}", own.name, own.value);
        self.group
            .parameter
            .as_ref()
            .map_or_else(String::new, words)
    }
}
