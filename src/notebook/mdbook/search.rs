//! Keeps titles as text in mdBook's search results.
//!
//! The search box puts the text of headings and chapters' titles into the page as HTML, so a name such
//! as `Vec<u8>` would become a tag there. A preprocessor can't change that script. It can put an
//! invisible word joiner after each `<` and `&`, after which neither can start a tag or an entity.

use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use mdbook_preprocessor::book::Chapter;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

const JOINER: char = '\u{2060}';

pub(super) fn protect_titles(chapter: &mut Chapter, markdown: &MarkdownOptions) {
    for title in chapter.parent_names.iter_mut().chain([&mut chapter.name]) {
        *title = with_joiners(title, joints(title).collect());
    }
    let text = &chapter.content;
    let (mut is_in_heading, mut address_end, mut offsets) = (false, 0, Vec::new());
    for (event, span) in new_cmark_parser(text, markdown).into_offset_iter() {
        let source = &text[span.clone()];
        match event {
            Event::Start(Tag::Heading { .. }) => is_in_heading = true,
            Event::End(TagEnd::Heading(_)) => is_in_heading = false,
            // The text of `<https://…>` is its address too, and can't hold a `<`.
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                ..
            }) => address_end = span.end,
            _ if span.start < address_end => {}
            // An entity is an event of its own.
            Event::Text(shown) if is_in_heading && *shown != *source => {
                offsets.extend(shown.ends_with(['<', '&']).then_some(span.end));
            }
            Event::Text(_) | Event::Code(_) if is_in_heading => {
                offsets.extend(joints(source).map(|offset| span.start + offset));
            }
            _ => {}
        }
    }
    chapter.content = with_joiners(text, offsets);
}

/// The offset after each `<` and `&`.
fn joints(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices(['<', '&']).map(|(at, _)| at + 1)
}

/// Inserts a joiner at each offset, unless a space follows, which does as well.
fn with_joiners(text: &str, offsets: Vec<usize>) -> String {
    let (mut joined, mut done) = (String::new(), 0);
    for offset in offsets {
        if !text[offset..].starts_with([' ', JOINER]) {
            joined += &text[done..offset];
            joined.push(JOINER);
            done = offset;
        }
    }
    joined + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_a_bracket_in_a_heading_is_joined_and_nothing_else_is() {
        for (written, joined) in [
            (
                "# Vec&lt;u8&gt; &#60;b &amp;lt;",
                "# Vec&lt;|u8&gt; &#60;|b &amp;|lt;",
            ),
            ("## `Vec<u8>` \\<b>", "## `Vec<|u8>` \\<|b>"),
            ("# <https://a?b&c>", "# <https://a?b&c>"),
            ("> A&lt;b\n> ===", "> A&lt;|b\n> ==="),
            (
                "# <i>a</i> < b & c\n\n`Vec<u8>` &lt;b",
                "# <i>a</i> < b & c\n\n`Vec<u8>` &lt;b",
            ),
        ] {
            let mut chapter = Chapter::new("<b>", written.into(), "a.md", vec!["<i>".into()]);
            protect_titles(&mut chapter, &MarkdownOptions::default());
            assert_eq!(chapter.content.replace(JOINER, "|"), joined);
            let titles = chapter.parent_names.concat() + &chapter.name;
            assert_eq!(titles.replace(JOINER, "|"), "<|i><|b>");
        }
    }
}
