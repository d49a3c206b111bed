//! Asks cargo which compiler, flags and target a build gets, from whichever setting they come.
//! Cargo tells only build scripts, so an empty package with one is checked under the same settings.

use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::invocation::{Invocation, output};

const PACKAGE: [(&str, &str); 3] = [
    (
        "Cargo.toml",
        "[package]\nname = 'benchbook-probe'\nversion = '0.0.0'\n[lib]\npath = 'lib.rs'\n[workspace]\n",
    ),
    ("lib.rs", "#![no_std]"),
    (
        "build.rs",
        r#"fn main() {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let version = std::process::Command::new(variable("RUSTC")).arg("-V").output().unwrap();
    println!("cargo:rustc-env=VERSION={}", String::from_utf8_lossy(&version.stdout));
    println!("cargo:rustc-env=TRIPLE={}", variable("TARGET"));
    println!("cargo:rustc-env=FLAGS={}", variable("CARGO_ENCODED_RUSTFLAGS"));
    println!("cargo:rustc-env=HOST={}", variable("HOST"));
    println!("cargo:rerun-if-changed=build.rs");
}"#,
    ),
];

/// The options that can change what is asked here.
const SETTINGS: [&str; 4] = ["--config=", "--target=", "--offline", "-Z"];

pub(super) struct Compiler {
    pub version: String,
    /// The flags for code generation, or `none`.
    pub flags: String,
    /// The host's and the targets'.
    pub triples: Vec<String>,
}

/// One line of cargo's JSON messages, where it tells of a build script.
#[derive(Deserialize)]
struct Script {
    env: Vec<(String, String)>,
}

impl Compiler {
    /// `folder` is for the package and its build. The error is the cause.
    pub(super) fn of(cargo: &Invocation, folder: &Path) -> Result<Self, String> {
        let unwritable = |cause| format!("cannot write in {}: {cause}", folder.display());
        fs::create_dir_all(folder).map_err(unwritable)?;
        for (name, text) in PACKAGE {
            if !fs::read_to_string(folder.join(name)).is_ok_and(|found| found == text) {
                fs::write(folder.join(name), text).map_err(unwritable)?;
            }
        }
        let settings = cargo.options.iter().filter(|option| {
            (SETTINGS.iter()).any(|start| option.to_string_lossy().starts_with(start))
        });
        let mut check = cargo.cargo();
        check
            .args(["check", "--message-format=json-render-diagnostics"])
            .args(settings);
        check.arg("--manifest-path").arg(folder.join("Cargo.toml"));
        for variable in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
            check.env(variable, folder.join("target"));
        }
        let messages = output(&mut check)?.data;
        let scripts =
            (messages.lines()).filter_map(|line| serde_json::from_str::<Script>(line).ok());
        let told = Vec::from_iter(scripts.flat_map(|script| script.env));
        let all = |wanted: &'static str| {
            (told.iter().filter(move |(name, _)| name == wanted)).map(|(_, value)| value.clone())
        };
        let mut triples = Vec::from_iter(all("TRIPLE").chain(all("HOST")));
        triples.sort();
        triples.dedup();
        Ok(Self {
            version: (all("VERSION").next()).ok_or("cargo didn't say which compiler it uses")?,
            flags: crate::results::build::speed_flags(
                all("FLAGS").next().unwrap_or_default().split('\x1f'),
            ),
            triples,
        })
    }
}
