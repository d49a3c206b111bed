//! Names at the ends of their lines, which spares the reader a trip to a legend.

use std::ops::Range;

use super::canvas::Pixel;
use super::frame::Frame;
use super::text::{Block, LINE_HEIGHT};

/// From the frame to the names in the margin: room for a leader and a symbol.
pub(super) const INDENT: i32 = 34;

/// The top left of a name.
pub(super) enum NamePlace {
    /// Next to a line that stops early.
    Inside(Pixel),
    /// Right of the frame.
    Margin(Pixel),
}

/// A name with a gap to the next.
pub(super) fn height(name: &Block) -> i32 {
    name.height().max(LINE_HEIGHT) + 1
}

/// Whether a line's end is well short of the frame's.
pub(super) fn is_early((x, _): Pixel, frame: &Frame) -> bool {
    x < frame.right() - 40
}

/// Finds a place for each line's name. Together the names must be no taller than the frame.
/// Lines past the last name are only obstacles.
pub(super) fn place(names: &[Block], lines: &[Vec<Pixel>], frame: &Frame) -> Vec<NamePlace> {
    let end = |i: usize| lines[i].last().copied().unwrap_or_default();
    let mut places = Vec::new();
    let mut taken: Vec<Area> = Vec::new();
    let mut in_margin = Vec::new();
    for (i, name) in names.iter().enumerate() {
        let is_free = |area: &Area| {
            let mut others = lines.iter().enumerate().filter(|&(other, _)| other != i);
            // Another line ending close by could be taken for the one named.
            area.is_inside(frame)
                && !taken.iter().any(|other| area.meets(other))
                && !area.grown(2).is_crossed_by(&lines[i])
                && !others.any(|(_, line)| area.grown(7).is_crossed_by(line))
        };
        let stops_early = is_early(end(i), frame);
        let mut spots = spots_around(end(i), name).into_iter();
        match spots.find(|spot| stops_early && is_free(spot)) {
            Some(area) => {
                places.push(NamePlace::Inside((area.x.start, area.y.start)));
                taken.push(area);
            }
            None => {
                places.push(NamePlace::Margin((0, 0)));
                in_margin.push(i);
            }
        }
    }
    in_margin.sort_by_key(|&i| end(i).1);
    let wishes = (in_margin.iter()).map(|&i| (end(i).1 - LINE_HEIGHT / 2, height(&names[i])));
    let tops = stack(wishes, frame.top - 4..frame.bottom() + 4);
    for (i, top) in in_margin.into_iter().zip(tops) {
        places[i] = NamePlace::Margin((frame.right() + INDENT, top));
    }
    places
}

/// Right of a line's end, then above it, then below.
fn spots_around((x, y): Pixel, name: &Block) -> [Area; 6] {
    let (width, height) = (name.width(), name.height());
    [
        (x + 9, y - height / 2),
        (x + 5, y - height - 3),
        (x - width / 2, y - height - 7),
        (x - width - 5, y - height - 3),
        (x + 5, y + 4),
        (x - width - 9, y - height / 2),
    ]
    .map(|(left, top)| Area {
        x: left..left + width,
        y: top..top + height,
    })
}

/// Tops for boxes of `(wished top, height)`, in order, without overlap and each as near its wish as
/// the others allow: boxes that collide move as one run, to the mean of their wishes.
fn stack(boxes: impl Iterator<Item = (i32, i32)>, room: Range<i32>) -> Vec<i32> {
    struct Run {
        /// Where the run would start if each of its boxes had its wish, summed.
        wishes: i32,
        heights: Vec<i32>,
    }
    let height = |run: &Run| run.heights.iter().sum::<i32>();
    let count = |run: &Run| run.heights.len() as i32;
    let top = |run: &Run| {
        let mean = run.wishes / count(run);
        mean.min(room.end - height(run)).max(room.start)
    };
    let mut runs: Vec<Run> = Vec::new();
    for (wishes, own_height) in boxes {
        let heights = vec![own_height];
        let mut run = Run { wishes, heights };
        while let Some(mut above) = runs.pop_if(|above| top(above) + height(above) > top(&run)) {
            above.wishes += run.wishes - count(&run) * height(&above);
            above.heights.extend(run.heights);
            run = above;
        }
        runs.push(run);
    }
    let mut tops = Vec::new();
    for run in &runs {
        let mut next = top(run);
        for height in &run.heights {
            tops.push(next);
            next += height;
        }
    }
    tops
}

pub(super) struct Area {
    pub x: Range<i32>,
    pub y: Range<i32>,
}

impl Area {
    pub fn grown(&self, by: i32) -> Self {
        let grow = |range: &Range<i32>| range.start - by..range.end + by;
        Self {
            x: grow(&self.x),
            y: grow(&self.y),
        }
    }

    fn is_inside(&self, frame: &Frame) -> bool {
        self.x.start > frame.left
            && self.x.end < frame.right()
            && self.y.start >= frame.top - 2
            && self.y.end < frame.bottom()
    }

    pub fn is_within(&self, room: &Self) -> bool {
        let within = |a: &Range<i32>, b: &Range<i32>| b.start <= a.start && a.end <= b.end;
        within(&self.x, &room.x) && within(&self.y, &room.y)
    }

    pub fn meets(&self, other: &Self) -> bool {
        let overlap = |a: &Range<i32>, b: &Range<i32>| a.start < b.end && b.start < a.end;
        overlap(&self.x, &other.x) && overlap(&self.y, &other.y)
    }

    pub fn is_crossed_by(&self, line: &[Pixel]) -> bool {
        // Starting with a segment of no length covers a line of one point.
        let starts = line.first().into_iter().chain(line);
        starts.zip(line).any(|(&(x0, y0), &(x1, y1))| {
            let (left, right) = (x0.max(self.x.start), x1.min(self.x.end));
            if left > right {
                return false;
            }
            let y_at = |x: i32| y0 + (y1 - y0) * (x - x0) / (x1 - x0);
            let (a, b) = if x0 == x1 {
                (y0, y1)
            } else {
                (y_at(left), y_at(right))
            };
            a.min(b) <= self.y.end && a.max(b) >= self.y.start
        })
    }
}
