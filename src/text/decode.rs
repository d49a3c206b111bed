//! Reading text files as they are really saved: UTF-8 or UTF-16, with or without a byte-order mark.

use std::{fs::File, io::Read, path::Path};

use super::units;
use crate::error::{Error, Result};

/// Reads a whole file, refusing one of more than `limit` bytes.
pub(crate) fn read_file(path: &Path, limit: u64) -> Result<String> {
    let file = File::open(path).map_err(|cause| Error::file(path, cause))?;
    let text = match file.metadata() {
        Ok(metadata) if metadata.is_file() && metadata.len() > limit => Err(too_long(limit)),
        _ => read(file, limit),
    };
    text.map_err(|cause| Error::file(path, cause))
}

/// Reads a stream to its end, giving up after `limit` bytes. The error is the cause.
pub(crate) fn read(source: impl Read, limit: u64) -> std::result::Result<String, String> {
    let mut bytes = Vec::new();
    source
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| cause.to_string())?;
    if bytes.len() as u64 > limit {
        return Err(too_long(limit));
    }
    decode(bytes)
}

fn too_long(limit: u64) -> String {
    format!(
        "it is longer than the limit of {}",
        units::bytes(limit as f64)
    )
}

fn decode(bytes: Vec<u8>) -> std::result::Result<String, String> {
    let mut text = match ByteOrder::of_utf16(&bytes) {
        Some(order) => utf16(&bytes, order)?,
        None => String::from_utf8(bytes).map_err(|error| {
            let byte = error.utf8_error().valid_up_to() + 1;
            format!("it is not UTF-8 or UTF-16 text (see byte {byte}); save it as UTF-8")
        })?,
    };
    text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
    Ok(text)
}

#[derive(Clone, Copy)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    /// The order of a text that starts as UTF-16 does, with its mark or with an ASCII character.
    pub(crate) fn of_utf16(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(Self::Little),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(Self::Big),
            _ => None,
        }
    }

    pub(crate) fn bytes(self, unit: u16) -> [u8; 2] {
        match self {
            Self::Little => unit.to_le_bytes(),
            Self::Big => unit.to_be_bytes(),
        }
    }
}

/// Decodes UTF-16, and keeps its mark. The error is the cause.
pub(crate) fn utf16(bytes: &[u8], order: ByteOrder) -> std::result::Result<String, String> {
    let unit = match order {
        ByteOrder::Little => u16::from_le_bytes,
        ByteOrder::Big => u16::from_be_bytes,
    };
    let (pairs, rest) = bytes.as_chunks::<2>();
    let damaged = || "it starts as UTF-16 but is cut or damaged".to_owned();
    let characters = || char::decode_utf16(pairs.iter().copied().map(unit));
    let length: Option<usize> = characters().map(|c| Some(c.ok()?.len_utf8())).sum();
    let length = length.filter(|_| rest.is_empty()).ok_or_else(damaged)?;
    let mut text = String::new();
    text.try_reserve_exact(length)
        .map_err(|_| "there is too little memory to read it")?;
    text.extend(characters().flatten());
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn encodings_read_alike() {
        for text in ["1,µ", "\u{FEFF}1,µ"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(read(bytes, 100).unwrap(), "1,µ");
            }
        }
    }

    #[test]
    fn endless_and_damaged_input_is_refused() {
        assert!(
            read(std::io::repeat(b'1'), 1000)
                .unwrap_err()
                .contains("limit of 1 kB")
        );
        assert!(
            read(&[0xFF, 0xFE, b'1'][..], 9)
                .unwrap_err()
                .contains("cut")
        );
        assert!(read(&[b'1', 0xB5][..], 9).unwrap_err().contains("byte 2"));
    }
}
