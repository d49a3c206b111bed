//! What a style index looks like. No two of the first twelve share a symbol, so colour is never
//! the only difference between them.

use plotters::prelude::*;

use super::canvas::{Canvas, Drawn, INK, Pixel};

const COLOURS: usize = 12;
const DASHES: usize = 4;

/// Corners around the centre. None makes a circle.
const SHAPES: [&[Pixel]; 6] = [
    &[],
    &[(-3, -3), (3, -3), (3, 3), (-3, 3)],
    &[(0, -4), (4, 3), (-4, 3)],
    &[(0, -4), (4, 0), (0, 4), (-4, 0)],
    &[(0, 4), (4, -3), (-4, -3)],
    &[(-3, -4), (4, 0), (-3, 4)],
];

pub(super) const KEY_WIDTH: i32 = 28;

/// Sets the colour and dashes of everything inside.
pub(super) fn classes(style: usize) -> String {
    let dash = style / SHAPES.len() % DASHES;
    format!("bb-colour{} bb-dash{dash}", style % COLOURS)
}

pub(super) fn draw_symbols(canvas: &Canvas, style: usize, centres: &[Pixel]) -> Drawn {
    // When a colour comes round again, it comes with the next shape.
    let shape = SHAPES[(style % COLOURS + style / COLOURS) % SHAPES.len()];
    let class = ["bb-symbol", "bb-symbol bb-hollow"][style / SHAPES.len() % 2];
    canvas.group(class, || {
        centres.iter().try_for_each(|&(x, y)| {
            if shape.is_empty() {
                return canvas.area.draw(&Circle::new((x, y), 3, INK));
            }
            let corners: Vec<_> = shape.iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
            canvas.area.draw(&Polygon::new(corners, INK))
        })
    })
}

/// A stretch of line with the symbol on it.
pub(super) fn draw_key(canvas: &Canvas, style: usize, (left, y): Pixel) -> Drawn {
    canvas.group("bb-line", || {
        canvas.path([(left, y), (left + KEY_WIDTH, y)])
    })?;
    draw_symbols(canvas, style, &[(left + KEY_WIDTH / 2, y)])
}
