//! A figure as SVG. Its look is in `figure.css`.

use graphlay::{Point, Size};
use itertools::Itertools;

use super::figure::{Arrangement, Edge, Figure, Look, Node};
use super::layout::{Font, Layout, PADDING, Route, SMALL, TEXT, lay_out};
use super::markup::{escaped, filled};
use crate::diagnostic::Diagnostic;

const MARGIN: f64 = 24.0;

/// Elements, and the two corners of what they cover.
pub struct Drawing {
    pub elements: String,
    pub corners: [Point; 2],
}

impl Figure {
    /// Laid out and drawn.
    pub fn svg(&self) -> Result<String, Diagnostic> {
        self.cut().uncut_svg()
    }

    fn uncut_svg(&self) -> Result<String, Diagnostic> {
        let failed = |error| Diagnostic::error("picture-failed", format!("the picture cannot be laid out: {error}"));
        let Drawing { elements, corners: [low, high] } = match &self.arrangement {
            Arrangement::Chart(chart) => chart.drawing(),
            _ => self.drawing(&lay_out(self).map_err(failed)?),
        };
        let columns = ((high.x - low.x) / SMALL.advance).clamp(64.0, 130.0) as usize;
        let wrap = |line: &String| textwrap::fill(line, columns);
        let title = wrap(&self.title);
        let legend = self.legend.iter().map(wrap).join("\n");
        let title_size = SMALL.measure(&title);
        let legend_size = SMALL.measure(&legend);
        let inner = (high.x - low.x).max(title_size.width).max(legend_size.width);
        let top = 1.5 * MARGIN + title_size.height + legend_size.height;
        let caption = lines(&title, "title", SMALL, Point::new(MARGIN, MARGIN / 2.0))
            + &lines(&legend, "note", SMALL, Point::new(MARGIN, MARGIN / 2.0 + title_size.height + 3.0));
        let shift = format!("{:.1} {:.1}", MARGIN + (inner - high.x - low.x) / 2.0, top - low.y);
        let texts = [
            ("width", &*format!("{:.0}", inner + 2.0 * MARGIN)),
            ("height", &format!("{:.0}", top + high.y - low.y + MARGIN)),
            ("title", &escaped(&self.title)),
            ("style", include_str!("figure.css")),
            ("caption", &caption),
            ("shift", &shift),
            ("elements", &elements),
        ];
        Ok(filled(include_str!("figure.svg"), &texts))
    }

