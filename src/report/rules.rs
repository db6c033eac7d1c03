//! The rules that were in force in a search, in words: all in which courses differ, whether or not they were given.

use crate::kind::Kind;
use crate::locale::{Language, say};
use crate::search::{AtDepth, Cheaper, Crossing, Cut, Options, Outcome, Repeats, Selection, Setting, Strategy, Ties};

pub fn rules_in_force(outcome: &Outcome, given: &Options, language: Language) -> Vec<String> {
    let options = Strategy::choose(given, outcome.kind).map_or_else(|_| given.clone(), |asked| asked.settle(given));
    let is_followed = |_: &_| given.strategy.as_ref().is_some_and(|name| !name.eq_ignore_ascii_case("auto"));
    let convention =
        given.convention.filter(is_followed).map(|it| say!(language, "the convention {name}", name = it.name()));
    let strategy = Strategy::choose(&Options::using(outcome.strategy), outcome.kind).ok();
    let rules = strategy.iter().flat_map(|strategy| {
        let rules = Rules { strategy, options: &options, language };
        strategy.settings.iter().filter_map(move |&setting| rules.of(setting))
    });
    let order = (!matches!(outcome.kind, Kind::Optimisation | Kind::Satisfaction))
        .then(|| say!(language, "moves are tried in the order of the file"));
    let is_random = outcome.kind == Kind::Optimisation || ["random", "mcts"].contains(&outcome.strategy);
    let seed = is_random.then(|| format!("--seed {}", options.seed));
    convention
        .into_iter()
        .chain(order.into_iter().chain(rules).map(String::from))
        .chain(numbers(&options))
        .chain(seed)
        .collect()
}

#[derive(Clone, Copy)]
struct Rules<'a> {
    strategy: &'a Strategy,
    options: &'a Options,
    language: Language,
}

impl Rules<'_> {
    fn of(self, setting: Setting) -> Option<&'static str> {
        let Self { options, language, .. } = self;
        Some(match setting {
            Setting::Repeats => self.repeats(),
            Setting::Cheaper => self.cheaper()?,
            Setting::Ties => self.ties(),
            Setting::GoalTest if options.tests_generated() => {
                say!(language, "the goal is tested when a state is generated")
            }
            Setting::GoalTest => say!(language, "the goal is tested when a state is taken"),
            Setting::AtDepth if options.at_depth == Some(AtDepth::Expand) => {
                say!(language, "a state at the depth limit is expanded")
            }
            Setting::AtDepth => say!(language, "a state at the depth limit is not expanded"),
            Setting::OnePass if options.one_pass == Some(true) || self.strategy.name == "staged" => {
                say!(language, "one pass, with no rising bound")
            }
            Setting::OnePass => say!(language, "the depth-first phases have a rising bound"),
            Setting::Cut if options.cut == Some(Cut::Strict) => say!(language, "a cut needs α > β"),
            Setting::Cut => say!(language, "a cut needs α ≥ β"),
            _ => return None,
        })
    }

    fn repeats(self) -> &'static str {
        match self.options.repeats.or(self.strategy.usual_repeats()) {
            Some(Repeats::None) => say!(self.language, "no repeat is dropped"),
            Some(Repeats::Parent) => say!(self.language, "a move back to the parent is dropped"),
            Some(Repeats::Path) => say!(self.language, "a successor that is on its own path is dropped"),
            Some(Repeats::Expanded) => say!(self.language, "a state that was expanded is dropped"),
            Some(Repeats::All) => say!(self.language, "a state that was seen is dropped"),
            None => say!(
                self.language,
                "a state that was seen is dropped, but in a depth-first phase only one on its own path"
            ),
        }
    }

    /// Only a search that remembers states can know that a path is cheaper.
    fn cheaper(self) -> Option<&'static str> {
        Some(match (self.options.repeats.unwrap_or(Repeats::All), self.options.cheaper.unwrap_or(Cheaper::Reopen)) {
            (Repeats::None | Repeats::Parent | Repeats::Path, _) => return None,
            (_, Cheaper::Reopen) => say!(self.language, "a cheaper path replaces a dearer one, and reopens its state"),
            (Repeats::Expanded, _) => say!(self.language, "no state is reopened"),
            (_, Cheaper::Replace) => {
                say!(self.language, "a cheaper path replaces a dearer one on the frontier, but reopens nothing")
            }
            (_, Cheaper::Ignore) => say!(self.language, "a cheaper path to a state that was seen is ignored"),
        })
    }

    fn ties(self) -> &'static str {
        let sorts_by_f = self.strategy.settings.contains(&Setting::Heuristic)
            && !["greedy", "hill", "beam", "idastar"].contains(&self.strategy.name);
        match self.options.ties {
            None if sorts_by_f => say!(self.language, "ties go to the lower h, then to the first generated"),
            None | Some(Ties::First) => say!(self.language, "ties go to the first generated"),
            Some(Ties::Last) => say!(self.language, "ties go to the last generated"),
            Some(Ties::Name) => say!(self.language, "ties go by name"),
        }
    }
}

/// The other settings that were given, as they are typed.
fn numbers(options: &Options) -> impl Iterator<Item = String> {
    fn typed(setting: Setting, value: Option<impl std::fmt::Display>) -> Option<String> {
        value.map(|value| format!("{} {value}", setting.flag()))
    }
    let settings = [
        typed(Setting::Depth, options.depth),
        typed(Setting::Width, options.width),
        typed(Setting::Keep, options.keep),
        typed(Setting::Weight, options.weight),
        options.no_backtrack.then(|| Setting::NoBacktrack.flag().into()),
        typed(Setting::Restarts, options.restarts),
        typed(Setting::Population, options.population),
        typed(Setting::Generations, options.generations),
        typed(Setting::Crossover, options.crossover),
        typed(Setting::Mutation, options.mutation),
        typed(
            Setting::Selection,
            options.selection.map(|it| if it == Selection::Roulette { "roulette" } else { "tournament" }),
        ),
        typed(
            Setting::Crossing,
            options.crossing.map(|it| if it == Crossing::OnePoint { "one-point" } else { "mixed" }),
        ),
        typed(Setting::Polish, options.polish),
        typed(Setting::Step, options.step),
    ];
    settings.into_iter().flatten()
}
