//! Line charts.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, INK, Layout, Pixel};
use super::frame::{self, Frame, FrameSpec, PlotArea};
use super::legend::{self, Legend};
use super::line_ends::{self, NamePlace};
use super::scale::{drawable_interval, is_drawable};
use super::spec::{LineChart, Point, Series};
use super::text::{Block, Font, LINE_HEIGHT, widest};
use super::{names, style, targets};

/// The widest name, and the tallest column of them, beside the frame. Any more takes a legend.
const MARGIN_WIDTH: i32 = 190;
const MARGIN_HEIGHT: i32 = 440;

/// More lines than this can't be told apart until some are picked out.
const MOST_READABLE: usize = 7;

/// A series and those of its points that can be drawn, of which there is at least one.
struct Line<'a> {
    series: &'a Series,
    points: Vec<&'a Point>,
}

/// Gives the height used.
pub(super) fn draw(chart: &LineChart, canvas: &Canvas, layout: Layout) -> Drawn<i32> {
    let lines: Vec<_> = chart.series.iter().filter_map(Line::new).collect();
    let points = || lines.iter().flat_map(|line| &line.points);
    let given: usize = chart.series.iter().map(|series| series.points.len()).sum();
    let omitted = given - points().count();
    if lines.is_empty() {
        let bottom = frame::draw_nothing(canvas, layout)?;
        return frame::draw_omissions(canvas, layout, omitted, bottom);
    }

    let names: Vec<_> = lines.iter().map(|line| &*line.series.name).collect();
    let at_ends = names_for_margin(&names, layout);
    let column: i32 = at_ends.iter().flatten().map(line_ends::height).sum();
    let baseline = chart.baseline.filter(|&y| is_drawable(y));
    let spec = FrameSpec {
        x: &chart.x,
        y: &chart.y,
        xs: points().map(|point| point.x).collect(),
        ys: points().map(|point| point.y).chain(baseline).collect(),
        intervals: (points().filter_map(|point| drawable_interval(point.interval))).collect(),
        markers: &chart.markers,
        height: layout
            .pick(if lines.len() > 6 { 400 } else { 330 }, 280)
            .max(column),
        margin: (at_ends.as_ref()).map_or(0, |names| line_ends::INDENT + widest(names)),
    };
    let (frame, mut plot) = spec.draw(canvas, layout)?;
    let mut bottom = frame.draw_x_title(canvas, &chart.x.label)?;

    let paths: Vec<_> = lines.iter().map(|line| line.pixels(&plot)).collect();
    let mut obstacles = paths.clone();
    let upright = |&x: &i32| vec![(x, frame.top), (x, frame.bottom())];
    obstacles.extend(frame.markers.iter().map(upright));
    if let Some(y) = baseline {
        let y = frame.bottom() - frame.y.offset(y);
        let ends = [(frame.left, y), (frame.right(), y)];
        canvas.group("bb-baseline", || canvas.path(ends))?;
        obstacles.push(ends.into());
    }
    let labels: Vec<_> = match at_ends {
        Some(names) => {
            let places = line_ends::place(&names, &obstacles, &frame);
            let places = places.into_iter().map(Label::AtEnd);
            names.into_iter().zip(places).collect()
        }
        None => {
            let Legend { entries, height } = Legend::new(&names, layout);
            let top = bottom;
            bottom += height;
            let place = |(name, (x, y))| (name, Label::InLegend((x, top + y)));
            entries.into_iter().map(place).collect()
        }
    };

    let tips = lines.iter().zip(&paths).map(|(line, path)| {
        let tips = line.points.iter().map(|point| point.tip.as_str());
        path.iter().copied().zip(tips).collect()
    });
    let targets = targets::place(&tips.collect::<Vec<_>>());
    let featured = featured(&paths);
    for (i, line) in lines.iter().enumerate() {
        let mut classes = format!("bb-series {}", style::classes(line.series.style));
        if featured.contains(&i) {
            classes += " bb-featured";
        }
        canvas.series(&classes, &line.series.name, || {
            line.draw(canvas, &mut plot)?;
            let symbols = spaced(&paths[i], lines.len());
            style::draw_symbols(canvas, line.series.style, &symbols)?;
            let (name, label) = &labels[i];
            label.draw(canvas, &frame, name, line.series.style, &paths[i])?;
            targets::draw(canvas, &targets[i])
        })?;
    }
    frame::draw_omissions(canvas, layout, omitted, bottom)
}