    fn drawing(&self, layout: &Layout) -> Drawing {
        let routed = || self.edges.iter().zip(&layout.routes);
        let placed = || self.nodes.iter().zip(layout.centres.iter().copied()).enumerate();
        let edges = routed().map(|(edge, route)| self.line(edge, route));
        let arcs = placed().filter(|(_, (node, _))| node.needs_all).filter_map(|(index, _)| {
            arc(index, &routed().filter(|(edge, _)| edge.from == index).map(|(_, route)| route).collect_vec())
        });
        let labels = routed().filter(|(edge, _)| !edge.label.is_empty()).map(|(edge, route)| label(edge, route.label));
        let nodes = placed().map(|(index, (node, centre))| boxed(index, node, centre));
        let boxes = placed().map(|(_, (node, centre))| (centre, node.size()));
        let boxes = boxes.chain(routed().map(|(edge, route)| (route.label, SMALL.measure(&edge.label))));
        let points = boxes.flat_map(|(centre, size)| [top_left(centre, size), bottom_right(centre, size)]);
        let points = points.chain(layout.routes.iter().flat_map(|route| route.points.iter().copied())).collect_vec();
        let extreme = |pick: fn(f64, f64) -> f64| {
            points.iter().copied().reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y))).unwrap_or_default()
        };
        let elements = edges.chain(arcs).chain(labels).chain(nodes).join("\n");
        Drawing { elements, corners: [extreme(f64::min), extreme(f64::max)] }
    }

    fn line(&self, edge: &Edge, route: &Route) -> String {
        let end = &self.nodes[edge.to];
        let is_tree = matches!(self.arrangement, Arrangement::Tree);
        let class =
            classes([("edge", true), ("solution", edge.in_solution), ("faint", is_tree && end.look == Look::Faint)]);
        let head = if edge.in_solution { "url(#bold-head)" } else { "url(#head)" };
        let heads = [("start", edge.both_ways), ("end", !is_tree && end.look != Look::Junction)];
        let heads = heads.iter().filter(|(_, has)| *has).map(|(at, _)| format!(r#" marker-{at}="{head}""#)).join("");
        let points = coordinates(route.points.iter().copied());
        format!(r#"<polyline class="{class}" data-ends="{} {}" points="{points}"{heads}/>"#, edge.from, edge.to)
    }
}

/// The textbook's arc across the edges of one rule, which all start at one point.
fn arc(node: usize, routes: &[&Route]) -> Option<String> {
    const RADIUS: f64 = 20.0;
    let origin = *routes.first()?.points.first()?;
    let angles =
        routes.iter().filter_map(|route| route.points.get(1)).map(|to| (to.x - origin.x).atan2(to.y - origin.y));
    let itertools::MinMaxResult::MinMax(left, right) = angles.minmax() else { return None };
    let at = |angle: f64| format!("{:.1} {:.1}", origin.x + RADIUS * angle.sin(), origin.y + RADIUS * angle.cos());
    let large = u8::from(right - left > std::f64::consts::PI);
    let path = format!("M{} A{RADIUS} {RADIUS} 0 {large} 0 {}", at(left), at(right));
    Some(format!(r#"<path class="arc" data-ends="{node}" d="{path}"/>"#))
}

fn label(edge: &Edge, centre: Point) -> String {
    let size = SMALL.measure(&edge.label);
    let ground = rectangle(centre, size, 2.0);
    let text = lines(&edge.label, "note", SMALL, top_left(centre, size));
    format!(r#"<g class="label" data-ends="{} {}">{ground}{text}</g>"#, edge.from, edge.to)
}

fn boxed(index: usize, node: &Node, centre: Point) -> String {
    let size = node.size();
    let text = TEXT.measure(&node.text);
    let note = SMALL.measure(&node.note);
    let corner = top_left(centre, size);
    let mut parts = rectangle(centre, size, 7.0);
    if node.look == Look::Goal {
        parts += &rectangle(centre, Size::new(size.width - 7.0, size.height - 7.0), 4.0);
    }
    let top = corner.y + PADDING;
    parts += &lines(&node.text, "state", TEXT, Point::new(centre.x - text.width / 2.0, top));
    if node.look != Look::Junction && note.height > 0.0 {
        for (row, line) in node.note.lines().enumerate() {
            let left = centre.x - SMALL.measure(line).width / 2.0;
            parts += &lines(line, "note", SMALL, Point::new(left, top + text.height + row as f64 * SMALL.line));
        }
    }
    if !node.badge.is_empty() {
        let size = SMALL.measure(&node.badge);
        let at = Point::new(corner.x + 1.0, corner.y + 4.0);
        let ground = rectangle(at, Size::new(size.width + 8.0, size.height + 1.0), 7.5);
        parts += &format!(r#"<g class="badge">{ground}{}</g>"#, lines(&node.badge, "", SMALL, top_left(at, size)));
    }
    let look = format!("{:?}", node.look).to_lowercase();
    let class = classes([("node", true), (&look, true), ("solution", node.in_solution)]);
    format!(r#"<g id="n{index}" class="{class}">{parts}</g>"#)
}

/// Lines of text from their top left corner, with their spaces kept.
pub fn lines(text: &str, class: &str, font: Font, from: Point) -> String {
    let line = |(row, line): (usize, &str)| {
        let baseline = from.y + (row as f64 + 0.77) * font.line;
        format!(r#"<text class="{class}" x="{:.1}" y="{baseline:.1}">{}</text>"#, from.x, escaped(line))
    };
    text.lines().enumerate().map(line).collect()
}

fn rectangle(centre: Point, size: Size, radius: f64) -> String {
    let Point { x, y } = top_left(centre, size);
    let Size { width, height } = size;
    format!(r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}"/>"#)
}

fn top_left(centre: Point, size: Size) -> Point {
    Point::new(centre.x - size.width / 2.0, centre.y - size.height / 2.0)
}

fn bottom_right(centre: Point, size: Size) -> Point {
    Point::new(centre.x + size.width / 2.0, centre.y + size.height / 2.0)
}

/// The `points` of a polyline.
pub fn coordinates(points: impl IntoIterator<Item = Point>) -> String {
    points.into_iter().map(|Point { x, y }| format!("{x:.1},{y:.1}")).join(" ")
}

fn classes<const N: usize>(classes: [(&str, bool); N]) -> String {
    classes.iter().filter(|(_, applies)| *applies).map(|(class, _)| class).join(" ")
}
