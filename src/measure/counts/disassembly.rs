//! Executed instructions as text that holds no address.

use std::collections::HashMap;
use std::process::Command;

use super::binutils;
use super::profile::Executed;
use super::syntax::{Form, Syntax};
use crate::error::Result;

/// Disassembling a gap of this many bytes takes about as long as starting objdump again.
const WIDEST_GAP: u64 = 32 << 10;
const LONGEST_INSTRUCTION: u64 = 15;

#[derive(Debug, PartialEq)]
pub(super) struct Instruction {
    /// Which program or library it is in.
    pub object: usize,
    pub address: u64,
    pub length: u64,
    pub times: u64,
    /// Of a jump, all but its target.
    pub text: String,
    /// Where a jump leads.
    pub target: Option<u64>,
    pub function: Option<String>,
}

impl Instruction {
    pub(super) fn follows(&self, before: &Self) -> bool {
        self.object == before.object && self.address == before.address + before.length
    }
}

/// The instructions of an ELF file that were executed at least `fewest` times, in order.
pub(super) fn decode(
    binary: &str,
    object: usize,
    executed: &HashMap<u64, Executed>,
    fewest: u64,
) -> Result<Vec<Instruction>> {
    let frequent = executed.iter().filter(|(_, each)| each.times >= fewest);
    let mut addresses: Vec<u64> = frequent.map(|(&address, _)| address).collect();
    addresses.sort();
    let mut decoded = Vec::new();
    for stretch in addresses.chunk_by(|a, b| b - a <= WIDEST_GAP) {
        let end = stretch[stretch.len() - 1] + LONGEST_INSTRUCTION;
        let listing = binutils::output(
            Command::new("objdump")
                .arg("--disassemble")
                .args(Syntax::NATIVE.options())
                .arg(format!("--start-address={}", stretch[0]))
                .arg(format!("--stop-address={end}"))
                .arg(binary),
        )?;
        let rows = listing
            .lines()
            .filter_map(|row| parse(Syntax::NATIVE, row, object, executed));
        decoded.extend(rows.filter(|instruction| instruction.times >= fewest));
    }
    Ok(decoded)
}

/// Reads objdump's address, bytes and text. None for any other row, or an instruction that never ran.
pub(super) fn parse(
    syntax: Syntax,
    row: &str,
    object: usize,
    executed: &HashMap<u64, Executed>,
) -> Option<Instruction> {
    let (address, rest) = row.trim_start().split_once(":\t")?;
    let (bytes, text) = rest.split_once('\t')?;
    let address = u64::from_str_radix(address, 16).ok()?;
    let executed = executed.get(&address)?;

    let (text, target) = match syntax.read(text)? {
        Form::Call(mnemonic) => {
            let callee = executed.callee.as_ref();
            let callee = callee.and_then(|(_, name)| short_name(name));
            let callee = callee.as_deref().unwrap_or("elsewhere");
            (format!("{mnemonic} {callee}"), None)
        }
        Form::Jump(text, target) => (text, Some(target)),
        Form::Other(text) => (text, None),
    };
    Some(Instruction {
        object,
        address,
        length: bytes.bytes().filter(u8::is_ascii_hexdigit).count() as u64 / 2,
        times: executed.times,
        text,
        target,
        function: short_name(&executed.function),
    })
}

/// A function's last name, such as `hash_one`. None where valgrind knows only its address.
fn short_name(function: &str) -> Option<String> {
    let mut depth = 0usize;
    let mut outside = String::new();
    // Valgrind writes a recursion's depth after `'`, and a symbol's version after `@`.
    for character in function.replace("->", "").chars() {
        match character {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            '\'' | '@' if depth == 0 => break,
            _ if depth == 0 => outside.push(character),
            _ => {}
        }
    }
    let is_hash =
        |name: &str| name.len() == 17 && name.bytes().skip(1).all(|byte| byte.is_ascii_hexdigit());
    let mut names = outside.rsplit("::").filter(|name| !is_hash(name));
    let name = names.find(|name| !name.is_empty() && !name.starts_with('{'))?;
    (!name.starts_with("0x")).then(|| name.split('.').next().unwrap_or(name).into())
}