/// The lines that a crowded chart picks out at first: the first, which is the baseline, and the
/// highest, middle and lowest of those that reach the largest size.
fn featured(paths: &[Vec<Pixel>]) -> Vec<usize> {
    if paths.len() <= MOST_READABLE {
        return Vec::new();
    }
    let ends = paths.iter().filter_map(|path| path.last().copied());
    let mut ends: Vec<(Pixel, usize)> = ends.zip(0..).collect();
    ends.sort_unstable();
    let right = ends.last().map(|&((x, _), _)| x);
    ends.retain(|&((x, _), _)| Some(x) == right);
    let places = [0, ends.len() / 2, ends.len().saturating_sub(1)];
    let lines = places.iter().filter_map(|&place| Some(ends.get(place)?.1));
    lines.chain([0]).collect()
}

/// None unless all the names fit beside the frame, whole and on two lines at most.
fn names_for_margin(names: &[&str], layout: Layout) -> Option<Vec<Block>> {
    let is_short = |name: &&str| Font::Name.width(name) <= MARGIN_WIDTH * 3 / 2;
    if layout == Layout::Narrow || !names.iter().all(is_short) {
        return None;
    }
    let blocks = names::fit(names, MARGIN_WIDTH, 2);
    (blocks.iter().map(line_ends::height).sum::<i32>() <= MARGIN_HEIGHT).then_some(blocks)
}

impl<'a> Line<'a> {
    fn new(series: &'a Series) -> Option<Self> {
        let mut points: Vec<_> = series.points.iter().collect();
        points.retain(|point| is_drawable(point.x) && is_drawable(point.y));
        (!points.is_empty()).then_some(Self { series, points })
    }

    fn pixels(&self, plot: &PlotArea) -> Vec<Pixel> {
        let pixel = |point: &&Point| plot.backend_coord(&(point.x, point.y));
        self.points.iter().map(pixel).collect()
    }

    /// The interval band and the line over it.
    fn draw(&self, canvas: &Canvas, plot: &mut PlotArea) -> Drawn {
        let spans: Vec<_> = (self.points.iter())
            .map(|point| Some((point.x, drawable_interval(point.interval)?)))
            .collect();
        for run in spans.split(Option::is_none) {
            let highs = run.iter().flatten().map(|(x, span)| (*x, span.high));
            let lows = run.iter().flatten().map(|(x, span)| (*x, span.low));
            let outline: Vec<_> = highs.chain(lows.rev()).collect();
            // A band over one point has no width, so it is stroked instead.
            let class = if run.len() == 1 { "bb-span" } else { "bb-band" };
            canvas.group(class, || {
                plot.draw_series([Polygon::new(outline, INK)]).map(drop)
            })?;
        }
        let points = self.points.iter().map(|point| (point.x, point.y));
        canvas.group("bb-line", || {
            plot.draw_series(LineSeries::new(points, INK)).map(drop)
        })
    }
}

/// The points that get a symbol: all of a short line, and of a dense one few enough to see it by.
fn spaced(path: &[Pixel], lines: usize) -> Vec<Pixel> {
    let gap = match (path.len(), lines) {
        (..=30, _) => 0,
        (_, ..=12) => 40,
        _ => 100,
    };
    let mut kept: Vec<_> = path.iter().rev().copied().collect();
    kept.dedup_by(|next, last| (last.0 - next.0).abs() < gap);
    kept
}

enum Label {
    AtEnd(NamePlace),
    InLegend(Pixel),
}

impl Label {
    fn draw(
        &self,
        canvas: &Canvas,
        frame: &Frame,
        name: &Block,
        style: usize,
        path: &[Pixel],
    ) -> Drawn {
        match *self {
            Self::AtEnd(NamePlace::Inside(at)) => canvas.text(name, HPos::Left, at),
            Self::AtEnd(NamePlace::Margin((left, top))) => {
                let symbol = (left - 10, top + LINE_HEIGHT / 2);
                // A long leader would read as a flat end of the line. The symbol ties the name to it.
                if let Some(&(x, y)) = path.last().filter(|&&end| !line_ends::is_early(end, frame))
                {
                    let leader = [
                        (x + 6, y),
                        ((frame.right() - 6).max(x + 6), y),
                        (symbol.0 - 7, symbol.1),
                    ];
                    canvas.group("bb-leader", || canvas.path(leader))?;
                }
                style::draw_symbols(canvas, style, &[symbol])?;
                canvas.text(name, HPos::Left, (left, top))
            }
            Self::InLegend((left, top)) => {
                style::draw_key(canvas, style, (left, top + LINE_HEIGHT / 2))?;
                canvas.text(name, HPos::Left, (left + legend::INDENT, top))
            }
        }
    }
}
