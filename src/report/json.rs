//! An outcome for programs. `docs/command.md` describes the fields.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Amount;
use crate::search::{Described, Move, Outcome, Path, Solution, Tree};
use crate::value::Value;

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let mut object = json.serialize_map(None)?;
        object.serialize_entry("status", &self.status)?;
        object.serialize_entry("kind", &self.kind)?;
        object.serialize_entry("strategy", self.strategy)?;
        object.serialize_entry("optimal", &self.optimal)?;
        self.stopped.iter().try_for_each(|limit| object.serialize_entry("stopped", limit))?;
        self.bound.iter().try_for_each(|&bound| object.serialize_entry("bound", &Amount::from(bound)))?;
        self.answer.iter().try_for_each(|answer| object.serialize_entry("answer", answer))?;
        self.solutions.iter().take(1).try_for_each(|best| solution_entries(best, &mut object))?;
        object.serialize_entry("notes", &self.notes)?;
        object.serialize_entry("stats", &self.stats)?;
        object.end()
    }
}

impl Serialize for Solution<Described, Move> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let mut object = json.serialize_map(None)?;
        solution_entries(self, &mut object)?;
        object.end()
    }
}

fn solution_entries<M: SerializeMap>(solution: &Solution<Described, Move>, object: &mut M) -> Result<(), M::Error> {
    let measure = if matches!(solution, Solution::Path(_) | Solution::Tree(_)) { "cost" } else { "value" };
    object.serialize_entry(measure, &solution.amount())?;
    match solution {
        Solution::Path(path) | Solution::Play { line: path, .. } => object.serialize_entry("path", path),
        Solution::Tree(tree) => object.serialize_entry("tree", tree),
        Solution::Best { state, .. } => object.serialize_entry("best", &state.value),
    }
}

/// A step of a path, or a node of a tree.
#[derive(serde::Serialize)]
struct Entry<'a> {
    state: &'a Value,
    #[serde(flatten)]
    by: Option<By<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    children: Option<&'a [usize]>,
}

#[derive(serde::Serialize)]
struct By<'a> {
    operator: Option<&'a str>,
    cost: Amount,
}

impl Serialize for Path<Described, Move> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let moves =
            self.steps.iter().map(|step| Some(By { operator: step.by.label.as_deref(), cost: step.cost.into() }));
        let entries = self.states().zip(std::iter::once(None).chain(moves));
        json.collect_seq(entries.map(|(state, by)| Entry { state: &state.value, by, children: None }))
    }
}

impl Serialize for Tree<Described, Move> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_seq(self.nodes.iter().map(|node| Entry {
            state: &node.state.value,
            by: node.reduced.as_ref().map(|rule| By { operator: rule.by.label.as_deref(), cost: rule.cost.into() }),
            children: node.reduced.as_ref().map(|rule| rule.children.as_slice()),
        }))
    }
}
