//! An optimiser's value over its steps.

use graphlay::Point;
use itertools::Itertools;

use super::figure::{Arrangement, Figure, Node};
use super::layout::SMALL;
use super::svg::{Drawing, coordinates, lines};
use crate::locale::{Language, say};
use crate::report::Amount;
use crate::search::Event;

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 320.0;

/// Steps and values.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    best: Vec<Point>,
    current: Vec<Point>,
    language: Language,
}

pub fn draw(events: &[Event], language: Language) -> Figure {
    let mut figure = Figure { language, ..Figure::default() };
    let mut chart = Chart { language, ..Chart::default() };
    for event in events {
        match event {
            Event::Improve { step, value, state, .. } if value.is_finite() => {
                chart.best.push(Point::new(*step as f64, *value));
                let note = say!(language, "{value} at step {step}", value = Amount::from(*value), step);
                let node = Node { note, ..state.as_ref().map(Node::of).unwrap_or_default() };
                figure.add_child(figure.nodes.len().checked_sub(1), String::new(), node);
            }
            Event::Stage { step, current, .. } if current.is_finite() => {
                chart.current.push(Point::new(*step as f64, *current));
            }
            _ => {}
        }
    }
    let thin = (!chart.current.is_empty()).then(|| say!(language, "Thin: the value that the search is at."));
    let legend = vec![[say!(language, "Bold: the best value so far.")].into_iter().chain(thin).join(" ")];
    Figure { legend, arrangement: Arrangement::Chart(chart), ..figure }
}

impl Chart {
    pub fn drawing(&self) -> Drawing {
        let all = || self.best.iter().chain(&self.current);
        let across = Axis::over(all().map(|point| point.x).chain([0.0, 5.0]));
        let up = Axis::over(all().map(|point| point.y));
        let place = |x: f64, y: f64| Point::new(across.part(x) * WIDTH, (1.0 - up.part(y)) * HEIGHT);
        let curve = |class: &str, points: Vec<Point>| {
            format!(r#"<polyline class="{class}" points="{}"/>"#, coordinates(points))
        };
        let last_step = all().map(|point| point.x).fold(0.0, f64::max);
        let ends = self.best.iter().skip(1).map(|next| next.x).chain([last_step]);
        let stairs = self.best.iter().zip(ends).flat_map(|(point, end)| [place(point.x, point.y), place(end, point.y)]);
        let mut elements = Vec::new();
        let mut left = 0.0_f64;
        for (value, name) in up.ticks() {
            let y = place(0.0, value).y;
            let width = SMALL.measure(&name).width + 8.0;
            elements.push(curve("grid", vec![Point::new(0.0, y), Point::new(WIDTH, y)]));
            elements.push(lines(&name, "note", SMALL, Point::new(-width, y - SMALL.line / 2.0)));
            left = left.max(width);
        }
        let under = |name: &str, x: f64, row: f64| {
            lines(name, "note", SMALL, Point::new(x - SMALL.measure(name).width / 2.0, HEIGHT + row * SMALL.line))
        };
        elements.extend(across.ticks().map(|(step, name)| under(&name, place(step, 0.0).x, 0.5)));
        elements.push(under(say!(self.language, "step"), WIDTH / 2.0, 2.0));
        elements.push(curve("edge", self.current.iter().map(|point| place(point.x, point.y)).collect()));
        elements.push(curve("edge solution", stairs.collect()));
        elements.extend(self.best.iter().map(|point| place(point.x, point.y)).enumerate().map(
            |(index, Point { x, y })| {
                format!(r#"<circle id="n{index}" class="point" cx="{x:.1}" cy="{y:.1}" r="2.4"/>"#)
            },
        ));
        let corners = [Point::new(-left, -SMALL.line), Point::new(WIDTH + 24.0, HEIGHT + 3.0 * SMALL.line)];
        Drawing { elements: elements.join("\n"), corners }
    }
}

/// From `first` ticks above zero, for `count` ticks more.
struct Axis {
    tick: f64,
    first: f64,
    count: usize,
}

impl Axis {
    /// About five ticks, at round numbers.
    fn over(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values.minmax().into_option().unwrap_or((0.0, 1.0));
        let rough = if high > low { high / 6.0 - low / 6.0 } else { 1.0 };
        let unit = 10_f64.powf(rough.log10().floor());
        let tick =
            [1.0, 2.0, 5.0].into_iter().map(|factor| factor * unit).find(|&tick| tick >= rough).unwrap_or(10.0 * unit);
        let first = (low / tick).floor();
        Self { tick, first, count: ((high / tick).ceil() - first).clamp(1.0, 12.0) as usize }
    }

    fn part(&self, value: f64) -> f64 {
        (value / self.tick - self.first) / self.count as f64
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let values = (0..=self.count).map(|index| (self.first + index as f64) * self.tick);
        values.map(|value| (value, Amount::from(value).to_string()))
    }
}
