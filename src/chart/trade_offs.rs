//! Named points, with a line through the best of them.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, Layout, Pixel};
use super::frame::{self, FrameSpec};
use super::legend::{self, Legend};
use super::line_ends::Area;
use super::scale::{drawable_interval, is_drawable};
use super::spec::{NamedPoint, TradeOffChart};
use super::text::{Block, LINE_HEIGHT};
use super::{names, style, targets};

/// Gives the height used.
pub(super) fn draw(chart: &TradeOffChart, canvas: &Canvas, layout: Layout) -> Drawn<i32> {
    let mut points = Vec::from_iter(&chart.points);
    points.retain(|named| is_drawable(named.point.x) && is_drawable(named.point.y));
    points.sort_by(|a, b| a.point.x.total_cmp(&b.point.x));
    let omitted = chart.points.len() - points.len();
    if points.is_empty() {
        let bottom = frame::draw_nothing(canvas, layout)?;
        return frame::draw_omissions(canvas, layout, omitted, bottom);
    }
    let interval = |named: &NamedPoint| drawable_interval(named.point.interval);
    let spec = FrameSpec {
        x: &chart.x,
        y: &chart.y,
        xs: points.iter().map(|named| named.point.x).collect(),
        ys: points.iter().map(|named| named.point.y).collect(),
        intervals: points.iter().filter_map(|named| interval(named)).collect(),
        markers: &[],
        height: layout.pick(330, 300),
        margin: 0,
    };
    let (frame, plot) = spec.draw(canvas, layout)?;
    let top = frame.draw_x_title(canvas, &chart.x.label)?;

    let pixel = |named: &&NamedPoint| plot.backend_coord(&(named.point.x, named.point.y));
    let centres = Vec::from_iter(points.iter().map(pixel));
    let best = Vec::from_iter(points.iter().filter(|named| named.is_best).map(pixel));
    canvas.group("bb-baseline", || canvas.path(best.clone()))?;

    let all = Vec::from_iter(points.iter().map(|named| &*named.name));
    let blocks = names::fit(&all, layout.pick(190, 130), 2);
    let room = Area {
        x: frame.left + 2..layout.width(),
        y: frame.top - 12..frame.bottom() - 1,
    };
    let places = place(&blocks, &centres, &best, &room);
    let crowded_out = all.iter().zip(&places).filter(|(_, at)| at.is_none());
    let legend = Legend::new(&Vec::from_iter(crowded_out.map(|(name, _)| *name)), layout);
    let mut entries = legend.entries.iter();

    let tips = (points.iter().zip(&centres)).map(|(named, &at)| vec![(at, &*named.point.tip)]);
    let targets = targets::place(&Vec::from_iter(tips));
    for (i, named) in points.iter().enumerate() {
        let classes = format!("bb-series {}", style::classes(named.style));
        let entry = places[i].is_none().then(|| entries.next()).flatten();
        canvas.group(&classes, || {
            if let Some(span) = interval(named) {
                let ends = [span.low, span.high].map(|y| plot.backend_coord(&(named.point.x, y)));
                canvas.group("bb-span", || canvas.path(ends))?;
            }
            canvas.group("bb-large", || {
                style::draw_symbols(canvas, named.style, &[centres[i]])
            })?;
            if let Some(at) = places[i] {
                canvas.text(&blocks[i], HPos::Left, at)?;
            }
            if let Some((name, (x, y))) = entry {
                let symbol = (x + legend::INDENT - 12, top + y + LINE_HEIGHT / 2);
                style::draw_symbols(canvas, named.style, &[symbol])?;
                canvas.text(name, HPos::Left, (x + legend::INDENT, top + y))?;
            }
            targets::draw(canvas, &targets[i])
        })?;
    }
    frame::draw_omissions(canvas, layout, omitted, top + legend.height)
}

/// The top left of each name beside its point; none where it would cover something, or could be
/// taken for another point's.
fn place(names: &[Block], centres: &[Pixel], line: &[Pixel], room: &Area) -> Vec<Option<Pixel>> {
    let mut taken: Vec<Area> = Vec::new();
    let place = |(i, name): (usize, &Block)| {
        let ((x, y), width, height) = (centres[i], name.width(), name.height());
        let centred = (x - width / 2).min(room.x.end - width).max(room.x.start);
        let corners = [
            (x + 9, y - height / 2),
            (x + 6, y - height - 3),
            (x - width - 9, y - height / 2),
            (x - width - 6, y + 3),
            (centred, y - height - 7),
            (centred, y + 7),
            (x + 6, y + 3),
            (x - width - 6, y - height - 3),
        ];
        // A name keeps well clear of other points and of the line if it can. Its halo lets it cross the line.
        let is_free = |area: &Area, is_roomy: bool| {
            let mut others = centres.iter().enumerate().filter(|&(other, _)| other != i);
            let surroundings = area.grown(if is_roomy { 10 } else { 4 });
            let is_in_the_way = taken.iter().any(|other| area.meets(other))
                || (is_roomy && area.is_crossed_by(line))
                || others.any(|(_, &centre)| surroundings.is_crossed_by(&[centre]));
            area.is_within(room) && !is_in_the_way
        };
        let free_spot = |is_roomy| {
            let mut spots = corners.into_iter().map(|(left, top)| Area {
                x: left..left + width,
                y: top..top + height,
            });
            spots.find(|area| is_free(area, is_roomy))
        };
        let area = free_spot(true).or_else(|| free_spot(false))?;
        taken.push(area.grown(1));
        Some((area.x.start, area.y.start))
    };
    names.iter().enumerate().map(place).collect()
}
