//! Tables with a column for each of many things, cut into as many parts as fit a laptop and A4.

use unicode_width::UnicodeWidthStr;

use crate::notebook::render::html::{LONGEST_UNBROKEN, labelled, table};
use crate::text::escape::html;

/// In pixels, as are the estimates below: the narrowest that a laptop leaves between mdBook's
/// sidebar and its arrows. On paper the type shrinks in proportion.
const ROOM: usize = 860;
const PADDING: usize = 14;
const LETTER: usize = 8;
const SMALL_LETTER: usize = 6;
const NAME_LETTER: usize = 7;
const SWATCH: usize = 36;
const MARK: usize = 54;

/// What a `<th>` or a `<td>` holds, and the width that it needs.
#[derive(Clone, Default)]
pub(in crate::notebook::render) struct Cell {
    pub attributes: String,
    pub content: String,
    width: usize,
    /// What it needs to have a ratio and its range on one line.
    roomy_width: usize,
}

impl Cell {
    pub(in crate::notebook::render) fn text(text: &str) -> Self {
        let is_long = text.width() > LONGEST_UNBROKEN;
        Self {
            attributes: if is_long { " class=\"bb-long\"" } else { "" }.into(),
            content: html(text),
            width: width(text, LETTER).min(LONGEST_UNBROKEN * LETTER),
            roomy_width: 0,
        }
    }

    /// An implementation's name after its symbol.
    pub(in crate::notebook::render) fn name(style: usize, name: &str) -> Self {
        Self {
            attributes: String::new(),
            content: labelled(style, name),
            width: SWATCH + name.width().min(LONGEST_UNBROKEN) * NAME_LETTER,
            roomy_width: 0,
        }
    }

    /// Adds a line in small type.
    pub(super) fn note(&mut self, text: &str) {
        self.content += &format!("<small>{}</small>", html(text));
        self.width = self.width.max(width(text, SMALL_LETTER));
    }

    /// Adds a ratio and its range in small type: on one line if the table has room, else on two.
    pub(super) fn ratio(&mut self, ratio: &str, range: &str) {
        self.content += &format!(
            "<small>{} <span>{}</span></small>",
            html(ratio),
            html(range)
        );
        let [ratio, range] = [ratio, range].map(|text| width(text, SMALL_LETTER));
        self.width = self.width.max(ratio).max(range);
        self.roomy_width = ratio + SMALL_LETTER + range;
    }

    /// Adds marks, which are HTML, on lines of their own.
    pub(super) fn mark(&mut self, marks: &str) {
        if !marks.is_empty() {
            self.content += marks;
            self.width = self.width.max(MARK);
        }
    }

    fn html(&self, tag: &str, scope: &str) -> String {
        format!("<{tag}{scope}{}>{}</{tag}>", self.attributes, self.content)
    }
}

/// Spaces and punctuation take half the room of a `letter`.
fn width(text: &str, letter: usize) -> usize {
    let narrow = text.matches([' ', '.', ',', '(', ')']).count();
    text.width() * letter - narrow * letter / 2
}

/// `rows` are of equal length. The first holds the headings, and each starts with its own.
pub(in crate::notebook::render) fn tables(rows: &[Vec<Cell>]) -> String {
    let Some((head, body)) = rows.split_first() else {
        return String::new();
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
        let headings = [0].iter().chain(part);
        let headings: String = headings
            .map(|&n| head[n].html("th", " scope=\"col\""))
            .collect();
        let has_content = |row: &&Vec<Cell>| part.iter().any(|&n| !row[n].content.is_empty());
        let row = |row: &Vec<Cell>| {
            let cells: String = part.iter().map(|&n| row[n].html("td", "")).collect();
            row[0].html("th", " scope=\"row\"") + &cells
        };
        table(&headings, body.iter().filter(has_content).map(row))
    };
    let parts: String = columns.chunks(length).map(part).collect();
    let class = if is_roomy { "bb-roomy" } else { "bb-tight" };
    format!("<div class=\"{class}\">{parts}</div>")
}

#[cfg(test)]
mod tests {
    use super::{Cell, tables};

    #[test]
    fn a_wide_grid_is_cut_into_even_parts_that_each_have_the_names() {
        let grid = |columns: usize| {
            let cells = (0..columns).map(|n| Cell::text(&format!("{n:08}")));
            let row = Vec::from_iter([Cell::text("name")].into_iter().chain(cells));
            tables(&[row.clone(), row])
        };
        assert_eq!(grid(10).matches("<table>").count(), 1);
        let cut = grid(12);
        assert_eq!(cut.matches("<th scope=\"row\">name").count(), 2);
        for part in cut.split("<table>").skip(1) {
            assert_eq!(part.matches("<td>").count(), 6);
        }
    }
}
