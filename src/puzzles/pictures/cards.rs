//! Pictures of the cards puzzle.

use maud::{Markup, html};

use super::drawing::{WIDTH, group, panel, path, picture, text, tile};
use super::segments::card;
use crate::error::Result;
use crate::puzzles::cards::{cards, turned};

/// What becomes of a number when its card is turned.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Unreadable,
    OwnTwin,
    Paired,
}

impl Fate {
    fn of(face: &str) -> Self {
        match turned(face) {
            None => Self::Unreadable,
            Some(twin) if twin == face => Self::OwnTwin,
            Some(_) => Self::Paired,
        }
    }

    /// Each fate has its own outline as well as its own colour.
    fn tile(self, centre: (i32, i32), size: (i32, i32)) -> Markup {
        let classes = match self {
            Self::Unreadable => "bb-tile bb-faint",
            Self::OwnTwin => "bb-tile bb-ringed bb-colour1",
            Self::Paired => "bb-tile bb-colour0",
        };
        tile(classes, centre, size)
    }
}

fn reading(face: &str) -> String {
    turned(face).unwrap_or_else(|| "nothing".into())
}

pub(super) fn turned_card() -> Result<Markup> {
    const FACE: &str = "0159";
    let (left, middle, right) = (70, WIDTH / 2, WIDTH - 70);
    let arrow = format!("M{} 42a18 18 0 0 1 36 0m-5-6l5 6l5-6", middle - 18);
    let twin = reading(FACE);
    let shapes = [
        group("bb-colour0", &card(FACE, (left, 32), false)),
        group("bb-colour0", &card(FACE, (right, 32), true)),
        path("bb-arc", &arrow),
        text("bb-centred", (middle, 54), "180°"),
        text("bb-centred", (left, 76), &format!("reads {FACE}")),
        text("bb-centred", (right, 76), &format!("reads {twin}")),
    ];
    let description =
        format!("A card shows {FACE} in seven-segment digits. Turned by 180°, it reads {twin}.");
    Ok(picture(&description, &[panel(88, &shapes)]))
}

pub(super) fn digits() -> Result<Markup> {
    let mut shapes = vec![
        text("bb-aside", (1, 10), "upright"),
        text("bb-aside", (1, 94), "turned by 180°"),
    ];
    let mut readings = Vec::new();
    for digit in 0..10 {
        let (face, x) = (digit.to_string(), 17 + digit * 35);
        let (colour, caption) = match turned(&face) {
            Some(twin) => ("bb-colour0", twin),
            None => ("bb-colour1 bb-spoilt", "×".into()),
        };
        shapes.push(group("bb-colour0", &card(&face, (x, 48), false)));
        shapes.push(group(colour, &card(&face, (x, 134), true)));
        shapes.push(text("bb-centred bb-number", (x, 176), &caption));
        readings.push(format!("{face} reads as {}", reading(&face)));
    }
    shapes.push(text(
        "bb-centred bb-aside",
        (WIDTH / 2, 198),
        "what it reads as; × is unreadable",
    ));
    let description = format!("The ten digits, turned by 180°: {}.", readings.join(", "));
    Ok(picture(&description, &[panel(210, &shapes)]))
}

pub(super) fn pairs() -> Result<Markup> {
    let faces: Vec<_> = (0..100).map(|number| format!("{number:02}")).collect();
    let mut grid = Vec::new();
    for (number, face) in (0..).zip(&faces) {
        let centre = (17 + number % 10 * 35, 15 + number / 10 * 30);
        let fate = Fate::of(face);
        let tone = if fate == Fate::Unreadable {
            "bb-aside"
        } else {
            "bb-strong"
        };
        let label = text(&format!("bb-centred bb-name {tone}"), centre, face);
        let (tile, twin) = (fate.tile(centre, (32, 27)), reading(face));
        grid.push(html! { g data-tip={ (face) " turns into " (twin) } { (tile) (label) } });
    }
    let row = |tiles: &[Markup]| html! { g.bb-tiles { @for tile in tiles { (tile) } } };
    let grid = Vec::from_iter(grid.chunks(10).map(row));

    let kinds = [
        (Fate::Unreadable, "are unreadable when turned", 1),
        (Fate::OwnTwin, "turn into themselves", 1),
        (Fate::Paired, "pair up, two to a card", 2),
    ];
    let mut tally = Vec::new();
    let mut description = format!("A grid of the {} two-digit numbers.", faces.len());
    for (row, (fate, what, numbers_a_card)) in (0..).zip(kinds) {
        let count = faces.iter().filter(|face| Fate::of(face) == fate).count();
        let (y, needed) = (15 + row * 30, count / numbers_a_card);
        tally.push(fate.tile((17, y), (32, 22)));
        tally.push(text("", (42, y), &format!("{count} {what}")));
        tally.push(text("bb-ended", (WIDTH - 2, y), &format!("{needed} cards")));
        description += &format!(" {count} {what}: {needed} cards.");
    }
    let total = format!("{} cards", cards(2)?);
    tally.push(path("bb-rule", &format!("M42 94H{WIDTH}")));
    tally.push(text(
        "bb-strong",
        (42, 110),
        &format!("{} numbers", faces.len()),
    ));
    tally.push(text("bb-ended bb-strong", (WIDTH - 2, 110), &total));
    description += &format!(" In all, {total}.");
    Ok(picture(
        &description,
        &[panel(300, &grid), panel(122, &tally)],
    ))
}
