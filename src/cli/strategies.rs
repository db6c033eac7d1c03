//! `spacec strategies`.

use itertools::Itertools;
use serde_json::json;

use super::language::language;
use super::output::{Exit, Format, OutputArgs};
use crate::kind::Kind;
use crate::locale::say;
use crate::model::Refusal;
use crate::report::Table;
use crate::search::Strategy;

/// List the strategies, with what each guarantees
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  spacec strategies\n  spacec strategies astar")]
pub struct Strategies {
    /// Show only this one
    name: Option<String>,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl Strategies {
    pub fn execute(&self) -> Result<Exit, Refusal> {
        self.output.check("the list", Format::TABULAR, &[])?;
        let strategies = match &self.name {
            Some(name) => Strategy::called(name)?,
            None => Strategy::all().collect(),
        };
        let result = json!({ "status": "ok", "strategies": strategies.iter().map(|it| fields(it)).collect_vec() });
        self.output.deliver(&result, &[], |format| {
            if format == Format::Text {
                return Ok(by_kind(&strategies));
            }
            let rows = strategies.iter().map(|strategy| {
                let [kinds, complete, optimal, memory, options] = facts(strategy);
                [names(strategy), language().translate(strategy.summary), kinds, complete, optimal, memory, options]
            });
            Ok(format.table(&Table::new(
                say!(language(), ["Name", "Does", "Solves", "Complete", "Optimal", "Memory", "Options"]),
                rows,
            )))
        })?;
        Ok(Exit::Answered)
    }
}

fn by_kind(strategies: &[&Strategy]) -> String {
    let entry = |strategy: &&Strategy| {
        let facts =
            say!(language(), ["solves", "complete", "optimal", "memory", "options"]).into_iter().zip(facts(strategy));
        let facts = facts.filter(|(_, fact)| !fact.is_empty()).map(|(name, fact)| format!("      {name:10}{fact}\n"));
        format!("  {}: {}\n{}", names(strategy), language().translate(strategy.summary), facts.format(""))
    };
    let sections = [Kind::Path, Kind::Reduction, Kind::Optimisation, Kind::Game, Kind::Satisfaction, Kind::Policy]
        .into_iter()
        .filter_map(|kind| {
            let entries =
                strategies.iter().filter(|strategy| strategy.kinds.first() == Some(&kind)).map(entry).join("\n");
            (!entries.is_empty())
                .then(|| format!("{}\n\n{entries}", say!(language(), "For {kind}", kind = language().translate(kind))))
        });
    sections.format("\n").to_string()
}

fn names(strategy: &Strategy) -> String {
    [strategy.name].iter().chain(strategy.aliases).join(", ")
}

fn facts(strategy: &Strategy) -> [String; 5] {
    let options = strategy.settings.iter().map(|setting| setting.flag()).join(" ");
    [
        strategy.kinds.iter().map(|kind| language().translate(kind)).join(", "),
        language().translate(strategy.complete),
        language().translate(strategy.optimal),
        language().translate(strategy.memory),
        options,
    ]
}

fn fields(strategy: &Strategy) -> serde_json::Value {
    let Strategy { name, aliases, kinds, summary, complete, optimal, memory, settings, .. } = strategy;
    json!({
        "name": name, "aliases": aliases, "kinds": kinds, "summary": summary,
        "complete": complete, "optimal": optimal, "memory": memory,
        "options": settings.iter().map(|setting| setting.flag()).collect_vec(),
    })
}
