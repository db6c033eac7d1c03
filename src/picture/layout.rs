//! Places the nodes and edges of a figure, with `graphlay`.

use graphlay::{
    CycleStrategy, Direction, GraphBuilder, LayoutOptions, NodeId, PortSides, RankConstraint, RoutingStyle,
};
use graphlay::{EdgeId, Effort, Graph, LayoutError, Point, Size, TreeOptions};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::figure::{Arrangement, Figure, Look, Node};
use super::order::in_order_of_edges;

/// The size of a character of a monospaced font.
#[derive(Clone, Copy)]
pub struct Font {
    pub advance: f64,
    pub line: f64,
}

pub const TEXT: Font = Font { advance: 8.5, line: 17.0 };
pub const SMALL: Font = Font { advance: 6.7, line: 14.0 };
pub const PADDING: f64 = 8.0;

impl Font {
    pub fn measure(self, text: &str) -> Size {
        let widest = text.lines().map(str::width).max().unwrap_or(0);
        Size::new(widest as f64 * self.advance, text.lines().count() as f64 * self.line)
    }
}

impl Node {
    pub fn size(&self) -> Size {
        if self.look == Look::Junction {
            return Size::new(6.0, 6.0);
        }
        let text = TEXT.measure(&self.text);
        let note = SMALL.measure(&self.note);
        Size::new(text.width.max(note.width) + 3.0 * PADDING, text.height + note.height + 2.0 * PADDING)
    }
}

pub struct Layout {
    pub centres: Vec<Point>,
    pub routes: Vec<Route>,
}

pub struct Route {
    pub points: Vec<Point>,
    /// The centre of the label.
    pub label: Point,
}

pub fn lay_out(figure: &Figure) -> Result<Layout, LayoutError> {
    if matches!(figure.arrangement, Arrangement::Tree) { tree(figure) } else { layered(figure) }
}

/// An edge's label stands over its child, in room that is counted as the child's, so no label meets another.
fn tree(figure: &Figure) -> Result<Layout, LayoutError> {
    let mut labels = vec![Size::new(0.0, 0.0); figure.nodes.len()];
    figure.edges.iter().for_each(|edge| labels[edge.to] = SMALL.measure(&edge.label));
    let headroom = labels.iter().map(|label| label.height).fold(0.0, f64::max);
    let mut graph = GraphBuilder::new();
    for (node, label) in figure.nodes.iter().zip(&labels) {
        graph.add_box(Size::new(node.size().width.max(label.width), node.size().height + headroom));
    }
    for edge in &figure.edges {
        graph.connect(NodeId(edge.from as u32), NodeId(edge.to as u32));
    }
    let options = TreeOptions { sibling_gap: 18.0, subtree_gap: 24.0, row_gap: 52.0, ..TreeOptions::default() };
    let placed = graphlay::tree::layout(&graph.build(), &options)?.nodes;
    let tops = placed.iter().map(|at| (at.rank, at.center.y - at.size.height / 2.0 + headroom));
    let tops = tops.into_grouping_map().min_by(|_, a, b| a.total_cmp(b));
    let top = |index: usize| Point::new(placed[index].center.x, tops[&placed[index].rank]);
    let below =
        |index: usize, part: f64| Point::new(top(index).x, top(index).y + figure.nodes[index].size().height * part);
    let routes = figure.edges.iter().map(|edge| {
        let end = top(edge.to);
        let label = labels[edge.to].height;
        let points = vec![below(edge.from, 1.0), Point::new(end.x, end.y - label * 1.2)];
        Route { points, label: Point::new(end.x, end.y - label * 0.65) }
    });
    Ok(Layout { centres: (0..figure.nodes.len()).map(|index| below(index, 0.5)).collect(), routes: routes.collect() })
}

