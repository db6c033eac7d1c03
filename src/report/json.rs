//! An outcome for programs. `docs/command.md` describes the fields.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Amount, PathColumns};
use crate::search::{Cost, Described, Move, Outcome, Path, Policy, Solution, Tree};
use crate::value::Value;

/// Something whose paths are written with or without their states.
pub(crate) struct Shown<'a, T>(pub &'a T, pub PathColumns);

macro_rules! serialize_with_states {
    ($($shown:ty),*) => {$(
        impl Serialize for $shown {
            fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
                Shown(self, PathColumns::MovesAndStates).serialize(json)
            }
        }
    )*};
}
serialize_with_states!(Outcome, Solution<Described, Move>, Path<Described, Move>);

impl Serialize for Shown<'_, Outcome> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let &Self(outcome, columns) = self;
        let mut object = json.serialize_map(None)?;
        object.serialize_entry("status", &outcome.status)?;
        object.serialize_entry("kind", &outcome.kind)?;
        object.serialize_entry("strategy", outcome.strategy)?;
        object.serialize_entry("optimal", &outcome.optimal)?;
        if !outcome.assumes.is_empty() {
            object.serialize_entry("assumes", &outcome.assumes)?;
        }
        outcome.stopped.iter().try_for_each(|limit| object.serialize_entry("stopped", limit))?;
        outcome.bound.iter().try_for_each(|&bound| object.serialize_entry("bound", &Amount::from(bound)))?;
        outcome.answer.iter().try_for_each(|answer| object.serialize_entry("answer", answer))?;
        outcome.solutions.iter().take(1).try_for_each(|best| solution_entries(best, columns, &mut object))?;
        object.serialize_entry("notes", &outcome.notes)?;
        object.serialize_entry("stats", &outcome.stats)?;
        object.end()
    }
}

impl Serialize for Shown<'_, Solution<Described, Move>> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let mut object = json.serialize_map(None)?;
        solution_entries(self.0, self.1, &mut object)?;
        object.end()
    }
}

fn solution_entries<M: SerializeMap>(
    solution: &Solution<Described, Move>,
    columns: PathColumns,
    object: &mut M,
) -> Result<(), M::Error> {
    match solution {
        Solution::Path(_) | Solution::Tree(_) | Solution::Policy(_) => {
            object.serialize_entry("cost", &solution.amount())?
        }
        Solution::Best { .. } | Solution::Play { .. } => object.serialize_entry("value", &solution.amount())?,
        Solution::Assignment(_) => {}
    }
    match solution {
        Solution::Assignment(state) => object.serialize_entry("best", &state.value),
        Solution::Policy(policy) => object.serialize_entry("policy", policy),
        Solution::Path(path) | Solution::Play { line: path, .. } => {
            object.serialize_entry("path", &Shown(path, columns))
        }
        Solution::Tree(tree) => object.serialize_entry("tree", tree),
        Solution::Best { state, path, .. } => {
            object.serialize_entry("best", &state.value)?;
            path.iter().try_for_each(|path| object.serialize_entry("path", &Shown(path, columns)))
        }
    }
}

/// A step of a path, or a node of a tree.
#[derive(serde::Serialize)]
struct Entry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'a Value>,
    #[serde(flatten)]
    by: Option<By<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    children: Option<&'a [usize]>,
}

#[derive(serde::Serialize)]
struct By<'a> {
    operator: Option<&'a str>,
    rule: Option<&'a str>,
    arguments: &'a [Value],
    cost: Amount,
}

impl<'a> By<'a> {
    fn new(by: &'a Move, cost: Cost) -> Self {
        Self {
            operator: by.label.as_deref(),
            rule: by.rule_name.as_deref(),
            arguments: &by.arguments,
            cost: cost.into(),
        }
    }
}

impl Serialize for Shown<'_, Path<Described, Move>> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let &Self(path, columns) = self;
        let moves = path.steps.iter().map(|step| Some(By::new(&step.by, step.cost)));
        json.collect_seq(path.states().zip(std::iter::once(None).chain(moves)).map(|(state, by)| {
            let is_named = by.as_ref().is_some_and(|by| by.operator.is_some());
            Entry {
                state: (columns == PathColumns::MovesAndStates || !is_named).then_some(&state.value),
                by,
                children: None,
            }
        }))
    }
}

impl Serialize for Policy<Described, Move> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Decision<'a> {
            state: &'a Value,
            expected: Amount,
            #[serde(flatten)]
            by: Option<By<'a>>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            outcomes: Vec<serde_json::Value>,
        }
        json.collect_seq(self.nodes.iter().map(|node| {
            let outcomes = node.decision.iter().flat_map(|rule| &rule.children).zip(&node.chances);
            Decision {
                state: &node.state.value,
                expected: node.expected.into(),
                by: node.decision.as_ref().map(|rule| By::new(&rule.by, rule.cost)),
                outcomes: outcomes.map(|(to, chance)| serde_json::json!({ "chance": chance, "to": to })).collect(),
            }
        }))
    }
}

impl Serialize for Tree<Described, Move> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_seq(self.nodes.iter().map(|node| Entry {
            state: Some(&node.state.value),
            by: node.reduced.as_ref().map(|rule| By::new(&rule.by, rule.cost)),
            children: node.reduced.as_ref().map(|rule| rule.children.as_slice()),
        }))
    }
}
