//! The conventions of courses. Each is a name for some settings, which depend on the strategy.

use super::{AtDepth, Cheaper, Cut, GoalTest, Options, Repeats, Strategy, Ties};

/// The rules by which a course works its exercises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Convention {
    /// Đinh Mạnh Tường, Trí tuệ nhân tạo
    Tuong,
    /// Russell and Norvig, as in aima-python
    Aima,
    /// Berkeley's CS188
    Cs188,
}

impl Convention {
    pub const ALL: [Self; 3] = [Self::Tuong, Self::Aima, Self::Cs188];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tuong => "tuong",
            Self::Aima => "aima",
            Self::Cs188 => "cs188",
        }
    }

    /// What it sets for a strategy. `auto` is no course's, and has to stay free to find the best answer.
    pub(super) fn settings(self, strategy: &Strategy) -> Options {
        let settings = match self {
            Self::Tuong => tuong(strategy.name),
            Self::Aima => aima(strategy.name),
            Self::Cs188 => cs188(strategy),
        };
        settings.keeping(|setting| strategy.name != "auto" && strategy.settings.contains(&setting))
    }
}

/// Each successor goes to the front of the list L in turn, so an unsorted depth-first search takes the last one first.
fn tuong(strategy: &str) -> Options {
    let is_stacked = ["dfs", "dls", "ids", "idastar"].contains(&strategy);
    Options {
        repeats: Some(Repeats::None),
        ties: Some(if is_stacked { Ties::Last } else { Ties::First }),
        at_depth: Some(AtDepth::Expand),
        one_pass: Some(true),
        ..Options::default()
    }
}

/// Its priority queue compares states where their keys are equal, and replaces a node only by one of a lower key. Its
/// depth-limited search is a recursion that remembers nothing.
fn aima(strategy: &str) -> Options {
    let unset = Options::default();
    match strategy {
        "bfs" => Options { goal_test: Some(GoalTest::Generated), ..unset },
        "dfs" => Options { ties: Some(Ties::Last), ..unset },
        "dls" | "ids" => Options { repeats: Some(Repeats::None), ..unset },
        "ucs" | "astar" => Options { ties: Some(Ties::Name), cheaper: Some(Cheaper::Replace), ..unset },
        "greedy" => Options { ties: Some(Ties::Name), cheaper: Some(Cheaper::Ignore), ..unset },
        _ => unset,
    }
}

/// A closed set would make a search that holds one path miss solutions, so those keep their own test for cycles.
fn cs188(strategy: &Strategy) -> Options {
    Options {
        repeats: (strategy.usual_repeats() == Some(Repeats::All)).then_some(Repeats::Expanded),
        cheaper: Some(Cheaper::Replace),
        ties: Some(Ties::Name),
        cut: Some(Cut::Strict),
        ..Options::default()
    }
}

impl Strategy {
    /// The options, with what their convention sets for this strategy wherever they say nothing themselves.
    ///
    /// ```
    /// use spacec::search::{Convention, Strategy, Ties};
    /// use spacec::{Kind, Options};
    ///
    /// let options = Options { convention: Some(Convention::Tuong), ..Options::using("dfs") };
    /// assert_eq!(Strategy::choose(&options, Kind::Path)?.settle(&options).ties, Some(Ties::Last));
    /// # Ok::<(), spacec::Diagnostic>(())
    /// ```
    pub fn settle(&self, options: &Options) -> Options {
        options.clone().or(options.convention.map(|convention| convention.settings(self)).unwrap_or_default())
    }

    /// A remark if the convention has nothing to set for this strategy.
    pub(super) fn note_on(&self, convention: Convention) -> Option<String> {
        let is_idle = convention.settings(self).given().next().is_none();
        is_idle.then(|| format!("the convention {} changes nothing in {}", convention.name(), self.name))
    }

    /// Which successors a path strategy drops unless it is told. A hybrid has no one rule.
    pub(crate) fn usual_repeats(&self) -> Option<Repeats> {
        match self.name {
            "dls" | "ids" | "idastar" | "bnb" => Some(Repeats::Path),
            "best-dfs" | "dfs-best" | "local-best" => None,
            _ => Some(Repeats::All),
        }
    }
}
