//! Directives among the rest of a chapter's Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::*;

/// The lists, quotes and table cells around each piece of text or HTML that contains `needle`.
fn surroundings(markdown: &str, needle: &str) -> Vec<String> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Item) => open.push("item"),
            Event::Start(Tag::BlockQuote(_)) => open.push("quote"),
            Event::Start(Tag::TableCell) => open.push("cell"),
            Event::Start(Tag::CodeBlock(_)) => open.push("code"),
            Event::End(
                TagEnd::Item | TagEnd::BlockQuote(_) | TagEnd::TableCell | TagEnd::CodeBlock,
            ) => drop(open.pop()),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text)
                if text.contains(needle) =>
            {
                found.push(open.join(" "));
            }
            _ => {}
        }
    }
    found
}

#[test]
fn code_comments_escapes_and_other_peoples_directives_are_left_alone() {
    for text in [
        "```text\n{{#time nothing}}\n```\n",
        "~~~~\n```\n{{#time nothing}}\n~~~~\n",
        "Indented:\n\n    {{#time nothing}}\n",
        "- in a list\n\n  ```\n  {{#time nothing}}\n  ```\n",
        "> ```\r\n> {{#time nothing}}\r\n> ```\r\n",
        "Write `{{#time nothing}}` or ``{{#time `no thing`}}``.",
        "\\{{#time nothing}}",
        "<!-- {{#time nothing}}\n\n{{#table}} -->\n\nAlso <!-- {{#time nothing}} --> here.",
        "<div>\n<!-- a --> <!-- {{#time nothing}} -->\n</div>",
        "{{#include a.rs}} {{#title A}} {{#playground a.rs}} {{#tabs}} {{#tab name=\"a\"}} {{#cite a}}",
        "{{#timeline}} {{#table-of-contents}} {{time}} {{ {{# {{",
    ] {
        let (page, findings) = expanded(&reference(sample()), text);
        assert_eq!((&*page, findings.errors), (text, Vec::new()));
    }
}

#[test]
fn a_figure_in_a_sentence_stays_where_it_is() {
    let results = reference(sample());
    for (text, expected) in [
        ("- a {{#time memcpy}}", "item"),
        ("> a {{#time\n> memcpy}}", "quote"),
        ("> a {{#time\r\n> memcpy}}", "quote"),
        ("| a |\n| - |\n| {{#time memcpy}} |", "cell"),
        ("<!-- a --> {{ # time memcpy }}", ""),
    ] {
        assert_eq!(
            surroundings(&body(&results, text), "<span class=\"bb-value"),
            [expected],
            "{text}"
        );
    }
}

#[test]
fn a_block_stays_in_its_list_quote_or_cell_and_so_does_what_follows() {
    let results = reference(sample());
    for (text, expected) in [
        ("@\n*after*", ""),
        ("before @ *after*", ""),
        ("- @\n  *after*", "item"),
        ("- before\n  @\n  *after*", "item"),
        ("10. before @ *after*", "item"),
        ("> @\n> *after*", "quote"),
        (">before @ *after*", "quote"),
        ("> 1) a\n>    * @\n>      *after*", "quote item item"),
        ("| a | b |\n| - | - |\n| @ | *after* |", "cell"),
        ("<div>\n    @\n    after\n</div>", ""),
    ] {
        for newline in ["\n", "\r\n"] {
            let text = text
                .replace('@', "{{#table in copy}}")
                .replace('\n', newline);
            let page = body(&results, &text);
            assert_eq!(surroundings(&page, "<figure"), [expected], "{text}");
            assert_eq!(surroundings(&page, "after"), [expected], "{text}");
            assert_eq!(surroundings(&page, "*after*"), [""; 0], "{text}");
        }
    }
}

#[test]
fn a_code_span_spells_any_name() {
    for (name, text) in [
        ("at", "{{#table `at`}}"),
        ("a, \"b\"/c }}", "{{#time `a, \"b\"/c }}`}}"),
        ("`tick`", "{{#time `` `tick` ``}}"),
        ("a|b", "| a |\n| - |\n| {{#time `a\\|b`}} |"),
    ] {
        let mut suite = sample();
        suite.groups[1].implementations[0].name = name.into();
        suite.groups[1].measurements[0].name = name.into();
        assert_has(&reads(&reference(suite), text), &["50.0 ns"]);
    }
}
