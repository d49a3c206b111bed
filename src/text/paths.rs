//! Takes folders out of text that is stored with results, since a path may name its user.

/// An option or its value, in which an absolute path has only its file name.
pub(crate) fn without_folders(word: &str) -> String {
    let is_absolute = |text: &str| {
        matches!(
            text.as_bytes(),
            [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]
        )
    };
    let values = word
        .match_indices(['=', '"', '\'', ',', ' '])
        .map(|(at, _)| at + 1);
    let start = [0]
        .into_iter()
        .chain(values)
        .find(|&at| is_absolute(&word[at..]));
    match start.zip(word.rsplit_once(['/', '\\'])) {
        Some((start, (_, file))) => format!("{}…/{file}", &word[..start]),
        None => word.into(),
    }
}

/// A name with `~` for this user's home folder. Any other `/home/…` may be a web address, and stays.
#[cfg(feature = "notebook")]
pub(crate) fn without_home(text: &str) -> String {
    let home = std::env::home_dir().unwrap_or_default();
    with_tilde(text, home.to_string_lossy().trim_end_matches('/'))
}

#[cfg(feature = "notebook")]
fn with_tilde(text: &str, home: &str) -> String {
    if home.is_empty() {
        return text.into();
    }
    let mut parts = text.split(home);
    let mut cleaned = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_other_folder = part.starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c));
        cleaned.extend([if is_other_folder { home } else { "~" }, part]);
    }
    cleaned
}

/// An error message with `~` for each home folder, this user's or that of whoever ran another tool.
pub(crate) fn without_home_folders(message: &str) -> String {
    const PARENTS: [&str; 4] = ["/home/", "/Users/", "\\Users\\", "\\\\Users\\\\"];
    let own = std::env::home_dir().filter(|home| home.components().count() > 2);
    let own = own.as_deref().and_then(|home| home.to_str());
    let mut message = match own.filter(|own| !PARENTS.iter().any(|parent| own.contains(parent))) {
        Some(own) => message.replace(own, "~"),
        None => message.into(),
    };
    for parent in PARENTS.into_iter().rev() {
        let mut parts = message.split(parent);
        let mut cleaned = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            // What leads up to the folder, such as `C:` or `/mnt/c`, goes with it.
            let is_in_path = |c: char| c.is_alphanumeric() || "/\\:".contains(c);
            cleaned.truncate(cleaned.trim_end_matches(is_in_path).len());
            // A user's name may have spaces where a slash shows its end.
            let ends = |marks: &str| part.find(|c| marks.contains(c)).unwrap_or(part.len());
            let end = Some(ends("/\\\"'`:,;)\n"))
                .filter(|&end| part[end..].starts_with(['/', '\\', '"', '\'']))
                .unwrap_or_else(|| ends(" \"'`:,;)\n"));
            cleaned.extend(["~", &part[end..]]);
        }
        message = cleaned;
    }
    message
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_home_folder_becomes_a_tilde() {
        for (message, stored) in [
            ("cannot open /home/ann/data.txt", "cannot open ~/data.txt"),
            ("in /Users/ann: no file", "in ~: no file"),
            (
                "'C:\\Users\\Ann Lee\\a' and '/var/home/bo'",
                "'~\\a' and '~'",
            ),
            ("\"C:\\\\Users\\\\ann\\\\a\"", "\"~\\\\a\""),
            ("no home for /usr/lib", "no home for /usr/lib"),
        ] {
            assert_eq!(super::without_home_folders(message), stored);
        }
    }

    #[test]
    fn an_absolute_path_in_an_option_keeps_only_its_file_name() {
        for (word, stored) in [
            ("/home/Ann Lee/fast.toml", "…/fast.toml"),
            ("--config=C:\\Users\\ann\\fast.toml", "--config=…/fast.toml"),
            ("target.x.linker='/home/ann/cc'", "target.x.linker='…/cc'"),
            ("serde/derive,simd", "serde/derive,simd"),
        ] {
            assert_eq!(super::without_folders(word), stored);
        }
    }

    #[cfg(feature = "notebook")]
    #[test]
    fn a_folder_whose_name_only_begins_like_the_home_folder_stays() {
        let stored = super::with_tilde("/root/du /rootfs /root", "/root");
        assert_eq!(stored, "~/du /rootfs ~");
    }
}
