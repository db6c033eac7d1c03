//! A figure in Graphviz's language.

use itertools::Itertools;

use super::figure::{Arrangement, Edge, Figure, Look, Node};
use crate::text::printable;

const BOLD: &str = r##" color="#1d4ed8" penwidth=2.4"##;

impl Figure {
    /// Writes the figure in the language of Graphviz.
    pub fn dot(&self) -> String {
        let figure = self.cut();
        let caption =
            std::iter::once(&figure.title).chain(&figure.legend).map(|line| textwrap::fill(line, 80)).join("\n");
        let (order, arrow) = match figure.arrangement {
            Arrangement::Chain | Arrangement::Chart(_) => ("rankdir=LR", "normal"),
            Arrangement::Tree => ("ordering=out", "none"),
            Arrangement::Graph => ("rankdir=TB ordering=out", "normal"),
        };
        let mut lines = vec![
            format!(r#"graph [{order} label="{}" labelloc=t fontname=monospace fontsize=10]"#, left_aligned(&caption)),
            r##"node [shape=box style="rounded,filled" fillcolor="#f8fafc" fontname=monospace fontsize=12]"##.into(),
            format!(r##"edge [arrowhead={arrow} arrowsize=0.7 color="#64748b" fontname=monospace fontsize=10]"##),
        ];
        for (index, node) in figure.nodes.iter().enumerate() {
            lines.push(format!("n{index} [{}]", attributes(node)));
        }
        for (index, node) in figure.nodes.iter().enumerate() {
            let leaving = figure.edges.iter().filter(|edge| edge.from == index).collect_vec();
            if node.needs_all && leaving.len() > 1 {
                lines.extend(joined(index, &leaving));
            } else {
                lines.extend(leaving.iter().map(|edge| figure.arrow(edge)));
            }
        }
        format!("digraph {{\n  {}\n}}\n", lines.join("\n  "))
    }

    fn arrow(&self, edge: &Edge) -> String {
        let extras = [
            (edge.in_solution, BOLD),
            (edge.both_ways, " dir=both"),
            (self.nodes[edge.to].look == Look::Junction, " arrowhead=none"),
        ];
        let extras = extras.iter().filter(|(applies, _)| *applies).map(|(_, extra)| extra).join("");
        format!(r#"n{} -> n{} [label="{}"{extras}]"#, edge.from, edge.to, quoted(&edge.label))
    }
}

fn attributes(node: &Node) -> String {
    let look = match node.look {
        Look::Normal => "",
        Look::Goal => r##" peripheries=2 fillcolor="#ecfdf5""##,
        Look::Solvable => r##" fillcolor="#ecfdf5""##,
        Look::Unsolvable => r##" fillcolor="#fef2f2" color="#b91c1c""##,
        Look::Faint => r##" style="rounded,dashed" color="#94a3b8""##,
        Look::Junction => r##" shape=point fillcolor="#475569""##,
    };
    let text = if node.text.contains('\n') { left_aligned(&node.text) } else { quoted(&node.text) + "\\n" };
    let note = [&node.note, &node.badge].into_iter().filter(|part| !part.is_empty()).join("\n");
    format!(r#"label="{text}{}"{look}{}"#, quoted(&note), if node.in_solution { BOLD } else { "" })
}

/// Graphviz has no arcs, so each edge of a rule passes through a point, and a line joins the points.
fn joined(from: usize, edges: &[&Edge]) -> Vec<String> {
    let points = (0..edges.len()).map(|index| format!("n{from}_{index}")).collect_vec();
    let mut lines = vec![format!(
        r##"{{ rank=same; node [shape=point width=0]; {} [arrowhead=none color="#0f172a"] }}"##,
        points.join(" -> ")
    )];
    for (edge, point) in edges.iter().zip(&points) {
        let bold = if edge.in_solution { BOLD } else { "" };
        lines.push(format!("n{from} -> {point} [arrowhead=none{bold}]; {point} -> n{} [{}]", edge.to, bold.trim()));
    }
    lines
}

fn left_aligned(text: &str) -> String {
    text.lines().map(|line| quoted(line) + "\\l").collect()
}

/// Graphviz reads entities in labels, as well as backslashes.
fn quoted(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
}
