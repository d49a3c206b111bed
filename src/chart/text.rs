//! How much room text takes. The reader's fonts are unknown, so every estimate errs on the wide side.

use unicode_width::UnicodeWidthChar;

pub(super) const LINE_HEIGHT: i32 = 16;

/// The sizes agree with the stylesheet's.
#[derive(Clone, Copy)]
pub(super) enum Font {
    /// Proportional, 13 px.
    Prose,
    /// Monospaced, 12 px.
    Name,
}

impl Font {
    pub fn width(self, text: &str) -> i32 {
        text.chars().map(|c| self.advance(c)).sum::<f64>().ceil() as i32
    }

    fn advance(self, c: char) -> f64 {
        match (self, c) {
            (Self::Name, ' '..='~' | '…') => 7.3,
            (Self::Prose, ' ' | ',' | '.' | ':' | ';' | '\'' | 'i' | 'j' | 'l') => 4.4,
            (Self::Prose, 'f' | 'r' | 't' | '(' | ')' | '-' | '/') => 5.5,
            (Self::Prose, 'a'..='l' | 'n'..='v' | 'x'..='z' | '0'..='9' | 'µ') => 8.3,
            (Self::Prose, 'm' | 'w' | 'M' | 'W' | '@' | '%' | '…') => 13.0,
            _ => match c.width() {
                Some(0) => 0.0,
                Some(2..) => 15.0,
                _ => 11.0,
            },
        }
    }

    /// How many bytes of `characters` fit in `width`.
    fn fitting(self, characters: impl Iterator<Item = char>, width: i32) -> usize {
        let mut room = f64::from(width);
        let fits = |&c: &char| {
            room -= self.advance(c);
            room >= 0.0
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    }

    /// The longest start of `text` that fits in `width`.
    pub fn head(self, text: &str, width: i32) -> &str {
        &text[..self.fitting(text.chars(), width)]
    }

    /// The longest end of `text` that fits in `width`.
    pub fn tail(self, text: &str, width: i32) -> &str {
        text[text.len() - self.fitting(text.chars().rev(), width)..]
            .trim_start_matches(|c: char| c.width() == Some(0))
    }

    /// `text`, without its middle if it is wider than `width`.
    pub fn shorten(self, text: &str, width: i32) -> String {
        if self.width(text) <= width {
            return text.into();
        }
        let half = (width - self.width("…")) / 2;
        format!("{}…{}", self.head(text, half), self.tail(text, half))
    }

    /// Breaks after a space or a separator where that wastes less than half a line.
    pub fn wrap(self, text: &str, width: i32) -> Block {
        let mut lines = Vec::new();
        let mut rest = text.trim();
        while let Some(first) = rest.chars().next() {
            let head = self.head(rest, width);
            let end = match head.rfind([' ', '/', '-', '_', ':', ',']) {
                Some(at) if head.len() < rest.len() && at >= head.len() / 2 => at + 1,
                _ => head.len().max(first.len_utf8()),
            };
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        Block { font: self, lines }
    }

    /// Wraps about `lines` lines of `text` and leaves out the middle of anything longer.
    pub fn fit(self, text: &str, width: i32, lines: i32) -> Block {
        self.wrap(&self.shorten(text, width * lines), width)
    }
}

/// Text broken into lines.
pub(super) struct Block {
    pub font: Font,
    pub lines: Vec<String>,
}

impl Block {
    pub fn width(&self) -> i32 {
        let widths = self.lines.iter().map(|line| self.font.width(line));
        widths.max().unwrap_or(0)
    }

    pub fn height(&self) -> i32 {
        self.lines.len() as i32 * LINE_HEIGHT
    }
}

pub(super) fn widest<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> i32 {
    blocks.into_iter().map(Block::width).max().unwrap_or(0)
}
