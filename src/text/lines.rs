//! Line numbers for offsets into a text.

/// Counts lines from the last offset asked for, so that many offsets in order cost one pass.
pub(crate) struct LineCounter<'a> {
    text: &'a [u8],
    counted: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text: text.as_bytes(),
            counted: 0,
            line: 1,
        }
    }

    /// The line, from 1, of an offset that is no smaller than the last one.
    pub(crate) fn line_at(&mut self, offset: usize) -> usize {
        let passed = self.text.iter().take(offset).skip(self.counted);
        self.line += passed.filter(|&&byte| byte == b'\n').count();
        self.counted = offset;
        self.line
    }
}
