//! The names and strings in a run of tokens. Local variables count too, which only widens a watch.

/// Common words that name nothing of the user's.
const BUILT_IN: [&str; 32] = [
    "as", "bool", "const", "else", "f32", "f64", "fn", "for", "i16", "i32", "i64", "i8", "if",
    "impl", "in", "let", "loop", "match", "move", "mut", "pub", "return", "self", "static", "str",
    "u16", "u32", "u64", "u8", "usize", "where", "while",
];

#[derive(Default)]
pub(super) struct Mentions {
    /// Such as `turned` and `super::deck::Deck`, in order.
    pub paths: Vec<Vec<String>>,
    /// Called after a `.`, or named after `::`.
    pub members: Vec<String>,
    /// The methods called directly on a variable or field.
    pub methods_of_variables: Vec<String>,
    pub macros: Vec<String>,
    /// Without their quotes.
    pub strings: Vec<String>,
}

impl Mentions {
    pub(super) fn of(tokens: &[String]) -> Self {
        let mut mentions = Self::default();
        let token = |at: usize| tokens.get(at).map_or("", String::as_str);
        let mut at = 0;
        while at < tokens.len() {
            let before = [2, 1].map(|back| token(at.wrapping_sub(back)));
            let (this, next) = (token(at), token(at + 1));
            at += 1;
            if let Some(string) = string(this) {
                mentions.add_string(string);
            } else if this == "use" && next != "<" {
                while !["", ";"].contains(&token(at)) {
                    at += 1;
                }
            } else if !is_name(this)
                || before[1] == "fn"
                || before[1] == "$" && this != "crate"
                || BUILT_IN.contains(&this) && next != ":"
            {
                continue;
            } else if before[1] == "." && before[0] != "." {
                if next == "(" || next == ":" {
                    mentions.members.push(plain(this));
                    mentions.methods_of_variables.extend(
                        before[0]
                            .starts_with(char::is_lowercase)
                            .then(|| plain(this)),
                    );
                }
            } else {
                let mut path = vec![plain(this)];
                while token(at) == ":" && token(at + 1) == ":" && is_name(token(at + 2)) {
                    path.push(plain(token(at + 2)));
                    at += 3;
                }
                // As in `<T>::new` or `T::new`, but not `mem::replace`.
                let first = path.first().filter(|_| before == [":", ":"]);
                let later = path.windows(2).filter(|pair| may_be_type(&pair[0]));
                mentions
                    .members
                    .extend(first.into_iter().chain(later.map(|pair| &pair[1])).cloned());
                if token(at) == "!" {
                    mentions.macros.extend(path.last().cloned());
                }
                mentions.paths.push(path);
            }
        }
        mentions
    }

    fn add_string(&mut self, string: &str) {
        // A format string names constants, as in "{WIDTH}".
        for placeholder in string.split('{').skip(1) {
            let names = placeholder.split('}').next().unwrap_or_default();
            let names = names.split([':', '.', '$']).filter(|name| is_name(name));
            self.paths.extend(names.map(|name| vec![name.into()]));
        }
        self.strings.push(string.into());
    }
}

/// Whether a name before `::` may be a type's: any but those of the standard library's usual modules.
fn may_be_type(name: &str) -> bool {
    ![
        "std", "core", "mem", "iter", "ptr", "cmp", "fmt", "fs", "io", "super", "crate",
    ]
    .contains(&name)
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !token.contains(['"', '\''])
}

/// What a string literal holds, with its escapes as written.
pub(super) fn string(token: &str) -> Option<&str> {
    Some(token.split_once('"')?.1.rsplit_once('"')?.0)
}

fn plain(name: &str) -> String {
    name.trim_start_matches("r#").into()
}
