//! `serve`, as a browser sees it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Folder, assert_has, results};

/// Only so that a broken server fails the test and doesn't hang it.
const PATIENCE: Duration = Duration::from_secs(120);

struct Server {
    process: Child,
    host: String,
}

impl Server {
    fn start(folder: &Folder) -> Self {
        let mut command = folder.command("serve --port 0");
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        output.read_line(&mut address).unwrap();
        let host = address
            .trim_start_matches("http://")
            .trim_end_matches("/\n")
            .into();
        Self { process, host }
    }

    fn ask(&self, line: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(
            stream,
            "{line} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &self.host)
    }

    /// The front page, once it has this text.
    #[track_caller]
    fn shows(&self, text: &str) -> String {
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            let page = self.get("/");
            if page.contains(text) {
                return page;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("no `{text}` in:\n{}", self.get("/"));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn each_edit_shows_and_a_slip_lasts_only_until_it_is_mended() {
    let folder = Folder::notebook("\n{{#code src/it.rs}}");
    let server = Server::start(&folder);
    server.shows("book/src/page.md:2: there is no file `src/it.rs`");
    folder.write("src/it.rs", "fn first() {}");
    assert!(!server.shows("first()").contains("bb-error"));
    let build = server.get("/.benchbook-build");
    folder.write("src/it.rs", "fn second() {}");
    server.shows("second()");
    let number = |reply: &str| reply.lines().last().unwrap().to_owned();
    assert_ne!(number(&server.get("/.benchbook-build")), number(&build));

    folder.write("book/src/page.md", "{{#time <b>}}");
    assert_has(
        &server.shows("page.md:1: no implementation `&lt;b>`"),
        &["second()"],
    );
    folder.write("book/src/page.md", "{{#time fast}}");
    assert!(!server.shows(">100 ns<").contains("bb-error"));
    let local = results(&[("slow", "8", 400.0), ("fast", "8", 77.0)]);
    folder.write("results/local/demo.json", local.to_string());
    server.shows(">77.0 ns<");
    assert!(
        !folder
            .read("book/html/page.html")
            .contains("benchbook-build")
    );
}

#[test]
fn only_the_built_book_is_served_and_only_to_this_machine() {
    let folder = Folder::notebook("# Page");
    folder.write("book/src/a b/index.html", "inner");
    folder.write("secret", "the secret");
    let server = Server::start(&folder);
    assert!(server.host.starts_with("127.0.0.1:"));
    assert_has(&server.get("/a%20b/?search=x"), &[" 200 ", "inner"]);
    assert_has(&server.get("//a%20b"), &[" 302 ", "Location: /a%20b/\r"]);

    #[cfg(unix)]
    std::os::unix::fs::symlink("../../secret", folder.path("book/html/link")).unwrap();
    let absolute = format!("/{}", folder.path("secret").display());
    for path in [
        "/../../secret",
        "/%2e%2e%2f%2e%2e%2fsecret",
        &absolute,
        "/link",
        "/%",
    ] {
        let reply = server.get(path);
        assert!(
            reply.starts_with("HTTP/1.0 404") && !reply.contains("the secret"),
            "{path}"
        );
    }
    assert_has(&server.ask("GET /", "localhost.example"), &[" 403 "]);
    assert_has(&server.ask("GET /", "localhost:1"), &[" 200 "]);
    assert_has(&server.ask("DELETE /", &server.host), &[" 405 "]);

    let port = server.host.rsplit(':').next().unwrap();
    folder
        .run(&format!("serve --port {port}"))
        .refuses(&["cannot listen", "--port"]);
}
