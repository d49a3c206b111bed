//! Tables with a column for each of many things, cut into as many parts as fit a laptop and A4.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::notebook::render::html::{LONGEST_UNBROKEN, labelled, table};

/// In pixels, as are the estimates below: the narrowest that a laptop leaves between mdBook's
/// sidebar and its arrows. On paper the type shrinks in proportion.
const ROOM: usize = 860;
const PADDING: usize = 14;
const LETTER: usize = 8;
const SMALL_LETTER: usize = 6;
const NAME_LETTER: usize = 7;
const SWATCH: usize = 36;
const MARK: usize = 68;

/// What a `<th>` or a `<td>` holds, and the width that it needs.
#[derive(Clone, Default)]
pub(in crate::notebook::render) struct Cell {
    pub class: &'static str,
    pub title: Option<String>,
    content: Markup,
    width: usize,
    /// The width that keeps a ratio and its range on one line.
    roomy_width: usize,
}

impl Cell {
    pub(in crate::notebook::render) fn text(text: &str) -> Self {
        let is_long = text.width() > LONGEST_UNBROKEN;
        Self {
            class: if is_long { "bb-long" } else { "" },
            content: html! { (text) },
            width: width(text, LETTER).min(LONGEST_UNBROKEN * LETTER),
            ..Self::default()
        }
    }

    /// An implementation's name after its symbol.
    pub(in crate::notebook::render) fn name(style: usize, name: &str) -> Self {
        Self {
            content: labelled(style, name),
            width: SWATCH + name.width().min(LONGEST_UNBROKEN) * NAME_LETTER,
            ..Self::default()
        }
    }

    /// Adds a line in small type.
    pub(super) fn note(&mut self, text: &str) {
        self.content = html! { (self.content) small { (text) } };
        self.width = self.width.max(width(text, SMALL_LETTER));
    }

    /// Adds a ratio and its range in small type: on one line if the table has room, else on two.
    pub(super) fn ratio(&mut self, ratio: &str, range: &str) {
        self.content = html! { (self.content) small { (ratio) " " span { (range) } } };
        let [ratio, range] = [ratio, range].map(|text| width(text, SMALL_LETTER));
        self.width = self.width.max(ratio).max(range);
        self.roomy_width = ratio + SMALL_LETTER + range;
    }

    /// Adds marks on lines of their own.
    pub(super) fn mark(&mut self, marks: Markup) {
        if !marks.0.is_empty() {
            self.content = html! { (self.content) (marks) };
            self.width = self.width.max(MARK);
        }
    }

    /// A `<th>` for the column or row that `scope` names, or without one a `<td>`.
    pub(super) fn html(&self, scope: Option<&str>) -> Markup {
        let class = Some(self.class).filter(|class| !class.is_empty());
        match scope {
            Some(scope) => html! { th class=[class] scope=(scope) { (self.content) } },
            None => html! { td class=[class] title=[&self.title] { (self.content) } },
        }
    }
}

/// Spaces and punctuation take half the room of a `letter`.
fn width(text: &str, letter: usize) -> usize {
    let narrow = text.matches([' ', '.', ',', '(', ')']).count();
    text.width() * letter - narrow * letter / 2
}

/// `rows` are of equal length. The first holds the headings, and each starts with its own.
pub(in crate::notebook::render) fn tables(rows: &[Vec<Cell>]) -> Markup {
    let Some((head, body)) = rows.split_first() else {
        return Markup::default();
    };
    let columns: Vec<usize> = (1..head.len()).collect();
    let fits = |length: usize, width: fn(&Cell) -> usize| {
        let widest =
            |&n: &usize| PADDING + rows.iter().map(|row| width(&row[n])).fold(0, usize::max);
        let mut parts = columns.chunks(length);
        parts.all(|part| [0].iter().chain(part).map(widest).sum::<usize>() <= ROOM)
    };
    let mut lengths = (1..=columns.len()).map(|parts| columns.len().div_ceil(parts));
    let length = lengths
        .find(|&length| fits(length, |cell| cell.width))
        .unwrap_or(1);
    let is_roomy = fits(length, |cell| cell.width.max(cell.roomy_width) + PADDING);

    let part = |part: &[usize]| {
        let headings = html! { @for &n in [0].iter().chain(part) { (head[n].html(Some("col"))) } };
        let has_content = |row: &&Vec<Cell>| part.iter().any(|&n| !row[n].content.0.is_empty());
        let cells = |row: &Vec<Cell>| {
            html! { (row[0].html(Some("row"))) @for &n in part { (row[n].html(None)) } }
        };
        table(headings, body.iter().filter(has_content).map(cells))
    };
    let class = if is_roomy { "bb-roomy" } else { "bb-tight" };
    html! { div.(class) { @for columns in columns.chunks(length) { (part(columns)) } } }
}

#[cfg(test)]
mod tests {
    use super::{Cell, tables};

    #[test]
    fn a_wide_grid_is_cut_into_even_parts_that_each_have_the_names() {
        let grid = |columns: usize| {
            let cells = (0..columns).map(|n| Cell::text(&format!("{n:08}")));
            let row = Vec::from_iter([Cell::text("name")].into_iter().chain(cells));
            tables(&[row.clone(), row]).into_string()
        };
        assert_eq!(grid(10).matches("<table>").count(), 1);
        let cut = grid(12);
        assert_eq!(cut.matches("<th scope=\"row\">name").count(), 2);
        for part in cut.split("<table>").skip(1) {
            assert_eq!(part.matches("<td>").count(), 6);
        }
    }
}
