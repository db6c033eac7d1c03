//! A solution tree in box lines. Each subtree is drawn once, so the drawing grows only as the list of nodes does.

use std::collections::VecDeque;
use std::fmt::{self, Formatter};

use itertools::Itertools;

use super::{Amount, Table};
use crate::locale::{Language, say};
use crate::search::{Described, Move, Tree};
use crate::text::printable;

/// A deeper subtree is drawn further down, from the margin.
const DEEPEST: usize = 24;

pub fn draw(tree: &Tree<Described, Move>, language: Language, out: &mut Formatter) -> fmt::Result {
    let mut uses = vec![0; tree.nodes.len()];
    tree.nodes
        .iter()
        .flat_map(|node| &node.reduced)
        .flat_map(|rule| &rule.children)
        .for_each(|&child| uses[child] += 1);
    let tags = vec![None; tree.nodes.len()];
    let mut drawing = Drawing { tree, language, uses, tags, tagged: 0, postponed: VecDeque::new(), out };
    drawing.subtree(0, "", "", 0)?;
    while let Some(root) = drawing.postponed.pop_front() {
        writeln!(drawing.out)?;
        drawing.subtree(root, "", "", 0)?;
    }
    Ok(())
}

struct Drawing<'a, 'out> {
    tree: &'a Tree<Described, Move>,
    language: Language,
    uses: Vec<usize>,
    /// The number by which a subtree is referred to.
    tags: Vec<Option<usize>>,
    tagged: usize,
    postponed: VecDeque<usize>,
    out: &'a mut Formatter<'out>,
}

impl Drawing<'_, '_> {
    /// `lead` starts the first line, and `margin` the others.
    fn subtree(&mut self, index: usize, lead: &str, margin: &str, depth: usize) -> fmt::Result {
        let node = &self.tree.nodes[index];
        let language = self.language;
        let (remark, children) = match (&node.reduced, self.tags[index]) {
            (None, _) => (String::new(), &[][..]),
            (Some(_), Some(tag)) if depth > 0 => (say!(language, "see [{tag}]", tag), &[][..]),
            (Some(_), _) if depth == DEEPEST => {
                self.postponed.push_back(index);
                (say!(language, "see [{tag}]", tag = self.tag(index)), &[][..])
            }
            (Some(rule), tag) => {
                let by = rule.by.label.is_some().then(|| say!(language, "by {rule}", rule = rule.by.name()));
                let cost =
                    (rule.cost != 1.0).then(|| say!(language, "cost {amount}", amount = Amount::from(rule.cost)));
                let tag = (tag.is_some() || self.uses[index] > 1).then(|| format!("[{}]", self.tag(index)));
                (by.into_iter().chain(cost).chain(tag).join("  "), &rule.children[..])
            }
        };
        let drawing = node.state.drawing();
        let mut lines = drawing.lines().map(printable);
        let first = format!("{lead}{}  {}", lines.next().unwrap_or_default(), printable(&remark));
        writeln!(self.out, "{}", first.trim_end())?;
        lines.try_for_each(|line| writeln!(self.out, "{margin}{line}"))?;
        children.iter().enumerate().try_for_each(|(position, &child)| {
            let (branch, stem) = if position + 1 == children.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            self.subtree(child, &format!("{margin}{branch}"), &format!("{margin}{stem}"), depth + 1)
        })
    }

    fn tag(&mut self, index: usize) -> usize {
        *self.tags[index].get_or_insert_with(|| {
            self.tagged += 1;
            self.tagged
        })
    }
}

pub fn table(tree: &Tree<Described, Move>, language: Language) -> Table {
    let rows = tree.nodes.iter().zip(tree.totals::<Amount>()).enumerate().map(|(index, (node, total))| {
        let [rule, parts, cost] = node.reduced.as_ref().map_or_else(Default::default, |rule| {
            [rule.by.name(), rule.children.iter().join(" "), Amount::from(rule.cost).to_string()]
        });
        [index.to_string(), node.state.drawing(), rule, parts, cost, total.to_string()]
    });
    Table::new(say!(language, ["Node", "State", "Rule", "Parts", "Cost", "Total"]), rows)
}
