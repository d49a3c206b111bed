//! Reading text files as they are really saved: UTF-8, or UTF-16 with its byte-order mark.

use std::{fs::File, io::Read, path::Path};

use encoding_rs::UTF_8;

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
    decode(&bytes)
}

fn too_long(limit: u64) -> String {
    format!(
        "it is longer than the limit of {}",
        units::bytes(limit as f64)
    )
}

fn decode(bytes: &[u8]) -> std::result::Result<String, String> {
    match UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.trim_start_matches('\u{FEFF}').into()),
        (_, encoding, true) if encoding != UTF_8 => {
            Err("it starts as UTF-16 but is cut or damaged".into())
        }
        (text, ..) => {
            let line = text
                .split(['\u{FFFD}', '\0'])
                .next()
                .map_or(0, |good| good.split('\n').count());
            Err(format!(
                "it is not UTF-8, or UTF-16 with a byte-order mark (see line {line}); save it as UTF-8"
            ))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn encodings_read_alike() {
        for text in ["\u{FEFF}1,µ", "\u{FEFF}\u{FEFF}1,µ"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in ["1,µ".as_bytes(), text.as_bytes(), &little, &big] {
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
        for bytes in [&b"1\n\xB5"[..], b"\n\x001\x00"] {
            assert!(read(bytes, 9).unwrap_err().contains("line 2"));
        }
    }
}
