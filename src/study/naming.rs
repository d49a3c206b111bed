//! Names for implementations that were given none, and the types of generic ones.

use super::plan::ImplementationPlan;

/// Takes the first of these that no other implementation shares: the end of the function's path,
/// all of it, and then the same of its set-up. A closure has neither.
pub(super) fn settle(plans: &mut [ImplementationPlan]) {
    let choices = Vec::from_iter(plans.iter().map(|plan| {
        let set_up = plan.set_up.as_ref().map(|set_up| &set_up.written);
        let paths = [Some(&plan.written), set_up].map(|written| path(written?));
        let names = |path: Option<String>| [path.as_deref().map(|path| ending(path).into()), path];
        paths.map(names).concat()
    }));
    for (plan, own) in plans.iter_mut().zip(&choices) {
        let is_own = |&rank: &usize| {
            let sharers = choices.iter().filter(|other| other[rank] == own[rank]);
            own[rank].is_some() && sharers.count() == 1
        };
        let rank = (0..own.len()).find(is_own).unwrap_or(1);
        plan.name = plan.name.take().or_else(|| own[rank].clone());
    }
}

fn path(written: &str) -> Option<String> {
    let path = String::from_iter(written.split_whitespace()).replace("::<", "<");
    (!path.contains('|')).then_some(path)
}

/// A path's last segment, with its generic arguments.
fn ending(path: &str) -> &str {
    let mut depth = 0;
    for (at, character) in path.char_indices().rev() {
        match character {
            '>' if !path[..at].ends_with('-') => depth += 1,
            '<' => depth -= 1,
            ':' if depth == 0 => return &path[at + 1..],
            _ => {}
        }
    }
    path
}

/// The generic arguments in the `type_name` of a function, or of the function around a closure.
pub(super) fn types(type_name: &str) -> Option<String> {
    let is_pointer = type_name.starts_with("fn(") || type_name.starts_with("for<");
    let (_, arguments) = ending(type_name.trim_end_matches("::{{closure}}")).split_once('<')?;
    let types = arguments.strip_suffix('>')?.trim_start_matches("'_, ");
    (!is_pointer && types != "'_").then(|| types.into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_generic_function_has_types() {
        for (name, types) in [
            ("maps::fill<a::Map<u64, b::Fx>>", Some("a::Map<u64, b::Fx>")),
            ("maps::rival<'_, u8, 4>::{{closure}}", Some("u8, 4")),
            ("maps::call<fn() -> a::B>", Some("fn() -> a::B")),
            ("maps::fill", None),
            ("maps::words<'_>", None),
            ("<a::Fx<u8> as a::Hash>::of", None),
            ("fn(&[u8]) -> alloc::vec::Vec<u8>", None),
        ] {
            assert_eq!(super::types(name).as_deref(), types, "{name}");
        }
    }
}
