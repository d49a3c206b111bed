//! Reading text files as they are really saved: UTF-8, or UTF-16 with its byte-order mark.

use std::{fs::File, io::Read, path::Path};

use encoding_rs::UTF_8;

use super::units;

/// Reads a whole file, refusing one of more than `limit` bytes. The error is the cause.
pub(crate) fn read_file(path: &Path, limit: u64) -> Result<String, String> {
    let file = File::open(path).map_err(|cause| cause.to_string())?;
    match file.metadata() {
        Ok(metadata) if metadata.is_file() && metadata.len() > limit => Err(too_long(limit)),
        _ => read(file, limit),
    }
}

/// Reads a stream to its end, giving up after `limit` bytes. The error is the cause.
pub(crate) fn read(source: impl Read, limit: u64) -> Result<String, String> {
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

fn decode(bytes: &[u8]) -> Result<String, String> {
    refuse_unmarked_utf16(bytes)?;
    match UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.trim_start_matches('\u{FEFF}').into()),
        (text, encoding, true) => {
            let good = text.split('\u{FFFD}').next().unwrap_or_default();
            let (name, line) = (encoding.name(), good.split('\n').count());
            Err(format!(
                "it is cut or not {name} text (see line {line}); save it as UTF-8"
            ))
        }
    }
}

/// Read as UTF-8, such a text would be valid but match nothing.
pub(crate) fn refuse_unmarked_utf16(bytes: &[u8]) -> Result<(), &'static str> {
    match bytes {
        [1..=0x7F, 0, ..] | [0, 1..=0x7F, ..] => {
            Err("it looks like UTF-16 without a byte-order mark; save it as UTF-8")
        }
        _ => Ok(()),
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
        assert!(read(&b"1\n\xB5"[..], 9).unwrap_err().contains("line 2"));
        assert!(
            read(&b"1\0"[..], 9)
                .unwrap_err()
                .contains("byte-order mark")
        );
    }
}
