//! The steps of a local search, as cells of the table and as JSON.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::columns::Column;
use crate::locale::{Language, say};
use crate::report::Amount;
use crate::search::{LocalStep, Scored};
use crate::text::clipped;

/// `list` lays out states.
pub fn cells(step: &LocalStep, language: Language, list: impl Fn(Vec<String>) -> String) -> Vec<(Column, String)> {
    let all = |states: &[Scored]| list(states.iter().map(shown).collect());
    match step {
        LocalStep::Weigh { current, neighbours, chosen } => {
            let remark = match chosen {
                Some(at) => say!(language, "moves to {state}", state = shown(&neighbours[*at])),
                None => say!(language, "no neighbour is better").into(),
            };
            vec![(Column::Current, shown(current)), (Column::Neighbours, all(neighbours)), (Column::Remark, remark)]
        }
        LocalStep::Propose { current, neighbour, temperature, chance, is_accepted } => vec![
            (Column::Stage, format!("{} {}", language.translate("temperature"), Amount::from(*temperature))),
            (Column::Current, shown(current)),
            (Column::Neighbours, shown(neighbour)),
            (Column::Change, Amount::from(neighbour.value - current.value).to_string()),
            (Column::Chance, format!("{chance:.3}")),
            (Column::Remark, if *is_accepted { say!(language, "accepted") } else { say!(language, "refused") }.into()),
        ],
        LocalStep::Population { generation, members } => {
            vec![
                (Column::Stage, format!("{} {generation}", language.translate("generation"))),
                (Column::Population, all(members)),
            ]
        }
        LocalStep::Breed { parents, cut, crossed, mutated, child } => {
            let cut = cut.map(|places| say!(language, "cut after {places}", places));
            vec![
                (Column::Parents, parents.iter().map(shown).join("\n")),
                (Column::Crossover, crossed.iter().map(shown).chain(cut).join("\n")),
                (Column::Mutation, mutated.iter().map(shown).join("")),
                (Column::Child, shown(child)),
            ]
        }
        LocalStep::Slope { current, gradient } => vec![
            (Column::Current, shown(current)),
            (Column::Gradient, gradient.iter().map(|&part| Amount::from(part)).join(", ")),
        ],
    }
}

/// A board would fill the row, so a state that is drawn on several lines goes by its value.
fn shown(Scored { state, value }: &Scored) -> String {
    const LONGEST: usize = 100;
    let name = if state.drawing().contains('\n') { clipped(&state.value.bare(), LONGEST).into() } else { state.name() };
    format!("{name}{}({})", if name.contains(' ') { " " } else { "" }, Amount::from(*value))
}

pub fn json(step: u64, detail: &LocalStep) -> Json {
    let one = |scored: &Scored| json!({ "state": scored.state.value, "value": Amount::from(scored.value) });
    let all = |states: &[Scored]| states.iter().map(one).collect::<Json>();
    let at = |action: &str, Scored { state, value }: &Scored| json!({ "action": action, "step": step, "state": state.value, "value": Amount::from(*value) });
    let (mut fields, more) = match detail {
        LocalStep::Weigh { current, neighbours, chosen } => {
            (at("weigh", current), json!({ "neighbours": all(neighbours), "chosen": chosen }))
        }
        LocalStep::Propose { current, neighbour, temperature, chance, is_accepted } => (
            at(if *is_accepted { "accept" } else { "refuse" }, current),
            json!({ "neighbour": one(neighbour), "temperature": temperature, "chance": chance }),
        ),
        LocalStep::Population { generation, members } => {
            (at("population", &members[0]), json!({ "generation": generation, "members": all(members) }))
        }
        LocalStep::Breed { parents, cut, crossed, mutated, child } => (
            at("breed", child),
            json!({ "parents": all(parents), "cut": cut, "crossover": crossed.as_ref().map(one), "mutation": mutated.as_ref().map(one) }),
        ),
        LocalStep::Slope { current, gradient } => (at("slope", current), json!({ "gradient": gradient })),
    };
    more.as_object().into_iter().flatten().for_each(|(name, value)| fields[name] = value.clone());
    fields
}
