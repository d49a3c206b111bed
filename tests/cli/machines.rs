//! `accept --machine`, and a book with several machines.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, results};

const LOCAL: &str = "results/local/demo.json";
const LAPTOP: &str = "results/machines/laptop/demo.json";
const CHAPTER: &str = "{{#claim fast is faster than slow at 8 on every machine in demo}}\n\n\
    {{#machines}}\n\n{{#chart machines fast over slow at 8}}\n\n{{#claims list}}\n";

/// Results in which `slow` takes 3,000 ns.
fn laptop(fast: f64) -> Value {
    let mut suite = results(&[("slow", "8", 3000.0), ("fast", "8", fast)]);
    suite["runs"][0]["machine"]["cpu"] = json!("Laptop CPU");
    suite
}

#[test]
fn a_machine_stands_beside_the_reference() {
    let folder = Folder::notebook(CHAPTER);
    let reference = folder.read("results/reference/demo.json");
    folder.write(LOCAL, laptop(1000.0).to_string());
    folder.run("accept --machine laptop").exits(0);
    assert_eq!(folder.read("results/reference/demo.json"), reference);
    std::fs::remove_file(folder.path(LOCAL)).unwrap();
    folder.run("check").exits(0);
    folder.run("build").exits(0);
    let page = folder.page("book/html/page.html");
    assert_has(
        &page,
        &[
            "Laptop CPU",
            "Reference machine: 4.00×; laptop: 3.00×",
            ">laptop</th>",
            "speed-up 3.00×",
        ],
    );
    let line = "chart demo machines fast over slow --output both.svg";
    folder.run(line).exits(0).says(&["every machine"]);
    assert_has(&folder.read("both.svg"), &["laptop", "4.00×", "3.00×"]);
}

#[test]
fn only_a_claim_on_every_machine_fails_on_another_machine() {
    let folder = Folder::notebook(CHAPTER);
    folder.write(LAPTOP, laptop(6000.0).to_string());
    folder
        .run("check")
        .exits(1)
        .says(&["refuted", "0.500×", "on laptop"]);
    folder.write_book("{{#claim fast is faster than slow}}");
    folder.run("check").exits(0);
}

#[test]
fn stale_and_missing_results_are_marked_and_not_judged() {
    let folder = Folder::notebook(CHAPTER);
    let mut stale = laptop(6000.0);
    stale["runs"][0]["watches"] = json!([{"files": [{"path": "gone.rs", "digest": "0"}]}]);
    folder.write(LAPTOP, stale.to_string());
    folder.write(
        "results/machines/pi/demo.json",
        results(&[("slow", "8", 9.0)]).to_string(),
    );
    folder.run("check").exits(0);
    folder.run("build").exits(0);
    let page = folder.page("book/html/page.html");
    assert_has(
        &page,
        &["stale on laptop", "not measured on pi", "not judged"],
    );
    assert!(!page.contains("0.500×"), "{page}");
}

#[test]
fn nothing_private_is_kept_and_nothing_is_lost() {
    let folder = Folder::notebook("");
    folder.write(LOCAL, results(&[("/opt/ann/sort", "8", 1.0)]).to_string());
    folder
        .run("accept --machine laptop")
        .refuses(&["the path `/opt/ann/sort`"]);
    let mut local = laptop(1000.0);
    local["groups"][0]["measurements"][1] = json!({"id": "demo/fast/8", "name": "fast", "input": "8", "run": 0, "failed": "ann@anns-pc"});
    folder.write(LOCAL, local.to_string());
    for name in ["../up", "a/b", ".hidden", "end.", "Reference"] {
        folder
            .run(&format!("accept --machine {name}"))
            .refuses(&["can't name a machine"]);
    }
    assert!(!folder.path("results/machines").exists());

    let earlier = results(&[("slow", "8", 7.0)]).to_string();
    folder.write(LAPTOP, &earlier);
    folder.run("accept --machine Laptop").refuses(&["`laptop`"]);
    folder.run("accept --machine laptop --older").exits(0);
    assert!(!folder.read(LAPTOP).contains("anns-pc"));
    assert_eq!(folder.read("results/local/set-aside/demo-1.json"), earlier);
}

#[test]
fn an_accepted_run_is_shown_once_and_can_still_be_checked_locally() {
    let folder = Folder::notebook("{{#claim fast is faster than slow at 8}}: {{#claims}}.\n");
    folder.write(LOCAL, laptop(1000.0).to_string());
    let build = || {
        let counts = folder.run("build").exits(0).err;
        let page = folder.page("book/html/page.html");
        assert_has(&page, &[&counts.trim_end().replace('\n', ", and ")]);
        (counts.lines().count(), page.contains("Your machine"))
    };
    assert_eq!(build(), (2, true));
    folder.run("accept").exits(0);
    assert_eq!(build(), (1, false));
    let check = folder.run("check --local").exits(0);
    assert_eq!(check.out, "1 of 1 claim holds on the local results\n");
}
