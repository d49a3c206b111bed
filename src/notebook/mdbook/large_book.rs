//! Keeps the charts of a large book out of mdBook's hands.
//!
//! mdBook copies the table of contents for each chapter, while it holds every page as a tree. The
//! charts' many small nodes scatter the heap, which makes each of those copies several times slower.

use std::cell::RefCell;
use std::rc::Rc;

use mdbook_driver::MDBook;
use mdbook_preprocessor::book::Book;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};

const LARGE: usize = 100;
const CHART: &str = "<svg class=\"bb-svg";
const CHART_END: &str = "</svg>";
/// Followed by the chart's number, and then by [`STAND_IN_END`].
const STAND_IN: &str = "<span data-bb-chart=\"";
const STAND_IN_END: &str = "\"></span>";

pub(super) fn is_large(book: &Book) -> bool {
    book.chapters().nth(LARGE).is_some()
}

#[derive(Clone, Default)]
pub(super) struct HeldCharts(Rc<RefCell<Vec<String>>>);

impl HeldCharts {
    /// Has a last preprocessor leave a stand-in for each chart.
    pub(super) fn hold_back_in(book: &mut MDBook) -> Self {
        let charts = Self::default();
        book.with_preprocessor(charts.clone());
        charts
    }

    /// A built file, with the charts in place of their stand-ins.
    pub(super) fn put_back(&self, file: Vec<u8>) -> Vec<u8> {
        let Some(page) = str::from_utf8(&file)
            .ok()
            .filter(|page| page.contains(STAND_IN))
        else {
            return file;
        };
        let charts = self.0.borrow();
        let chart = |number: &str| charts.get(number.parse::<usize>().ok()?).cloned();
        replace_between(page, STAND_IN, STAND_IN_END, chart).into_bytes()
    }
}

impl Preprocessor for HeldCharts {
    fn name(&self) -> &str {
        "benchbook-charts"
    }

    fn supports_renderer(&self, renderer: &str) -> mdbook_preprocessor::errors::Result<bool> {
        Ok(renderer == "html")
    }

    fn run(
        &self,
        _: &PreprocessorContext,
        mut book: Book,
    ) -> mdbook_preprocessor::errors::Result<Book> {
        let mut charts = self.0.borrow_mut();
        book.for_each_chapter_mut(|chapter| {
            chapter.content = replace_between(&chapter.content, CHART, CHART_END, |inner| {
                charts.push(format!("{CHART}{inner}{CHART_END}"));
                Some(format!("{STAND_IN}{}{STAND_IN_END}", charts.len() - 1))
            });
        });
        Ok(book)
    }
}

/// Replaces each stretch from `start` to `end`, given what lies between the two.
fn replace_between(
    text: &str,
    start: &str,
    end: &str,
    mut replacement: impl FnMut(&str) -> Option<String>,
) -> String {
    let mut parts = text.split(start);
    let mut replaced = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let found = part.split_once(end);
        match found.and_then(|(inner, after)| Some((replacement(inner)?, after))) {
            Some((new, after)) => replaced.extend([&*new, after]),
            None => replaced.extend([start, part]),
        }
    }
    replaced
}
