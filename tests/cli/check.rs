//! `check` passes only what it judged.

use crate::support::{Folder, assert_has, results};

const FALSE: &str = "{{#claim slow is faster than fast}}";

#[test]
fn a_claim_is_judged_wherever_mdbook_sees_prose() {
    for (chapter, line) in [
        ("Speed\n:   First.\n\n    So @.\n", 4),
        ("A note[^a].\n\n[^a]: First.\n\n    So @.\n", 5),
        ("> [!NOTE]\n> So @.\n", 2),
    ] {
        let folder = Folder::notebook(&chapter.replace('@', FALSE));
        let place = format!("page.md:{line}: refuted");
        folder.run("check").exits(1).says(&[&place]);
    }

    let folder = Folder::notebook(&format!("Speed\n:   First.\n\n    So {FALSE}.\n"));
    folder.write(
        "book/book.toml",
        "[output.html]\ndefinition-lists = false\n",
    );
    folder.run("check").exits(0);
}

#[test]
fn a_table_stays_in_its_definition_or_footnote() {
    for (chapter, end) in [
        ("Speed\n: {{#table}}\n", "</dd>"),
        ("Speed\n: text {{#table}} more\n", "</dd>"),
        ("A note[^a].\n\n[^a]: See {{#table}} more\n", "</li>"),
        ("A note[^a].\n\n[^a]: {{#table}}\n", "</li>"),
    ] {
        let folder = Folder::notebook(chapter);
        folder.run("build").exits(0);
        let page = folder.read("book/html/page.html");
        let (_, after_table) = page.split_once("</table>").unwrap();
        let (start, rest) = (end.replace(['/', '>'], ""), after_table.split_once(end));
        assert!(
            rest.is_some_and(|(inside, _)| !inside.contains(&start)),
            "{chapter}"
        );
    }
}

#[test]
fn each_slip_in_the_braces_is_named_with_its_line() {
    let slips = [
        "{{claim a is faster than b}}",
        "{#claim a is faster than b}}",
        "{#claim a is faster than b}",
        "{claim a is faster than b}",
        "{ {#claim a is faster than b}}",
        "#{{Claim a beats b}}",
        "{{\\#claim a is faster than b}}",
        "{{##claim a is faster than b}}",
        "{{\u{A0}#claim a is faster than b}}",
        "{{time fast at 8}}",
        "{#table}}",
        "{{\n#claim a is faster than b}}",
    ];
    let check = Folder::notebook(&slips.join("\n\n")).run("check").exits(1);
    for (index, slip) in slips.iter().enumerate() {
        let place = format!("page.md:{}: ", 2 * index + 1);
        assert!(check.err.contains(&place), "{slip}: {}", check.err);
    }
}

#[test]
fn other_braces_and_escapes_pass_in_silence() {
    let folder = Folder::notebook(
        "# Time {#time}\n\n## Table {#table .wide}\n\n{time} {code block} {{ title }} {{ time | date }}\n\n\
         \\{{#claim a}} \\{{claim a is faster than b}} \\{\\{#claim b}} &#123;&#123;#claim c}} \\{{#other}}\n\n\
         Write `\\{{#include a.rs}}` or `{{#include b.rs}}`.\n\n\
         ```\n{{#include shown.md}}\n```\n\n{{#include shown.md:2}}\n",
    );
    folder.write("book/src/shown.md", format!("{FALSE}\n\\{FALSE}"));
    assert_eq!(folder.run("check").exits(0).err, "");
}

#[test]
fn an_included_directive_is_reported_however_it_is_selected() {
    let text = format!("// ANCHOR: it\n{FALSE}\n// ANCHOR_END: it\n");
    for target in [
        "part.md:1:2",
        "part.md:2",
        "part.md::2",
        "part.md:2:",
        "part.md:it",
        "part.txt",
        "outer.md:1",
    ] {
        let folder = Folder::notebook(&format!("\n{{{{#include {target}}}}}"));
        folder.write("book/src/part.md", &text);
        folder.write("book/src/part.txt", &text);
        folder.write("book/src/outer.md", "{{#include part.md}}");
        let check = folder.run("check").exits(1);
        check.says(&["page.md:2: `part.", "has benchbook directives"]);
    }
}

#[test]
fn a_directive_that_reaches_a_page_raw_fails_the_check() {
    // The included fence ends the chapter's, so that what looked like code is prose.
    let folder = Folder::notebook(&format!(
        "\\{FALSE}\n\n```\n{{{{#include fence.txt}}}}\n{FALSE}\n```\n"
    ));
    folder.write("book/src/fence.txt", "```\n");
    folder.write("book/src/404.md", FALSE);
    folder.write("book/src/SUMMARY.md", format!("- [{FALSE}](page.md)\n"));
    let places = [
        "page.md:5: the page shows `{{#claim` raw",
        "404.md:1: ",
        "SUMMARY.md:1: ",
    ];
    folder.run("check").exits(1).says(&places);
    folder.run("build").exits(0).says(&places);
}

#[test]
fn what_nothing_expanded_and_what_the_summary_leaves_out_are_named() {
    let folder = Folder::notebook("{{#title A}}\n{{#assert fast wins}}\n\n{{table}}\n");
    folder.write("book/src/drafts/next.md", format!("# Next\n{FALSE}"));
    folder.write("book/src/drafts/plain.md", "# Plain");
    let check = folder.run("check").exits(0).says(&[
        "page.md:2: the page shows `{{#assert`",
        "page.md:4: the page shows `{{table`",
        "drafts/next.md:2: SUMMARY.md leaves this chapter out",
    ]);
    assert_eq!(check.err.lines().count(), 3, "{}", check.err);
}

#[test]
fn a_local_check_says_what_it_judged_on_which_results() {
    let folder = Folder::notebook("{{#claim fast is faster than slow in demo}}");
    let local = results(&[("slow", "8", 400.0), ("fast", "8", 100.0)]).to_string();
    folder.write("results/local/typo.json", &local);
    let check = folder.run("check --local").exits(1);
    let tallies = [
        "0 of 0 claims hold on the local",
        "1 of 1 claim holds on the reference",
    ];
    assert_has(
        &check.says(&["no claim was judged", "`typo`"]).out,
        &tallies,
    );

    folder.write("results/local/demo.json", &local);
    let check = folder.run("check --local").exits(0);
    assert_eq!(check.out, "1 of 1 claim holds on the local results\n");
}

#[test]
fn a_calibration_of_an_older_method_is_outdated() {
    let folder = Folder::notebook("");
    let store = |suite: &str, method: u32| {
        let run = format!(r#"{{"tool": "t", "method": "m", "method_version": {method}}}"#);
        let file = format!(
            r#"{{"format": "benchbook-results", "version": 2, "suite": "{suite}", "runs": [{run}], "groups": []}}"#
        );
        folder.write(&format!("results/reference/{suite}.json"), file);
    };
    store("mine", 2);
    store("calibration", 2);
    folder.run("check").exits(0);
    store("calibration", 1);
    folder
        .run("check")
        .exits(1)
        .says(&["the calibration is outdated"]);
}
