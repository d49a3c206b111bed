//! The unseen circles that show a point's tip on hover.

use std::collections::BTreeMap;

use super::canvas::{Canvas, Drawn, Pixel};

/// With more points than this, tips would make up most of the page, so fewer are kept.
const CROWD: usize = 2000;

pub(super) struct Target {
    centre: Pixel,
    radius: i32,
    tip: String,
}

/// Each line's targets. Points too close to aim at apart share one, which lists their tips and
/// belongs to the last of their lines, since that is drawn on top.
pub(super) fn place(lines: &[Vec<(Pixel, &str)>]) -> Vec<Vec<Target>> {
    let is_crowd = lines.iter().map(Vec::len).sum::<usize>() > CROWD;
    let (cell, most_tips) = if is_crowd { (12, 1) } else { (4, 12) };
    let mut cells: BTreeMap<Pixel, (usize, Pixel, Vec<&str>)> = BTreeMap::new();
    for (line, points) in lines.iter().enumerate() {
        for &((x, y), tip) in points {
            let (owner, centre, tips) = cells.entry((x / cell, y / cell)).or_default();
            (*owner, *centre) = (line, (x, y));
            tips.push(tip);
        }
    }
    let mut targets: Vec<_> = lines.iter().map(|_| Vec::new()).collect();
    for (&(column, row), (owner, centre, tips)) in &cells {
        // The last, since the target is centred on the last point.
        let mut tip = tips[tips.len().saturating_sub(most_tips)..].join("\n");
        if tips.len() > most_tips {
            tip += &format!("\nand {} more", tips.len() - most_tips);
        }
        // A target stops short of its neighbours' centres.
        let distance = |(x, y): Pixel| ((x - centre.0).pow(2) + (y - centre.1).pow(2)).isqrt();
        let nearest = (column - 2..=column + 2)
            .flat_map(|near| cells.range((near, row - 2)..=(near, row + 2)))
            .map(|(_, (_, other, _))| distance(*other))
            .filter(|&distance| distance > 0)
            .min();
        targets[*owner].push(Target {
            centre: *centre,
            radius: nearest.map_or(7, |distance| (distance - 1).clamp(3, 7)),
            tip,
        });
    }
    targets
}

pub(super) fn draw(canvas: &Canvas, targets: &[Target]) -> Drawn {
    canvas.group("bb-targets", || {
        for target in targets {
            canvas.target(target.centre, target.radius, &target.tip);
        }
        Ok(())
    })
}
