//! Names in columns under the chart, for when they don't fit at the ends of their lines.

use super::canvas::{Layout, Pixel};
use super::names;
use super::style::KEY_WIDTH;
use super::text::{Block, LINE_HEIGHT, widest};

/// From the start of a key to the start of its name.
pub(super) const INDENT: i32 = KEY_WIDTH + 6;
const COLUMN_GAP: i32 = 12;

pub(super) struct Legend {
    /// Each name and the top left of its entry, from the top of the legend.
    pub entries: Vec<(Block, Pixel)>,
    pub height: i32,
}

impl Legend {
    pub fn new(names: &[&str], layout: Layout) -> Self {
        let blocks = names::fit(names, layout.width() - INDENT - COLUMN_GAP, 3);
        let column_width = INDENT + widest(&blocks) + COLUMN_GAP;
        let most_columns = (layout.width() / column_width).max(1) as usize;
        let rows = blocks.len().div_ceil(most_columns).max(1);
        let columns = blocks.len().div_ceil(rows) as i32;
        let left = (layout.width() - columns * column_width + COLUMN_GAP) / 2;

        let (mut entries, mut height, mut top) = (Vec::new(), 0, 0);
        for (i, block) in blocks.into_iter().enumerate() {
            if i % rows == 0 {
                top = 10;
            }
            let at = (left + (i / rows) as i32 * column_width, top);
            top += block.height().max(LINE_HEIGHT) + 3;
            height = height.max(top);
            entries.push((block, at));
        }
        Self { entries, height }
    }
}