/// Each label is laid out as a node halfway along its edge, so that nothing can cover it.
fn layered(figure: &Figure) -> Result<Layout, LayoutError> {
    let options = options(figure);
    let states = states(figure);
    // Which edges point backwards is settled first, so that the two halves of an edge agree.
    let levels = levels(figure, &states, &options)?;
    let mut graph = GraphBuilder::from_graph(states);
    let ways = figure.edges.iter().map(|edge| {
        let [from, to] = [edge.from, edge.to].map(|end| NodeId(end as u32));
        let order = levels[edge.from].cmp(&levels[edge.to]);
        let label = (!edge.label.is_empty()).then(|| graph.add_box(SMALL.measure(&edge.label)));
        let legs = match label {
            Some(label) => vec![(from, label, order.is_le()), (label, to, order.is_lt())],
            None => vec![(from, to, order.is_le())],
        };
        let legs =
            legs.into_iter().map(|(a, b, down)| (if down { graph.connect(a, b) } else { graph.connect(b, a) }, down));
        (label.unwrap_or(from), legs.collect_vec())
    });
    let ways = ways.collect_vec();
    let graph = graph.build();
    let is_chain = matches!(figure.arrangement, Arrangement::Chain);
    let placed = if is_chain { graphlay::layout(&graph, &options)? } else { in_order_of_edges(graph, options)? };
    let centres = placed.nodes.iter().map(|at| at.center).collect_vec();
    let leg_points = |(leg, down): (EdgeId, bool)| {
        let points = placed.edges[leg.index()].points.iter().copied();
        if down { points.collect_vec() } else { points.rev().collect() }
    };
    let routes = figure.edges.iter().zip(ways).map(|(edge, (label, legs))| {
        let mut points = legs.into_iter().flat_map(leg_points).collect_vec();
        if let Some(first) = points.first_mut().filter(|_| figure.nodes[edge.from].needs_all) {
            *first = centres[edge.from];
        }
        Route { points, label: centres[label.index()] }
    });
    Ok(Layout { routes: routes.collect(), centres })
}

/// States stand in the order in which they were found, except that a subproblem stands under all that need it.
fn levels(figure: &Figure, states: &Graph, options: &LayoutOptions) -> Result<Vec<i32>, LayoutError> {
    if figure.nodes.iter().all(|node| !node.needs_all) {
        return Ok((0..).take(figure.nodes.len()).collect());
    }
    let mut unlabelled = GraphBuilder::from_graph(states.clone());
    for edge in &figure.edges {
        unlabelled.connect(NodeId(edge.from as u32), NodeId(edge.to as u32));
    }
    Ok(graphlay::layout(&unlabelled.build(), options)?.nodes.iter().map(|at| at.rank.unwrap_or(0)).collect())
}

fn states(figure: &Figure) -> Graph {
    let mut graph = GraphBuilder::new();
    for (index, node) in figure.nodes.iter().enumerate() {
        let rank = if index == 0 { RankConstraint::First } else { RankConstraint::default() };
        graph.add_node(graphlay::Node { size: node.size(), rank, ..Default::default() });
    }
    graph.build()
}

fn options(figure: &Figure) -> LayoutOptions {
    const LONGEST_ROW: f64 = 1200.0;
    const MOST_EDGES_WITH_CARE: usize = 60;
    let mut options = LayoutOptions::layered_default();
    options.cycles.strategy = CycleStrategy::FollowFlow;
    (options.spacing.node_gap, options.spacing.layer_gap) = (24.0, 26.0);
    if matches!(figure.arrangement, Arrangement::Chain) {
        let length: f64 = figure.nodes.iter().map(|node| node.size().width + 4.0 * options.spacing.layer_gap).sum();
        options.tuning.wrap.max_rows = 30;
        options.wrap.viewport_aspect = if length > LONGEST_ROW { 2.0 } else { 0.0 };
    } else {
        (options.direction, options.routing.style) = (Direction::TopBottom, RoutingStyle::Diagonal);
        options.routing.port_sides = PortSides::FacingOnly;
    }
    if figure.edges.len() > MOST_EDGES_WITH_CARE {
        options.effort = Effort::Fast;
    }
    options
}
