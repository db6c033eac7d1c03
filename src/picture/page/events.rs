//! The events of a search, as the viewer reads them.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::recording::{Index, amount};
use crate::search::{Cost, Described, Event, LocalStep, Mark, Node, Scored, Step};

impl Index {
    pub fn event(&mut self, event: &Event) -> Json {
        let pair = |window: &Option<(Cost, Cost)>| window.map(|(alpha, beta)| [amount(alpha), amount(beta)]);
        match event {
            Event::Round { limit, value } => json!({ "type": "round", "limit": limit, "value": amount(*value) }),
            Event::Step(step) => self.step(step),
            Event::Reduce { depth, state, rules } => {
                let rules = rules.iter().map(|(by, cost, parts)| {
                    json!({ "move": self.rule(by), "cost": amount(*cost), "parts": self.states(parts) })
                });
                json!({ "type": "reduce", "depth": depth, "rules": rules.collect_vec(), "state": self.state(state) })
            }
            Event::Estimate { state, cost } => {
                json!({ "type": "estimate", "state": self.state(state), "cost": amount(*cost) })
            }
            Event::Try { depth, rule, parts } => {
                json!({ "type": "try", "depth": depth, "move": self.rule(rule), "parts": self.states(parts) })
            }
            Event::Mark { depth, state, mark } => self.mark(*depth, state, mark),
            Event::Enter { depth, state, by, player, window } => json!({
                "type": "enter", "depth": depth, "state": self.state(state), "move": self.rule(by), "player": player,
                "window": pair(window),
            }),
            Event::Chance { depth, state, by } => json!({
                "type": "enter", "depth": depth, "state": self.state(state), "move": self.rule(by), "player": "chance",
                "window": null,
            }),
            Event::Leave { value, leaf, window, pruned, .. } => json!({
                "type": "leave", "value": amount(*value), "isLeaf": leaf, "window": pair(window),
                "pruned": self.states(pruned),
            }),
            Event::Settle { state, player, value, .. } => {
                json!({ "type": "settle", "state": self.state(state), "player": player, "value": amount(*value) })
            }
            Event::Improve { step, value, state, bound } => json!({
                "type": "improve", "step": step, "value": amount(*value), "bound": bound.map(amount),
                "state": state.as_ref().map(|state| self.state(state)),
            }),
            Event::Local { step, detail } => self.local(*step, detail),
            Event::Stage { step, current, best, .. } => {
                json!({ "type": "stage", "step": step, "value": amount(*current), "best": amount(*best) })
            }
        }
    }

    fn step(&mut self, step: &Step) -> Json {
        let frontier = step.frontier.first.iter().map(|node| json!([node.id, self.state(&node.state)])).collect_vec();
        json!({
            "type": "step", "action": step.action, "node": self.node(&step.node), "list": step.list,
            "successors": step.successors.iter().map(|node| self.node(node)).collect_vec(),
            "frontier": frontier, "omitted": step.frontier.omitted,
        })
    }

    fn local(&mut self, step: u64, detail: &LocalStep) -> Json {
        let mut one = |Scored { state, value }: &Scored| json!({ "state": self.state(state), "value": amount(*value) });
        let mut event = match detail {
            LocalStep::Weigh { current, neighbours, chosen } => json!({
                "action": "weigh", "current": one(current), "chosen": chosen,
                "neighbours": neighbours.iter().map(one).collect_vec(),
            }),
            LocalStep::Propose { current, neighbour, temperature, chance, is_accepted } => json!({
                "action": "propose", "current": one(current), "neighbour": one(neighbour),
                "temperature": amount(*temperature), "chance": chance, "isAccepted": is_accepted,
            }),
            LocalStep::Population { generation, members } => json!({
                "action": "population", "generation": generation, "members": members.iter().map(one).collect_vec(),
            }),
            LocalStep::Breed { parents, crossed, mutated, child, .. } => json!({
                "action": "breed", "parents": parents.each_ref().map(&mut one), "child": one(child),
                "crossed": crossed.as_ref().map(&mut one), "mutated": mutated.as_ref().map(one),
            }),
            LocalStep::Slope { current, gradient } => json!({
                "action": "slope", "current": one(current),
                "gradient": gradient.iter().copied().map(amount).collect_vec(),
            }),
        };
        event["type"] = json!("local");
        event["step"] = json!(step);
        event
    }

    fn node(&mut self, node: &Node) -> Json {
        let [g, h, f] = [node.g, node.h, node.f].map(|measure| measure.map(amount));
        let by = node.by.as_ref().map(|(by, cost)| json!({ "move": self.rule(by), "cost": amount(*cost) }));
        json!({ "id": node.id, "state": self.state(&node.state), "by": by, "g": g, "h": h, "f": f })
    }

    fn mark(&mut self, depth: usize, state: &Described, mark: &Mark) -> Json {
        // The viewer draws a cut-off as any other failure for now.
        let (name, rule, cost) = if let Mark::CutOff = mark { Mark::Provisional.fields() } else { mark.fields() };
        json!({
            "type": "mark", "depth": depth, "state": self.state(state), "mark": name,
            "move": rule.map(|rule| self.rule(rule)), "cost": cost.map(amount),
        })
    }
}
