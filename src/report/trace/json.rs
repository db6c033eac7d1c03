//! A trace for programs: `trace`, a list of steps, and `trace_complete`.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value as Json, json};

use super::{MOST_DETAILS, Trace};
use crate::report::Amount;
use crate::search::{Cost, Described, Event, Mark, Node, Step};

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let mut object = json.serialize_map(None)?;
        object.serialize_entry("trace", &Steps(self))?;
        object.serialize_entry("trace_complete", &!(self.is_cut || self.is_thinned || self.details == MOST_DETAILS))?;
        object.end()
    }
}

struct Steps<'a>(&'a Trace);

impl Serialize for Steps<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let mut round = None;
        let events = self.0.events.iter().zip(self.0.positions_left()).enumerate();
        json.collect_seq(events.filter(|&(index, _)| !self.0.enters_leaf(index)).flat_map(|(_, (event, left))| {
            if let Event::Round { limit, value } = event {
                round = Some(json!({ *limit: Amount::from(*value) }));
            }
            let mut steps = steps(event, left);
            round.iter().for_each(|round| steps.iter_mut().for_each(|step| step["round"] = round.clone()));
            steps
        }))
    }
}

fn steps(event: &Event, left: Option<&Described>) -> Vec<Json> {
    let values = |states: &[Described]| states.iter().map(|state| json!(state.value)).collect::<Json>();
    let alpha = |window: &Option<(Cost, Cost)>| window.map(|(alpha, _)| Amount::from(alpha));
    let beta = |window: &Option<(Cost, Cost)>| window.map(|(_, beta)| Amount::from(beta));
    vec![match event {
        Event::Round { .. } | Event::Estimate { .. } => return Vec::new(),
        Event::Step(taken) => step(taken),
        Event::Reduce { depth, state, rules } => {
            let rules = rules.iter().map(|(rule, cost, parts)| {
                json!({ "operator": rule.label, "cost": Amount::from(*cost), "parts": values(parts) })
            });
            json!({ "action": "expand", "state": state.value, "depth": depth, "rules": rules.collect::<Json>() })
        }
        Event::Try { depth, rule, parts } => {
            json!({ "action": "try", "depth": depth, "operator": rule.label, "parts": values(parts) })
        }
        Event::Mark { depth, state, mark } => marked(*depth, state, mark),
        Event::Enter { depth, state, by, player, window } => json!({
            "action": "expand", "state": state.value, "depth": depth, "operator": by.label, "player": player,
            "alpha": alpha(window), "beta": beta(window),
        }),
        Event::Chance { depth, state, by } => {
            json!({ "action": "expand", "state": state.value, "depth": depth, "operator": by.label, "player": "chance" })
        }
        Event::Leave { depth, value, leaf, window, pruned } => {
            let cuts =
                pruned.iter().map(|state| json!({ "action": "prune", "state": state.value, "depth": depth + 1 }));
            let leave = json!({
                "action": if *leaf { "evaluate" } else { "return" }, "state": left.map(|state| &state.value),
                "depth": depth, "value": Amount::from(*value), "alpha": alpha(window), "beta": beta(window),
            });
            return cuts.chain([leave]).collect();
        }
        Event::Settle { state, player, value, leaf } => json!({
            "action": if *leaf { "evaluate" } else { "return" }, "state": state.value, "player": player,
            "value": Amount::from(*value),
        }),
        Event::Improve { step, value, state, bound } => json!({
            "action": "improve", "state": state.as_ref().map(|state| &state.value), "step": step,
            "value": Amount::from(*value), "bound": bound.map(Amount::from),
        }),
        Event::Local { step, detail } => super::local::json(*step, detail),
        Event::Stage { step, name, level, current, best } => json!({
            "action": "stage", "step": step, *name: Amount::from(*level),
            "value": Amount::from(*current), "best": Amount::from(*best),
        }),
    }]
}

fn step(step: &Step) -> Json {
    let nodes = |nodes: &[Node]| nodes.iter().map(node).collect::<Json>();
    let Node { state, g, h, f, .. } = &step.node;
    let [g, h, f, bound] = [g, h, f, &step.bound].map(|measure| measure.map(Amount::from));
    let domains = step.domains.iter().map(|domain| (domain.variable.clone(), json!(domain.values)));
    let mut json = json!({
        "action": step.action, "state": state.value, "g": g, "h": h, "f": f, "bound": bound,
        "successors": nodes(&step.successors),
        "frontier": nodes(&step.frontier.first), "frontier_omitted": step.frontier.omitted,
    });
    if !step.domains.is_empty() {
        json["domains"] = Json::Object(domains.collect());
    }
    json
}

fn node(node: &Node) -> Json {
    let [g, h, f] = [node.g, node.h, node.f].map(|measure| measure.map(Amount::from));
    json!({ "state": node.state.value, "g": g, "h": h, "f": f })
}

fn marked(depth: usize, state: &Described, mark: &Mark) -> Json {
    if let Mark::Terminal = mark {
        return json!({ "action": "goal", "state": state.value, "depth": depth });
    }
    let (name, rule, cost) = mark.fields();
    json!({
        "action": "mark", "state": state.value, "depth": depth, "mark": name,
        "operator": rule.and_then(|rule| rule.label.as_ref()), "cost": cost.map(Amount::from),
    })
}
