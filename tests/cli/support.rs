//! A scratch folder to run the program in, and invented results to give it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_benchbook");
pub const VERSION_1: &str = include_str!("../fixtures/results/v1.json");

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A notebook of one chapter, whose reference is the suite `demo`: `slow` takes 400 ns and
    /// `fast` 100 ns.
    pub fn notebook(chapter: &str) -> Self {
        let folder = Self::new();
        folder.write_book(chapter);
        let demo = results(&[("slow", "8", 400.0), ("fast", "8", 100.0)]);
        folder.write("results/reference/demo.json", demo.to_string());
        folder
    }

    pub fn write_book(&self, chapter: &str) {
        self.write("book/book.toml", "[build]\nbuild-dir = \"html\"\n");
        self.write("book/src/SUMMARY.md", "- [Page](page.md)\n");
        self.write("book/src/page.md", chapter);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    /// A built page without mdBook's frame or our stylesheet.
    #[track_caller]
    pub fn page(&self, name: &str) -> String {
        let html = self.read(name);
        let main = html.split_once("<main>").unwrap().1;
        let end = main.find("<style>").or(main.find("</main>"));
        main[..end.unwrap()].into()
    }

    /// Every file inside, by its path from here.
    pub fn files(&self) -> Vec<String> {
        let (mut files, mut unread) = (Vec::new(), vec![self.path("")]);
        while let Some(path) = unread.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => unread.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    let inner = path.strip_prefix(&self.0).unwrap();
                    files.push(inner.to_string_lossy().replace('\\', "/"));
                }
            }
        }
        files.sort();
        files
    }

    /// `line` is split at spaces, and a word that starts with `@` names a fixture.
    pub fn command(&self, line: &str) -> Command {
        let words = line
            .split(' ')
            .map(|word| word.strip_prefix('@').map_or(word.into(), fixture));
        let mut command = Command::new(PROGRAM);
        command.args(words).current_dir(&self.0);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    pub fn run_in(&self, inner: &str, line: &str) -> Ran {
        Ran::of(self.command(line).current_dir(self.path(inner)))
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_ref())
            .unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// In `script`, `$0` is the program.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        Ran::of(
            Command::new("sh")
                .args(["-c", script, PROGRAM])
                .current_dir(&self.0),
        )
    }

    /// The rows of `show --format json`.
    #[track_caller]
    pub fn rows(&self, path: &str) -> Vec<Value> {
        serde_json::from_str(&self.run(&format!("show {path} --format json")).exits(0).out).unwrap()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr)
                .unwrap()
                .replace(std::path::MAIN_SEPARATOR, "/"),
        }
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.out, self.err);
        self
    }

    /// On standard error.
    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        assert_has(&self.err, parts);
        self
    }

    /// Exit 2 with this message, and no data.
    #[track_caller]
    pub fn refuses(self, parts: &[&str]) {
        assert_eq!(self.exits(2).says(parts).out, "");
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

#[track_caller]
pub fn row<'a>(rows: &'a [Value], id: &str) -> &'a Value {
    rows.iter().find(|row| row["id"] == id).expect(id)
}

/// A results file of (implementation, input, median), with rounds that drift together by 2%.
/// A negative median stands for one that a filter left out.
pub fn results(times: &[(&str, &str, f64)]) -> Value {
    let (mut names, mut labels, mut measurements) = (Vec::new(), Vec::new(), Vec::new());
    for &(name, input, median) in times {
        for (list, entry) in [
            (&mut names, json!({"name": name})),
            (&mut labels, json!({"label": input})),
        ] {
            if !list.contains(&entry) {
                list.push(entry);
            }
        }
        let mut record =
            json!({"id": format!("demo/{name}/{input}"), "name": name, "input": input, "run": 0});
        if median < 0.0 {
            record["skipped"] = json!("left out by the filter");
            record["left_out"] = json!(true);
        } else {
            record["rounds_ns"] =
                json!([100.0, 102.0, 98.0, 101.0, 99.0].map(|drift| drift * median / 100.0));
        }
        measurements.push(record);
    }
    json!({
        "format": "benchbook-results", "version": 1, "suite": "demo",
        "runs": [{"tool": "a test", "method": "invented", "machine": {"cpu": "Test CPU"}}],
        "groups": [{"name": "demo", "implementations": names, "inputs": labels, "measurements": measurements}],
    })
}

/// Writes one benchmark as criterion 0.8 does, with samples of these times.
pub fn write_criterion(
    folder: &Folder,
    directory: &str,
    [group, function, value]: [&str; 3],
    times: &[f64],
) {
    let id = format!("{group}/{function}/{value}");
    let names =
        json!({"group_id": group, "function_id": function, "value_str": value, "full_id": id});
    let samples = json!({"iters": vec![1.0; times.len()], "times": times});
    folder.write(
        &format!("{directory}/new/benchmark.json"),
        names.to_string(),
    );
    folder.write(&format!("{directory}/new/sample.json"), samples.to_string());
}
