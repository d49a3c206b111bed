//! Serves the last book that built. It is held in memory, so no request reaches the disk.

use std::io::{self, Cursor};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use tiny_http::{HTTPVersion, Header, Method, Request, Response, Server};

use crate::error::{Error, Result};
use crate::notebook::mdbook::Site;

const USUAL_PORT: u16 = 3000;
/// What the script in each page asks for, to learn of a new build.
const BUILD_PATH: &str = "/.benchbook-build";
const RELOAD_SCRIPT: &str = include_str!("reload.js");
/// Another name that leads here belongs to someone else's site, whose scripts could read the book.
const OWN_HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const ERROR_STYLE: &str = "position:fixed;inset:auto 0 0;z-index:1000;max-height:40vh;overflow:auto;margin:0;\
    padding:1em;white-space:pre-wrap;overflow-wrap:anywhere;font:14px/1.5 monospace;color:#fff;background:#8b1a1a";
const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";

type Reply = Response<Cursor<Vec<u8>>>;

pub(super) struct Preview {
    pub address: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    site: Option<Site>,
    error: Option<String>,
    /// Drawn anew for each build, so that a page also notices a server that was started again.
    build: u64,
}

impl Preview {
    pub(super) fn listen(port: Option<u16>) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listen = || -> io::Result<Server> {
            let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
            Server::from_listener(listener, None).map_err(io::Error::other)
        };
        let server = listen().map_err(|cause| {
            let port = port.unwrap_or(USUAL_PORT);
            Error::input(format!(
                "cannot listen on port {port}: {cause}; choose another with --port"
            ))
        })?;
        let preview = Self {
            address: format!("http://{}/", server.server_addr()),
            state: Arc::default(),
        };
        let state = Arc::clone(&preview.state);
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let reply = lock(&state).reply_to(&request);
                // A reader that stalls mustn't hold up the others.
                thread::spawn(move || send(reply, request));
            }
        });
        Ok(preview)
    }

    pub(super) fn show(&self, site: Site) {
        *lock(&self.state) = State {
            site: Some(site),
            error: None,
            build: fastrand::u64(..),
        };
    }

    /// Lays the error over the pages of the last book that built.
    pub(super) fn show_error(&self, error: &Error) {
        let mut state = lock(&self.state);
        (state.error, state.build) = (Some(error.to_string()), fastrand::u64(..));
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn reply_to(&self, request: &Request) -> Reply {
        let mut hosts = (request.headers().iter()).filter(|header| header.field.equiv("Host"));
        if !hosts.all(|host| is_own_host(host.value.as_str())) {
            return reply(
                403,
                TEXT,
                "This preview answers only as 127.0.0.1 or localhost.\n",
            );
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return reply(405, TEXT, "").with_header(header("Allow", "GET, HEAD"));
        }
        let url = request.url().split('?').next().unwrap_or_default();
        if url == BUILD_PATH {
            return reply(200, TEXT, self.build.to_string());
        }
        let path = file_of(url);
        let Some(site) = &self.site else {
            let status = if media_type(&path) == HTML { 200 } else { 404 };
            return self.page(status, b"<!DOCTYPE html><title>benchbook</title>");
        };
        match site.page(&path) {
            Some(page) if media_type(&path) == HTML => self.page(200, page),
            Some(file) => reply(200, media_type(&path), file),
            None if site.page(&path.join("index.html")).is_some() => {
                let folder = format!("/{}/", url.trim_matches('/'));
                reply(302, TEXT, "").with_header(header("Location", &folder))
            }
            None => self.page(
                404,
                site.page(Path::new("404.html")).unwrap_or(b"Not found"),
            ),
        }
    }

    /// The page with the error, if there is one, and the script that loads it again.
    fn page(&self, status: u16, html: &[u8]) -> Reply {
        let mut added = String::new();
        if let Some(error) = &self.error {
            let lines = error.replace('&', "&amp;").replace('<', "&lt;");
            added += &format!(
                "<pre id=\"bb-error\" role=\"alert\" style=\"{ERROR_STYLE}\"><b>The book doesn't build:</b>\n{lines}</pre>"
            );
        }
        added += &format!(
            "<script data-build=\"{}\" data-ask=\"{BUILD_PATH}\">\n{RELOAD_SCRIPT}</script>\n",
            self.build
        );
        let end = html.windows(7).rposition(|tag| tag == b"</body>");
        let (body, rest) = html.split_at(end.unwrap_or(html.len()));
        reply(status, HTML, [body, added.as_bytes(), rest].concat())
    }
}

fn is_own_host(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    OWN_HOSTS.iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// The file that a URL's path names, from the top of the site.
fn file_of(url: &str) -> PathBuf {
    let mut parts = url.trim_start_matches('/').split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let code = part
            .get(..2)
            .and_then(|code| u8::from_str_radix(code, 16).ok());
        bytes.push(code.unwrap_or(b'%'));
        bytes.extend(part.bytes().skip(if code.is_some() { 2 } else { 0 }));
    }
    if url.ends_with('/') {
        bytes.extend(b"index.html");
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}

fn media_type(path: &Path) -> &'static str {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str().unwrap_or_default() {
        "html" | "htm" => HTML,
        "css" => "text/css",
        "js" | "mjs" => "text/javascript",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "woff2" => "font/woff2",
        "pdf" => "application/pdf",
        "wasm" => "application/wasm",
        "txt" | "csv" | "rs" => TEXT,
        _ => "application/octet-stream",
    }
}

fn reply(status: u16, media_type: &str, body: impl Into<Vec<u8>>) -> Reply {
    Response::from_data(body)
        .with_status_code(status)
        .with_header(header("Content-Type", media_type))
        .with_header(header("Cache-Control", "no-cache"))
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("a request's line and our own headers are ASCII")
}

/// Answers in HTTP/1.0, after which a browser hangs up. tiny_http may leave a new connection waiting
/// for a thread until an open one ends.
fn send(reply: Reply, request: Request) -> io::Result<()> {
    let is_head = *request.method() == Method::Head;
    let mut writer = request.into_writer();
    reply.raw_print(&mut writer, HTTPVersion(1, 0), &[], is_head, None)?;
    writer.flush()
}
