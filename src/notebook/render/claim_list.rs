//! `{{#claims list}}`: every claim of the book, with what was measured and a link to its place.

use std::fmt::Write;

use maud::{Markup, html};

use super::html::{figure, headings, table as html_table};
use super::verdicts::{self, Listed};

/// A table for each chapter that has claims. `here` is the file that the list stands in.
pub(in crate::notebook) fn table(claims: &[Listed], here: &str) -> Markup {
    let local = claims.iter().any(|listed| listed.claim.local.is_some());
    let reference = claims.iter().any(|listed| listed.claim.reference.is_some());
    let table = |chapter: &[Listed]| {
        let file = &chapter[0].claim.file;
        let titles = [
            Some(chapter[0].chapter.as_deref().unwrap_or(file)),
            local.then_some("Your machine"),
            reference.then_some("Reference machine"),
        ];
        let page = link(here, file);
        let rows = chapter.iter().map(|listed| {
            html! { (verdicts::row(listed, &page, local, reference)) @for (_, ruling) in &listed.machines { (verdicts::cell(Some(ruling))) } }
        });
        let machines = chapter[0].machines.iter().map(|&(name, _)| name);
        let table = html_table(headings(titles.into_iter().flatten().chain(machines)), rows);
        figure("bb-table bb-verdicts", table, "")
    };
    html! {
        @if claims.is_empty() { p { "This book makes no claims." } }
        @for chapter in claims.chunk_by(|a, b| a.claim.file == b.claim.file) { (table(chapter)) }
    }
}

/// The address of the page built from the file `to`, as seen from that built from `from`.
fn link(from: &str, to: &str) -> String {
    let [mut from, mut to] = [from, to].map(|path| Vec::from_iter(path.split(['/', '\\'])));
    from.pop();
    let file = to.pop().unwrap_or_default();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    // mdBook makes a folder's README its index.
    let stem = if stem.eq_ignore_ascii_case("readme") {
        "index"
    } else {
        stem
    };
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    to.push(stem);
    let mut link = "../".repeat(from.len() - shared);
    for byte in to[shared..].join("/").bytes() {
        if byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte) {
            link.push(byte.into());
        } else {
            let _ = write!(link, "%{byte:02X}");
        }
    }
    link + ".html"
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_link_leads_from_any_folder_to_any_other() {
        for (from, to, link) in [
            ("src/claims.md", "src/cards.md", "cards.html"),
            ("src/a/claims.md", "src/b/c/README.md", "../b/c/index.html"),
            ("src/a/claims.md", "src/a/v1.2 #3.md", "v1.2%20%233.html"),
        ] {
            assert_eq!(super::link(from, to), link);
        }
    }
}
