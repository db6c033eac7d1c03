//! The settings of a search. One that is given, and that the strategy does not use, is an error.

use std::num::NonZeroUsize;

use super::Position;

/// How to search. The default leaves every choice to `auto`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Left out, `auto`.
    pub strategy: Option<String>,
    /// Where to begin, in place of the start of a path problem or a game.
    pub from: Option<Position>,
    pub node_limit: Option<u64>,
    /// Left out, long searches use every core where that does not change the answer.
    pub threads: Option<NonZeroUsize>,
    pub seed: u64,
    pub depth: Option<usize>,
    pub width: Option<NonZeroUsize>,
    pub keep: Option<NonZeroUsize>,
    pub weight: Option<f64>,
    pub no_backtrack: bool,
    pub repeats: Option<Repeats>,
    pub ties: Option<Ties>,
    pub solutions: Option<SolutionCount>,
    pub restarts: Option<usize>,
    pub population: Option<NonZeroUsize>,
    pub generations: Option<usize>,
    /// The chance that two parents are crossed.
    pub crossover: Option<f64>,
    /// The chance that a child is mutated.
    pub mutation: Option<f64>,
    pub selection: Option<Selection>,
    pub crossing: Option<Crossing>,
    /// How many random moves each child tries, keeping those that do no harm.
    pub polish: Option<usize>,
}

/// An option that only some strategies use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// It is chosen with the problem, so it has no field in [`Options`].
    Heuristic,
    Depth,
    Width,
    Keep,
    Weight,
    NoBacktrack,
    Repeats,
    Ties,
    Solutions,
    Restarts,
    Population,
    Generations,
    Crossover,
    Mutation,
    Selection,
    Crossing,
    Polish,
}

/// Which successors are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Repeats {
    /// None
    None,
    /// The parent
    Parent,
    /// Any ancestor
    Path,
    /// Any state already expanded
    Expanded,
    /// Any state already seen
    All,
}

/// Which of equal states is taken first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Ties {
    /// The one generated first
    First,
    /// The one generated last
    Last,
    /// The first by name
    Name,
}

/// How the genetic algorithm picks a parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Selection {
    /// The better of two drawn at random
    Tournament,
    /// With a chance in proportion to its fitness
    Roulette,
}

/// How it crosses two parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Crossing {
    /// Each part of the state in the way that suits its type
    Mixed,
    /// The head of one and the tail of the other
    OnePoint,
}

/// How many solutions to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolutionCount {
    Cheapest(NonZeroUsize),
    All,
}

impl Options {
    /// A strategy with its defaults.
    pub fn using(strategy: &str) -> Self {
        Self { strategy: Some(strategy.to_owned()), ..Self::default() }
    }

    /// The settings that have been given a value.
    pub fn given(&self) -> impl Iterator<Item = Setting> {
        self.settings().into_iter().filter(|&(.., given)| given).map(|(setting, ..)| setting)
    }

    /// Each setting, its flag, and whether it is given.
    fn settings(&self) -> [(Setting, &'static str, bool); 17] {
        [
            (Setting::Heuristic, "--heuristic", false),
            (Setting::Depth, "--depth", self.depth.is_some()),
            (Setting::Width, "--width", self.width.is_some()),
            (Setting::Keep, "--keep", self.keep.is_some()),
            (Setting::Weight, "--weight", self.weight.is_some()),
            (Setting::NoBacktrack, "--no-backtrack", self.no_backtrack),
            (Setting::Repeats, "--repeats", self.repeats.is_some()),
            (Setting::Ties, "--ties", self.ties.is_some()),
            (Setting::Solutions, "--solutions", self.solutions.is_some()),
            (Setting::Restarts, "--restarts", self.restarts.is_some()),
            (Setting::Population, "--population", self.population.is_some()),
            (Setting::Generations, "--generations", self.generations.is_some()),
            (Setting::Crossover, "--crossover", self.crossover.is_some()),
            (Setting::Mutation, "--mutation", self.mutation.is_some()),
            (Setting::Selection, "--selection", self.selection.is_some()),
            (Setting::Crossing, "--crossing", self.crossing.is_some()),
            (Setting::Polish, "--polish", self.polish.is_some()),
        ]
    }
}

impl Setting {
    /// Its name on the command line.
    pub fn flag(self) -> &'static str {
        Options::default().settings().into_iter().find(|&(setting, ..)| setting == self).map_or("", |(_, flag, _)| flag)
    }
}
