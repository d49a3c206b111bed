//! A text file that can be changed in one place and keep every other byte, however it was saved.

use std::fs;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};
use crate::text::decode;

pub(super) struct SavedText {
    /// The whole text, with any byte-order mark.
    pub text: String,
    /// Windows-1252 stands for every code page, since it reads any byte and writes it back unchanged.
    encoding: &'static Encoding,
}

impl SavedText {
    pub(super) fn read(path: &Path) -> Result<Self> {
        if !path.is_file() {
            return Err(Error::file(path, "it is not a file"));
        }
        let bytes = fs::read(path).map_err(|cause| Error::file(path, cause))?;
        decode::refuse_unmarked_utf16(&bytes).map_err(|cause| Error::file(path, cause))?;
        let encoding = match UTF_8.decode(&bytes) {
            (_, encoding, true) if encoding == UTF_8 => WINDOWS_1252,
            (_, encoding, _) => encoding,
        };
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
        let text = text
            .ok_or_else(|| Error::file(path, "it starts as UTF-16 but is cut or damaged"))?
            .into();
        Ok(Self { text, encoding })
    }

    /// New text as this file can hold it: with its line ends, and in a code page with entities.
    pub(super) fn spelling(&self, new: &str) -> String {
        let line_end = (["\r\n", "\n", "\r"].into_iter()).find(|end| self.text.contains(end));
        let new = new.replace('\n', line_end.unwrap_or("\n"));
        match self.encoding == WINDOWS_1252 {
            true => with_entities(&new),
            false => new,
        }
    }

    pub(super) fn encode(&self, text: &str) -> Vec<u8> {
        // encoding_rs writes every encoding but UTF-16.
        let units = text.encode_utf16();
        match self.encoding {
            encoding if encoding == UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
            encoding => encoding.encode(text).0.into(),
        }
    }
}

/// The text in ASCII, with `&#215;` for `×`.
pub(super) fn with_entities(text: &str) -> String {
    let spell = |c: char| match c.is_ascii() {
        true => c.to_string(),
        false => format!("&#{};", u32::from(c)),
    };
    text.chars().map(spell).collect()
}
