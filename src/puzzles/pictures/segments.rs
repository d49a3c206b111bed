//! Cards printed in seven-segment digits.

use maud::{Markup, html};

use super::drawing::{path, tile};

/// The segments that each digit lights: `a` to `f` run clockwise from the top, and `g` is the middle.
pub(super) const LIT: [&str; 10] = [
    "abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg",
];

/// From the centre of one digit to that of the next.
const PITCH: i32 = 29;

/// A card around a centre. A dot in one corner shows which way up it lies.
pub(super) fn card(face: &str, (x, y): (i32, i32), is_turned: bool) -> Markup {
    let width = face.len() as i32 * PITCH + 3;
    let (mut lit, mut unlit) = (String::new(), String::new());
    for (place, digit) in (0..).zip(face.bytes()) {
        let centre = (2 * place + 1) * PITCH / 2 - (width - 3) / 2;
        for name in 'a'..='g' {
            let is_lit = LIT[usize::from(digit - b'0')].contains(name);
            *(if is_lit { &mut lit } else { &mut unlit }) += &segment(name, centre);
        }
    }
    let angle = if is_turned { 180 } else { 0 };
    html! {
        g transform=(format!("translate({x} {y}) rotate({angle})")) {
            (tile("bb-card", (0, 0), (width, 56)))
            (path("bb-corner", &format!("M{} -23h0", 5 - width / 2)))
            (path("bb-unlit", &unlit))
            (path("bb-lit", &lit))
        }
    }
}

/// A bar with pointed ends, of the digit centred on `x`.
fn segment(name: char, x: i32) -> String {
    let across = |y| format!("M{} {y}l2-2h10l2 2l-2 2h-10z", x - 7);
    let down = |side: i32, y| format!("M{} {y}l2 2v11l-2 2l-2-2v-11z", x + side * 8);
    match name {
        'a' => across(-17),
        'b' => down(1, -16),
        'c' => down(1, 1),
        'd' => across(17),
        'e' => down(-1, 1),
        'f' => down(-1, -16),
        _ => across(0),
    }
}
