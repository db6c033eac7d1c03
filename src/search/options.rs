//! The settings of a search. One that is given, and that the strategy does not use, is an error.

use std::num::NonZeroUsize;

use super::{AtDepth, Cheaper, Convention, Cut, GoalTest, Inference, Position, Repeats, Ties, VariableOrder};

/// How to search. The default leaves every choice to `auto`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The default is `auto`.
    pub strategy: Option<String>,
    /// Where to begin, in place of the start of a path problem or a game.
    pub from: Option<Position>,
    /// The most expansions.
    pub node_limit: Option<u64>,
    /// By default, long searches use every core where that does not change the answer.
    pub threads: Option<NonZeroUsize>,
    /// Where chance starts.
    pub seed: u64,
    /// Gives the settings that are left out here the values that a course has for the strategy.
    pub convention: Option<Convention>,
    /// The most steps or plies.
    pub depth: Option<usize>,
    /// The states that a beam keeps.
    pub width: Option<NonZeroUsize>,
    /// The states that a hybrid may store.
    pub keep: Option<NonZeroUsize>,
    /// A\* orders by g + `weight` × h.
    pub weight: Option<f64>,
    /// Hill climbing keeps only the best successor, while that improves h.
    pub no_backtrack: bool,
    pub repeats: Option<Repeats>,
    pub ties: Option<Ties>,
    pub cheaper: Option<Cheaper>,
    pub goal_test: Option<GoalTest>,
    pub at_depth: Option<AtDepth>,
    pub cut: Option<Cut>,
    /// A hybrid searches below each state once, with no rising bound, and returns its first path.
    pub one_pass: Option<bool>,
    pub solutions: Option<SolutionCount>,
    /// How many random states to start again from.
    pub restarts: Option<usize>,
    /// The states in a generation.
    pub population: Option<NonZeroUsize>,
    /// The most generations.
    pub generations: Option<usize>,
    /// The chance that two parents are crossed.
    pub crossover: Option<f64>,
    /// The chance that a child is mutated.
    pub mutation: Option<f64>,
    pub selection: Option<Selection>,
    pub crossing: Option<Crossing>,
    /// How many random moves each child tries, keeping those that do no harm.
    pub polish: Option<usize>,
    /// `gradient` moves by this multiple of the gradient, and searches no line.
    pub step: Option<f64>,
    pub inference: Option<Inference>,
    pub variables: Option<VariableOrder>,
}

macro_rules! settings {
    ($($setting:ident $field:ident $flag:literal,)*) => {
        /// An option that only some strategies use.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Setting {
            /// It is chosen with the problem, so it has no field in [`Options`].
            Heuristic,
            $(#[doc = concat!("[`Options::", stringify!($field), "`]")] $setting,)*
        }

        impl Setting {
            /// Its name on the command line.
            pub fn flag(self) -> &'static str {
                match self {
                    Self::Heuristic => "--heuristic",
                    $(Self::$setting => $flag,)*
                }
            }
        }

        impl Options {
            /// The settings that have been given a value.
            pub(crate) fn given(&self) -> impl Iterator<Item = Setting> {
                let unset = Self::default();
                [$((self.$field != unset.$field).then_some(Setting::$setting),)*].into_iter().flatten()
            }

            /// Keeps only the settings that are `wanted`.
            pub(crate) fn keeping(self, wanted: impl Fn(Setting) -> bool) -> Self {
                Self { $($field: if wanted(Setting::$setting) { self.$field } else { Default::default() },)* ..self }
            }

            /// Takes from `defaults` each setting that has not been given.
            pub(crate) fn or(self, defaults: Self) -> Self {
                let unset = Self::default();
                Self { $($field: if self.$field == unset.$field { defaults.$field } else { self.$field },)* ..self }
            }
        }
    };
}

settings! {
    Depth depth "--depth",
    Width width "--width",
    Keep keep "--keep",
    Weight weight "--weight",
    NoBacktrack no_backtrack "--no-backtrack",
    Repeats repeats "--repeats",
    Ties ties "--ties",
    Cheaper cheaper "--cheaper",
    GoalTest goal_test "--goal-test",
    AtDepth at_depth "--at-depth",
    Cut cut "--cut",
    OnePass one_pass "--one-pass",
    Solutions solutions "--solutions",
    Restarts restarts "--restarts",
    Population population "--population",
    Generations generations "--generations",
    Crossover crossover "--crossover",
    Mutation mutation "--mutation",
    Selection selection "--selection",
    Crossing crossing "--crossing",
    Polish polish "--polish",
    Step step "--step",
    Inference inference "--inference",
    Variables variables "--variables",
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
    /// This many, or as many as there are.
    Cheapest(NonZeroUsize),
    All,
}

impl SolutionCount {
    pub(crate) fn most(self) -> usize {
        match self {
            Self::Cheapest(count) => count.get(),
            Self::All => usize::MAX,
        }
    }
}

impl Options {
    /// A strategy with its defaults.
    pub fn using(strategy: &str) -> Self {
        Self { strategy: Some(strategy.to_owned()), ..Self::default() }
    }

    pub(crate) fn thread_count(&self) -> NonZeroUsize {
        self.threads.filter(|_| crate::platform::HAS_THREADS).unwrap_or_else(crate::platform::available_threads)
    }

    pub(crate) fn tests_generated(&self) -> bool {
        self.goal_test == Some(GoalTest::Generated)
    }
}
