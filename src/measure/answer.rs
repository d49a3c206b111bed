//! As much of an answer as travels between processes.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

const EXCERPT_LENGTH: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answer {
    /// The start of its text.
    pub excerpt: String,
    /// A hash of all its text.
    pub fingerprint: u64,
    /// A hash that ignores the order of the text, as a hash set prints in a new order every time.
    pub unordered: u64,
    /// Whether the text holds `NaN`, which is not equal to itself.
    pub has_nan: bool,
    /// Whether the text holds braces, as that of every set and map does.
    pub has_braces: bool,
}

impl Answer {
    /// Whether the two print the same, but for the order of the entries in a set or map.
    pub(crate) fn prints_like(&self, other: &Self) -> bool {
        self == other || self.has_braces && self.unordered == other.unordered
    }
}

/// Hashes a text of any length, and keeps its start.
#[derive(Default)]
pub(crate) struct AnswerWriter {
    start: Vec<u8>,
    hasher: DefaultHasher,
    unordered: u64,
    last_bytes: [u8; 3],
    has_nan: bool,
    has_braces: bool,
}

impl AnswerWriter {
    pub(crate) fn finish(self) -> Answer {
        let text = String::from_utf8_lossy(&self.start);
        Answer {
            excerpt: match text.char_indices().nth(EXCERPT_LENGTH) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text.trim_end().into(),
            },
            fingerprint: self.hasher.finish(),
            unordered: self.unordered,
            has_nan: self.has_nan,
            has_braces: self.has_braces,
        }
    }
}

impl Write for AnswerWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = (4 * (EXCERPT_LENGTH + 1)).saturating_sub(self.start.len());
        self.start.extend(bytes.iter().take(room));
        self.hasher.write(bytes);
        for &byte in bytes {
            self.unordered = (self.unordered).wrapping_add((u64::from(byte) + 257).wrapping_pow(9));
            self.last_bytes = [self.last_bytes[1], self.last_bytes[2], byte];
            self.has_nan |= self.last_bytes == *b"NaN";
            self.has_braces |= byte == b'{';
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
