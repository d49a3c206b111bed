//! The build script: notes the compiler, profile and flags for the machine record.

use std::{env, process::Command};

fn main() {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let version = Command::new(variable("RUSTC")).arg("--version").output();
    let rustc = version.map(|output| String::from_utf8_lossy(&output.stdout).into_owned());

    // A flag with a path in it may name someone's home folder.
    let flags = variable("CARGO_ENCODED_RUSTFLAGS").replace("-C\x1f", "-C");
    let is_codegen = |flag: &&str| flag.starts_with("-C") && !flag.contains(['/', '\\']);
    let flags: Vec<&str> = flags.split('\x1f').filter(is_codegen).collect();

    let profile = format!(
        "{}, opt-level {}",
        variable("PROFILE"),
        variable("OPT_LEVEL")
    );
    println!(
        "cargo::rustc-env=BENCHBOOK_RUSTC={}",
        rustc.unwrap_or_default().trim()
    );
    println!("cargo::rustc-env=BENCHBOOK_PROFILE={profile}");
    println!("cargo::rustc-env=BENCHBOOK_FLAGS={}", flags.join(" "));
    println!("cargo::rerun-if-changed=src/build.rs");
}
