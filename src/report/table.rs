//! A table of plain text, printed with aligned columns or as Markdown.

use unicode_width::UnicodeWidthStr;

use crate::text::escape;

/// One long name shouldn't push every other row out.
const WIDEST_COLUMN: usize = 72;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Align {
    Left,
    Right,
}

pub(crate) struct Table {
    columns: Vec<(String, Align)>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// Columns that are empty in every row are left out.
    pub(crate) fn new<const N: usize>(
        columns: [(&str, Align); N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let columns = columns.map(|(title, align)| (title.into(), align));
        Self::of_rows(columns.into(), rows.into_iter().map(Vec::from).collect())
            .without_empty_columns()
    }

    pub(crate) fn without_empty_columns(self) -> Self {
        let used: Vec<usize> = (0..self.columns.len())
            .filter(|&i| self.rows.iter().any(|row| !row[i].is_empty()))
            .collect();
        Self {
            columns: used.iter().map(|&i| self.columns[i].clone()).collect(),
            rows: (self.rows.iter())
                .map(|row| used.iter().map(|&i| row[i].clone()).collect())
                .collect(),
        }
    }

    /// Every row has a cell for every column.
    pub(crate) fn of_rows(columns: Vec<(String, Align)>, rows: Vec<Vec<String>>) -> Self {
        Self { columns, rows }
    }

    pub(crate) fn aligned(&self) -> String {
        let lines = self.escaped_lines(escape::terminal);
        let width = |i: usize| {
            lines
                .iter()
                .map(|line| line[i].width())
                .filter(|&w| w <= WIDEST_COLUMN)
                .max()
        };
        let widths: Vec<usize> = (0..self.columns.len())
            .map(|i| width(i).unwrap_or(0))
            .collect();
        let mut text = String::new();
        for line in &lines {
            let cells =
                line.iter()
                    .zip(&widths)
                    .zip(&self.columns)
                    .map(|((cell, width), (_, align))| {
                        let padding = " ".repeat(width.saturating_sub(cell.width()));
                        match align {
                            Align::Left => format!("{cell}{padding}"),
                            Align::Right => format!("{padding}{cell}"),
                        }
                    });
            text += cells.collect::<Vec<_>>().join("  ").trim_end();
            text.push('\n');
        }
        text
    }

    pub(crate) fn markdown(&self) -> String {
        let mut lines = self.escaped_lines(escape::markdown);
        let rule = self.columns.iter().map(|(_, align)| {
            if *align == Align::Right {
                "---:"
            } else {
                "---"
            }
        });
        lines.insert(1, rule.map(String::from).collect());
        lines
            .iter()
            .map(|cells| format!("| {} |\n", cells.join(" | ")))
            .collect()
    }

    fn escaped_lines(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let heading = self
            .columns
            .iter()
            .map(|(title, _)| escape(title))
            .collect();
        let rows = self
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| escape(cell)).collect());
        std::iter::once(heading).chain(rows).collect()
    }
}
