//! A text file that can be changed in one place and keep every other byte, however it was saved.

use std::fs;
use std::path::Path;

use crate::error::{Error, Result};
use crate::text::decode;

pub(super) struct SavedText {
    /// With its byte-order mark, if it has one.
    pub text: String,
    encoding: Encoding,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(decode::ByteOrder),
    /// Some code page, or damaged UTF-8. Each character of the text stands for one byte.
    Bytes,
}

impl SavedText {
    pub(super) fn read(path: &Path) -> Result<Self> {
        if !path.is_file() {
            return Err(Error::file(path, "it is not a file"));
        }
        let bytes = fs::read(path).map_err(|cause| Error::file(path, cause))?;
        let (text, encoding) = match decode::ByteOrder::of_utf16(&bytes) {
            Some(order) => {
                let text =
                    decode::utf16(&bytes, order).map_err(|cause| Error::file(path, cause))?;
                (text, Encoding::Utf16(order))
            }
            None => match String::from_utf8(bytes) {
                Ok(text) => (text, Encoding::Utf8),
                Err(error) => {
                    let characters = error.as_bytes().iter().copied().map(char::from);
                    (characters.collect(), Encoding::Bytes)
                }
            },
        };
        Ok(Self { text, encoding })
    }

    /// What a part of the text says: the opposite of [`Self::spelling`].
    pub(super) fn meaning(&self, part: &str) -> String {
        let Encoding::Bytes = self.encoding else {
            return spelt_out(part);
        };
        // Of a headline's own characters, only the dash is in Windows' code page but not in Latin-1.
        let meaning = String::from_utf8(self.encode(part));
        spelt_out(&meaning.unwrap_or_else(|_| part.replace('\u{96}', "–")))
    }

    /// New text as this file can hold it: with its line ends, and with entities where its code page
    /// isn't known.
    pub(super) fn spelling(&self, new: &str) -> String {
        let mut spelling = String::new();
        let line_end = (["\r\n", "\n", "\r"].into_iter()).find(|end| self.text.contains(end));
        for c in new.chars() {
            match (c, self.encoding) {
                ('\n', _) => spelling += line_end.unwrap_or("\n"),
                ('\u{80}'.., Encoding::Bytes) => spelling += &format!("&#{};", u32::from(c)),
                _ => spelling.push(c),
            }
        }
        spelling
    }

    pub(super) fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            Encoding::Utf8 => text.into(),
            Encoding::Utf16(order) => text
                .encode_utf16()
                .flat_map(|unit| order.bytes(unit))
                .collect(),
            Encoding::Bytes => text.chars().map(|c| c as u8).collect(),
        }
    }
}

/// The text with the characters beyond ASCII in place of their entities.
fn spelt_out(text: &str) -> String {
    let mut parts = text.split("&#");
    let mut spelt = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let entity = part.split_once(';').and_then(|(number, rest)| {
            let c = char::from_u32(number.parse().ok()?)?;
            (!c.is_ascii()).then_some((c, rest))
        });
        match entity {
            Some((c, rest)) => spelt.extend([c].into_iter().chain(rest.chars())),
            None => spelt.extend(["&#", part]),
        }
    }
    spelt
}
