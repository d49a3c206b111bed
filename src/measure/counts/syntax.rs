//! How objdump writes each processor's instructions.

#[derive(Clone, Copy)]
pub(super) enum Syntax {
    Intel,
    Arm,
}

/// An instruction's text, without any address.
pub(super) enum Form {
    /// Its mnemonic.
    Call(&'static str),
    /// The text before its target, and the target.
    Jump(String, u64),
    Other(String),
}

impl Syntax {
    pub(super) const NATIVE: Self = match cfg!(target_arch = "aarch64") {
        true => Self::Arm,
        false => Self::Intel,
    };

    /// What makes objdump write it, an instruction to a row.
    pub(super) fn options(self) -> &'static [&'static str] {
        match self {
            Self::Intel => &["-Mintel", "--insn-width=15"],
            Self::Arm => &[],
        }
    }

    pub(super) fn read(self, text: &str) -> Option<Form> {
        match self {
            Self::Intel => intel(text),
            Self::Arm => arm(text),
        }
    }
}

fn address(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim_start_matches("0x"), 16).ok()
}

fn intel(text: &str) -> Option<Form> {
    // Comments and symbols name addresses.
    let text = text.split(['#', '<']).next()?.to_lowercase();
    let is_padding = |word: &&str| ["bnd", "cs", "data16", "notrack"].contains(word);
    let words: Vec<&str> = text.split_whitespace().skip_while(is_padding).collect();
    let (&mnemonic, operands) = words.split_first()?;
    let is_jump = mnemonic.starts_with('j') || mnemonic.starts_with("loop");
    Some(match operands.first().and_then(|first| address(first)) {
        _ if mnemonic == "call" => Form::Call("call"),
        Some(target) if is_jump => Form::Jump(mnemonic.into(), target),
        _ if operands.is_empty() => Form::Other(mnemonic.into()),
        _ => Form::Other(format!(
            "{mnemonic} {}",
            tidied(mnemonic, &operands.join(" "))
        )),
    })
}

fn arm(text: &str) -> Option<Form> {
    let text = text.split('<').next()?;
    let words: Vec<&str> = text.split("//").next()?.split_whitespace().collect();
    let (mnemonic, (last, rest)) = (*words.first()?, words.split_last()?);
    let is_jump = ["b", "cbz", "cbnz", "tbz", "tbnz"].contains(&mnemonic)
        || mnemonic.starts_with("b.")
        || mnemonic.starts_with("bc.");
    // Only these take an address, and a load does so only without brackets.
    let names_static = mnemonic.starts_with("adr")
        || ["ldr", "ldrsw", "prfm"].contains(&mnemonic) && !text.contains('[');
    Some(match address(last) {
        _ if mnemonic == "bl" => Form::Call("bl"),
        _ if mnemonic.starts_with("blr") => Form::Call("blr"),
        Some(target) if is_jump => Form::Jump(rest.join(" "), target),
        Some(_) if names_static => Form::Other(format!("{} [static]", rest.join(" "))),
        _ => Form::Other(words.join(" ")),
    })
}

/// Operands without a static's address, or a size that a register already gives.
fn tidied(mnemonic: &str, operands: &str) -> String {
    let is_register = |operand: &str| {
        operand.starts_with(char::is_alphabetic) && operand.chars().all(char::is_alphanumeric)
    };
    let changes_size = ["movzx", "movsx", "cvt", "broadcast"]
        .iter()
        .any(|part| mnemonic.contains(part));
    let is_size_plain = !changes_size && operands.split(',').any(is_register);
    let tidy = |operand: &str| {
        let operand = match operand.split_once(" ptr ") {
            Some((size, place)) if is_size_plain && !size.contains(' ') => place,
            _ => operand,
        };
        match operand.split_once("[rip") {
            Some((size, _)) => format!("{size}[static]"),
            None => operand
                .replace("*1]", "]")
                .replace("*1+", "+")
                .replace("*1-", "-")
                .replace("+0x0]", "]"),
        }
    };
    Vec::from_iter(operands.split(',').map(tidy)).join(", ")
}
