//! Executed x86-64 instructions as text that holds no address.

use std::collections::BTreeMap;

use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter, Mnemonic, OpKind};
use object::{Architecture, Object, ObjectSegment};

use super::profile::Executed;

#[derive(Debug, PartialEq)]
pub(super) struct Instruction {
    /// Which program or library it is in.
    pub object: usize,
    pub address: u64,
    pub length: u64,
    pub times: u64,
    /// Of a jump, just its mnemonic.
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

/// The executed instructions of an ELF file, in order. None if it is for another processor.
pub(super) fn decode(
    binary: &[u8],
    object: usize,
    executed: &BTreeMap<u64, Executed>,
) -> Vec<Instruction> {
    let file = object::File::parse(binary).ok();
    let Some(file) = file.filter(|file| file.architecture() == Architecture::X86_64) else {
        return Vec::new();
    };
    let code_at = |address: u64| {
        file.segments().find_map(|segment| {
            let offset = usize::try_from(address.checked_sub(segment.address())?).ok()?;
            segment
                .data()
                .ok()?
                .get(offset..)
                .filter(|code| !code.is_empty())
        })
    };
    let decoded = executed.iter().filter_map(|(&address, executed)| {
        Some(Instruction {
            object,
            ..decode_one(code_at(address)?, address, executed)?
        })
    });
    decoded.collect()
}

pub(super) fn decode_one(code: &[u8], address: u64, executed: &Executed) -> Option<Instruction> {
    let decoded = Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode();
    if decoded.is_invalid() {
        return None;
    }
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_space_after_operand_separator(true);
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);

    let is_direct = decoded.op0_kind() == OpKind::NearBranch64;
    let (mut text, mut target) = (String::new(), None);
    if decoded.mnemonic() == Mnemonic::Call {
        let callee = executed
            .callee
            .as_ref()
            .and_then(|(_, name)| short_name(name));
        text = format!("call {}", callee.as_deref().unwrap_or("elsewhere"));
    } else if is_direct {
        formatter.format_mnemonic(&decoded, &mut text);
        target = Some(decoded.near_branch_target());
    } else {
        formatter.format(&decoded, &mut text);
        if decoded.is_ip_rel_memory_operand() {
            text.replace_range(text.find('[')?..=text.find(']')?, "[static]");
        }
    }
    Some(Instruction {
        object: 0,
        address,
        length: decoded.len() as u64,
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
