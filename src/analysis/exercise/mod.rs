//! Exercises that are worth working by hand. Small problems are drawn at random until one has no ties, and makes the
//! point of its strategy.

mod and_or;
mod game_tree;
mod graph;
mod graph_points;
mod trial;

use itertools::Itertools;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::Watch;
use crate::locale::{Language, say};
use crate::model::Refusal;
use crate::search::{Options, Setting, Strategy};

/// Draws a problem, and gives its text if it is a good exercise under the options.
type Attempt = fn(&mut Rng, &Options) -> Option<String>;

/// The text of a `.space` file. The same strategy and seed always give the same one.
pub fn exercise(name: &str, seed: u64, language: Language, watch: &Watch) -> Result<String, Refusal> {
    let strategy = Strategy::called(name)?[0];
    let attempt = attempt_for(strategy).ok_or_else(|| misfit(name))?;
    let (options, typed) = settings(strategy);
    let mut rng = Rng::seed_from_u64(seed);
    let problem = loop {
        watch.poll().map_err(Refusal::Limit)?;
        if let Some(problem) = attempt(&mut rng, &options) {
            break problem;
        }
    };
    let heading = say!(
        language,
        "Exercise {seed}, for --strategy {strategy}",
        seed,
        strategy = format!("{}{typed}", strategy.name)
    );
    Ok(format!("# {heading}\n{problem}"))
}

/// A strategy that leaves its steps to chance or to tables is none to follow by hand.
fn attempt_for(strategy: &Strategy) -> Option<Attempt> {
    match strategy.name {
        "andor" | "andor-ids" | "aostar" | "knuth" => Some(and_or::attempt),
        "minimax" | "alphabeta" => Some(game_tree::attempt),
        "auto" | "any" | "random" => None,
        _ => (strategy.kinds[0] == Kind::Path).then_some(graph::attempt),
    }
}

fn misfit(name: &str) -> Diagnostic {
    let names = Strategy::all().filter(|strategy| attempt_for(strategy).is_some()).map(|strategy| strategy.name);
    Diagnostic::error("strategy-misfit", format!("there are no exercises for `{name}`"))
        .help(format!("these fit: {}", names.unique().format(", ")))
}

/// The settings without which a strategy would not show on a small graph, and how they are typed.
fn settings(strategy: &Strategy) -> (Options, String) {
    let depth = match strategy.name {
        "dls" => Some(3),
        "dfs-best" => Some(1),
        _ => None,
    };
    let width = matches!(strategy.name, "beam" | "staged").then_some(2);
    let keep = (strategy.settings.contains(&Setting::Keep) && depth.is_none()).then_some(6);
    let given = [(Setting::Depth, depth), (Setting::Width, width), (Setting::Keep, keep)];
    let typed =
        given.iter().filter_map(|(setting, value)| Some(format!(" {} {}", setting.flag(), (*value)?))).collect();
    let [width, keep] = [width, keep].map(|count| count.and_then(std::num::NonZeroUsize::new));
    (Options { depth, width, keep, ..Options::using(strategy.name) }, typed)
}

/// `heuristic { A: 3, B: 1 }`.
fn table(keyword: &str, entries: impl Iterator<Item = (impl std::fmt::Display, u32)>) -> String {
    format!("{keyword} {{ {} }}\n", entries.map(|(state, value)| format!("{state}: {value}")).format(", "))
}
