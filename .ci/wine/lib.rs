#![allow(dead_code, unfulfilled_lint_expectations, unused_imports)]

#[path = "../../src/os/mod.rs"]
mod os;
