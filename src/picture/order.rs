//! Keeps the order of the file in a layered graph.
//!
//! A layout engine reorders each layer to avoid crossings. But a student reads successors from left to right, and
//! their order decides what a depth-first search takes and where alpha-beta cuts.

use graphlay::{Graph, GraphBuilder, Layout, LayoutError, LayoutOptions, Point, SeedMode, TreeOptions};

/// The layers are the engine's. Within them, nodes stand as they do in the tree of the first edge into each.
pub fn in_order_of_edges(mut graph: Graph, options: LayoutOptions) -> Result<Layout, LayoutError> {
    let layered = graphlay::layout(&graph, &options)?;
    let tree = graphlay::tree::layout(&spanning_forest(&graph, &layered), &TreeOptions::default())?;
    for ((node, in_layers), in_tree) in graph.nodes.iter_mut().zip(&layered.nodes).zip(&tree.nodes) {
        node.position = Some(Point::new(in_tree.center.x, in_layers.center.y));
    }
    graphlay::layout(&graph, &LayoutOptions { seed_mode: SeedMode::Structure, ..options })
}

fn spanning_forest(graph: &Graph, layered: &Layout) -> Graph {
    let mut forest = GraphBuilder::new();
    graph.nodes.iter().for_each(|node| _ = forest.add_box(node.size));
    let mut has_parent = vec![false; graph.nodes.len()];
    for edge in &graph.edges {
        let leads_down = layered.nodes[edge.source.index()].rank < layered.nodes[edge.target.index()].rank;
        if leads_down && !std::mem::replace(&mut has_parent[edge.target.index()], true) {
            forest.connect(edge.source, edge.target);
        }
    }
    forest.build()
}
