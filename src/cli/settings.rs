//! The options of the strategies.

use std::num::NonZeroUsize;

use crate::data;
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::model::Model;
use crate::search::{Crossing, Options, Repeats, Selection, Setting, SolutionCount, Strategy, Ties};

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (`spacec strategies` says who uses which)")]
pub struct SettingArgs {
    /// The most steps or plies
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    depth: Option<usize>,
    /// The states that a beam keeps
    #[arg(long, value_name = "N", value_parser = positive)]
    width: Option<NonZeroUsize>,
    /// The states that a hybrid may store
    #[arg(long, value_name = "N", value_parser = positive)]
    keep: Option<NonZeroUsize>,
    /// Order by g + W·h
    #[arg(long, value_name = "W", value_parser = weight)]
    weight: Option<f64>,
    /// Keep only the best successor, while it improves h
    #[arg(long)]
    no_backtrack: bool,
    /// Which successors are dropped
    #[arg(long)]
    repeats: Option<Repeats>,
    /// Which of equal states is taken first
    #[arg(long)]
    ties: Option<Ties>,
    /// Find the K cheapest solutions, or all
    #[arg(long, value_name = "K|all", value_parser = solution_count)]
    solutions: Option<SolutionCount>,
    /// Start again from this many random states
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    restarts: Option<usize>,
    /// The states in a generation
    #[arg(long, value_name = "N", value_parser = positive)]
    population: Option<NonZeroUsize>,
    /// The most generations
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    generations: Option<usize>,
    /// The chance that two parents are crossed
    #[arg(long, value_name = "P", value_parser = chance)]
    crossover: Option<f64>,
    /// The chance that a child is mutated
    #[arg(long, value_name = "P", value_parser = chance)]
    mutation: Option<f64>,
    /// How parents are chosen
    #[arg(long)]
    selection: Option<Selection>,
    /// How parents are crossed
    #[arg(long)]
    crossing: Option<Crossing>,
    /// The random moves that each child tries, keeping those that do no harm
    #[arg(long, value_name = "MOVES", value_parser = count::<usize>)]
    polish: Option<usize>,
}

impl SettingArgs {
    pub fn added_to(&self, options: Options) -> Options {
        Options {
            depth: self.depth,
            width: self.width,
            keep: self.keep,
            weight: self.weight,
            no_backtrack: self.no_backtrack,
            repeats: self.repeats,
            ties: self.ties,
            solutions: self.solutions,
            restarts: self.restarts,
            population: self.population,
            generations: self.generations,
            crossover: self.crossover,
            mutation: self.mutation,
            selection: self.selection,
            crossing: self.crossing,
            polish: self.polish,
            ..options
        }
    }
}

/// The strategy that the options name, if it has a use for them and for the heuristic.
pub fn choose(options: &Options, heuristic: Option<&str>, kind: Kind) -> Result<&'static Strategy, Diagnostic> {
    let strategy = Strategy::choose(options, kind)?;
    if heuristic.is_some_and(|name| name != Model::NO_HEURISTIC) {
        strategy.require(Setting::Heuristic, kind)?;
    }
    Ok(strategy)
}

/// Large numbers may be written as `1_000_000` or `1e6`.
pub fn count<T: TryFrom<u64>>(text: &str) -> Result<T, &'static str> {
    let digits = text.replace('_', "");
    let whole = digits.parse::<u64>().ok().or_else(|| data::whole(digits.parse().ok()?)?.try_into().ok());
    whole.and_then(|whole| whole.try_into().ok()).ok_or("give a whole number from 0 up")
}

pub fn positive(text: &str) -> Result<NonZeroUsize, &'static str> {
    count(text).ok().and_then(NonZeroUsize::new).ok_or("give a whole number from 1 up")
}

fn weight(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|weight| (0.0..f64::INFINITY).contains(weight))
        .ok_or("give a number from 0 up, such as 1.5")
}

fn chance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|chance| (0.0..=1.0).contains(chance)).ok_or("give a number from 0 to 1")
}

fn solution_count(text: &str) -> Result<SolutionCount, &'static str> {
    match text {
        "all" => Ok(SolutionCount::All),
        _ => positive(text).map(SolutionCount::Cheapest).map_err(|_| "give a number from 1 up, or `all`"),
    }
}
