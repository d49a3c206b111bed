//! Turning a card by 180°.

/// What a face shows upside down, unless it is unreadable.
pub(crate) fn turned(face: &str) -> Option<String> {
    face.chars()
        .rev()
        .map(|digit| match digit {
            '0' | '1' | '2' | '5' | '8' => Some(digit),
            '6' => Some('9'),
            '9' => Some('6'),
            _ => None,
        })
        .collect()
}
