//! The options of the strategies.

use std::num::NonZeroUsize;

use crate::data;
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::model::Model;
use crate::search::{
    AtDepth, Cheaper, Convention, Crossing, Cut, GoalTest, Inference, Options, Repeats, Selection, Setting,
    SolutionCount, Strategy, Ties, VariableOrder,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (`spacec strategies` says who uses which)")]
pub struct SettingArgs {
    /// Follow a course; a setting that is given beside it wins
    #[arg(long, value_name = "NAME", ignore_case = true)]
    convention: Option<Convention>,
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
    /// What a cheaper path does to a state that has been seen
    #[arg(long)]
    cheaper: Option<Cheaper>,
    /// Never expand a state again: the same as --cheaper replace
    #[arg(long, conflicts_with = "cheaper")]
    no_reopen: bool,
    /// When a state is tested for a goal
    #[arg(long, value_name = "WHEN")]
    goal_test: Option<GoalTest>,
    /// What becomes of a state at the depth limit
    #[arg(long)]
    at_depth: Option<AtDepth>,
    /// When alpha-beta cuts
    #[arg(long)]
    cut: Option<Cut>,
    /// A hybrid searches below each state once, with no rising bound
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    one_pass: Option<bool>,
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
    /// Move by this multiple of the gradient at each step
    #[arg(long, value_name = "RATE", value_parser = rate)]
    step: Option<f64>,
    /// Which values backtracking rules out after each assignment
    #[arg(long)]
    inference: Option<Inference>,
    /// Which variable it assigns next
    #[arg(long, value_name = "ORDER")]
    variables: Option<VariableOrder>,
}

impl SettingArgs {
    pub fn added_to(&self, options: Options) -> Options {
        Options {
            convention: self.convention,
            depth: self.depth,
            width: self.width,
            keep: self.keep,
            weight: self.weight,
            no_backtrack: self.no_backtrack,
            repeats: self.repeats,
            ties: self.ties,
            cheaper: self.cheaper.or(self.no_reopen.then_some(Cheaper::Replace)),
            goal_test: self.goal_test,
            at_depth: self.at_depth,
            cut: self.cut,
            one_pass: self.one_pass,
            solutions: self.solutions,
            restarts: self.restarts,
            population: self.population,
            generations: self.generations,
            crossover: self.crossover,
            mutation: self.mutation,
            selection: self.selection,
            crossing: self.crossing,
            polish: self.polish,
            step: self.step,
            inference: self.inference,
            variables: self.variables,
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

fn rate(text: &str) -> Result<f64, &'static str> {
    weight(text).ok().filter(|&rate| rate > 0.0).ok_or("give a number above 0, such as 0.1")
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
