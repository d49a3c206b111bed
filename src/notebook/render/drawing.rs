//! One chart with the words under it.

use maud::{Markup, html};

use super::html::{capitalised, figure, marks_for};
use crate::chart::Chart;
use crate::notebook::scope::View;
use crate::results::model::Measurement;

/// The most charts of one directive. More would bury the page and slow the build.
pub(super) const MOST_CHARTS: usize = 24;

pub(in crate::notebook) struct Drawing {
    pub chart: Chart,
    /// What the chart shows, as in `sort: time against items`.
    pub heading: String,
    /// Sentences on what the chart leaves out.
    pub notes: Vec<String>,
    /// What the marks say, as sentences for where there is no page.
    pub warnings: Vec<&'static str>,
    /// The heading, and how to read the chart.
    caption: String,
    marks: Markup,
}

/// The words under a chart.
pub(super) struct Caption {
    heading: String,
    pub text: String,
    pub notes: Vec<String>,
}

impl Caption {
    /// `guide` ends the sentence that `title` and `subject` begin.
    pub(super) fn new(title: &str, subject: &str, guide: &str) -> Self {
        let heading = match title {
            "" => capitalised(subject),
            _ if title.ends_with(['?', '!']) => format!("{title} {}", capitalised(subject)),
            _ => format!("{title}: {subject}"),
        };
        Self {
            text: format!("{heading}{guide}"),
            heading,
            notes: Vec::new(),
        }
    }

    /// Puts the caption under a chart of these measurements.
    pub(super) fn under(self, chart: Chart, view: &View, drawn: &[&Measurement]) -> Drawing {
        let provenance = view.provenance(drawn);
        let warnings = [
            (provenance.is_stale).then_some("The source has changed since this was measured."),
            (provenance.is_quick).then_some("This is from a quick run."),
        ];
        Drawing {
            chart,
            heading: self.heading,
            notes: self.notes,
            warnings: warnings.into_iter().flatten().collect(),
            caption: self.text,
            marks: marks_for(provenance),
        }
    }
}

impl Drawing {
    pub(super) fn html(&self) -> Markup {
        let caption = html! { (self.caption) @for note in &self.notes { " " (note) } (self.marks) };
        figure("", self.chart.inline(), caption)
    }
}
