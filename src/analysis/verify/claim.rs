//! A solution as a file claims it, before anything is checked but its form.

use std::fmt::{self, Display, Formatter};

use serde_json::Value as Json;

use crate::diagnostic::Diagnostic;
use crate::search::{Cost, is_cheaper};
use crate::text::{clipped, normal};
use crate::value::Value;

/// A path is read as a tree of single children.
pub struct Claim<'a> {
    pub form: Form,
    /// The root comes first.
    pub nodes: Vec<Claimed<'a>>,
    pub cost: Option<Cost>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Path,
    Tree,
}

/// A state, and the rule application that leads on from it.
pub struct Claimed<'a> {
    state: &'a Json,
    pub operator: Option<&'a str>,
    pub cost: Option<Cost>,
    pub children: Vec<usize>,
}

impl<'a> Claim<'a> {
    pub fn read(solution: &'a Json) -> Result<Self, Diagnostic> {
        let (form, entries) = match (&solution["path"], &solution["tree"]) {
            (Json::Array(entries), _) if !entries.is_empty() => (Form::Path, entries),
            (_, Json::Array(entries)) if !entries.is_empty() => (Form::Tree, entries),
            _ => return Err(malformed("the solution has no `path` and no `tree`".into())),
        };
        let node = |(index, entry): (usize, &'a Json)| {
            let (rule, children) = match (form, entries.get(index + 1)) {
                (Form::Path, Some(next)) => (next, vec![index + 1]),
                (Form::Path, None) => (&Json::Null, Vec::new()),
                (Form::Tree, _) => (entry, children(entry, entries.len())?),
            };
            // A path may list bare states.
            let (state, rule) = entry.get("state").map_or((entry, &Json::Null), |state| (state, rule));
            Ok(Claimed { state, operator: rule["operator"].as_str(), cost: number(rule, "cost")?, children })
        };
        let nodes = entries.iter().enumerate().map(node).collect::<Result<_, Diagnostic>>()?;
        Ok(Self { form, nodes, cost: number(solution, "cost")? })
    }

    /// The nodes under the root, each before its children; or a node that lies under itself.
    pub fn parents_first(&self) -> Result<Vec<usize>, usize> {
        let mut entered = vec![false; self.nodes.len()];
        let mut left = vec![false; self.nodes.len()];
        let mut order = Vec::new();
        let mut line = vec![(0, self.nodes[0].children.iter())];
        entered[0] = true;
        while let Some((node, children)) = line.last_mut() {
            match children.next_back() {
                Some(&child) if left[child] => {}
                Some(&child) if entered[child] => return Err(child),
                Some(&child) => {
                    entered[child] = true;
                    line.push((child, self.nodes[child].children.iter()));
                }
                None => {
                    left[*node] = true;
                    order.extend(line.pop().map(|(node, _)| node));
                }
            }
        }
        order.reverse();
        Ok(order)
    }
}

fn children(entry: &Json, count: usize) -> Result<Vec<usize>, Diagnostic> {
    let position = |child: &Json| child.as_u64().map(|child| child as usize).filter(|&child| child < count);
    let children = match &entry["children"] {
        Json::Null => Some(Vec::new()),
        listed => listed.as_array().and_then(|listed| listed.iter().map(position).collect()),
    };
    children.ok_or_else(|| malformed(format!("`children` must list positions from 0 to {}", count - 1)))
}

/// An infinite number is written as text.
pub fn number(entry: &Json, field: &str) -> Result<Option<Cost>, Diagnostic> {
    let number = match &entry[field] {
        Json::Null => return Ok(None),
        Json::String(text) => text.parse().ok().filter(|number: &Cost| number.is_infinite()),
        number => number.as_f64(),
    };
    number.map(Some).ok_or_else(|| malformed(format!("a `{field}` must be a number")))
}

pub fn malformed(message: String) -> Diagnostic {
    Diagnostic::error("bad-solution-file", message)
        .help(r#"a path is {"path": [{"state": …}, {"state": …}, …]}"#)
        .help(r#"a tree is {"tree": [{"state": …, "children": [1, 2]}, {"state": …}, …]}, the root first"#)
        .help(r#"an optimisation's answer is {"best": …}"#)
}

impl Claimed<'_> {
    pub fn is(&self, state: &Value) -> bool {
        stands_for(self.state, state)
    }
}

impl Display for Claimed<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&clipped(&self.state.as_str().map_or_else(|| self.state.to_string(), str::to_owned), 120))
    }
}

pub fn agrees(a: Cost, b: Cost) -> bool {
    !is_cheaper(a, b) && !is_cheaper(b, a)
}

/// For values that have been iterated, and so are right to nine digits.
pub fn agrees_roughly(a: Cost, b: Cost) -> bool {
    a == b || (a - b).abs() <= 1e-8 * a.abs().min(b.abs()).max(1e-4)
}

/// The keys of an object and the items of a set may come in any order.
pub fn stands_for(json: &Json, value: &Value) -> bool {
    let all = |json: &Json, parts: &[Value]| {
        let items = json.as_array().filter(|items| items.len() == parts.len());
        items.is_some_and(|items| items.iter().zip(parts).all(|(item, part)| stands_for(item, part)))
    };
    match (value, json) {
        (Value::Bool(truth), _) => json == truth,
        (Value::Int(whole), _) => json == whole || json.is_f64() && *json == *whole as f64,
        (Value::Float(real), Json::String(text)) => text.parse() == Ok(*real),
        (Value::Float(real), _) => json.as_f64().is_some_and(|claimed| agrees(claimed, *real)),
        (Value::Str(text), Json::String(claimed)) => normal(claimed) == normal(text),
        (Value::Str(name), Json::Number(number)) => **name == number.to_string(),
        (Value::Tuple(parts) | Value::List(parts), _) => all(json, parts),
        (Value::Set(items), Json::Array(claimed)) if claimed.len() == items.len() => {
            let is_listed = |item| claimed.iter().any(|json| stands_for(json, item));
            claimed.iter().zip(items).all(|(json, item)| stands_for(json, item) || is_listed(item))
        }
        (Value::Record(fields), _) => fields.iter().all(|(name, field)| stands_for(&json[&**name], field)),
        (Value::Variant(name, payload), Json::String(claimed)) => payload.is_empty() && normal(claimed) == **name,
        (Value::Variant(name, payload), _) => all(&json[&**name], payload),
        (Value::Str(_) | Value::Set(_), _) => false,
    }
}
