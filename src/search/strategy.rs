//! The one table of strategies, from which the command line and the manual are made.

use itertools::Itertools;

use super::{Conclusion, Options, Run, Setting};
use crate::diagnostic::Diagnostic;
use crate::kind::Kind;
use crate::limits::Halt;
use crate::text::closest;

/// A way to search, with its names, the settings it takes and what it promises.
#[derive(Debug)]
pub struct Strategy {
    /// What [`Options::strategy`] and `--strategy` call it.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The kinds of problem that it solves; it is listed under the first.
    pub kinds: &'static [Kind],
    /// Any other setting that is given to it is an error.
    pub settings: &'static [Setting],
    /// What it does, in a line.
    pub summary: &'static str,
    /// When it is sure to find a solution, in words.
    pub complete: &'static str,
    /// When that solution is the best, in words.
    pub optimal: &'static str,
    /// What it stores, in words.
    pub memory: &'static str,
    /// Puts its answers in [`Run::solutions`], and says what it has proved.
    pub search: fn(&mut Run) -> Result<Conclusion, Halt>,
}

/// Each family lists its own. A name, such as `auto` or `hill`, may stand once for each kind of problem.
static FAMILIES: &[&[Strategy]] = &[
    super::path::STRATEGIES,
    super::reduction::STRATEGIES,
    super::optimisation::STRATEGIES,
    super::game::STRATEGIES,
    super::optimisation::SATISFACTION_STRATEGIES,
    super::chance::STRATEGIES,
];

impl Strategy {
    /// The strategies of every family.
    pub fn all() -> impl Iterator<Item = &'static Strategy> {
        FAMILIES.iter().copied().flatten()
    }

    /// The strategies for a kind of problem.
    pub fn fitting(kind: Kind) -> impl Iterator<Item = &'static Strategy> {
        Self::all().filter(move |strategy| strategy.kinds.contains(&kind))
    }

    /// The strategies for a kind of problem, without `auto`, which only chooses among them, and `expectimax`, which
    /// answers another question.
    pub(crate) fn comparable(kind: Kind) -> impl Iterator<Item = &'static Strategy> {
        Self::fitting(kind).filter(|strategy| !["auto", "expectimax"].contains(&strategy.name))
    }

    /// The strategy that the options name, if it fits the problem and uses all of them.
    pub fn choose(options: &Options, kind: Kind) -> Result<&'static Strategy, Diagnostic> {
        let name = options.strategy.as_deref().unwrap_or("auto");
        let strategy =
            Self::fitting(kind).find(|strategy| strategy.is_called(name)).ok_or_else(|| misfit(name, kind))?;
        options.given().try_for_each(|setting| strategy.require(setting, kind))?;
        Ok(strategy)
    }

    /// The strategies of a name, for all kinds of problem.
    pub(crate) fn called(name: &str) -> Result<Vec<&'static Strategy>, Diagnostic> {
        let called = Self::all().filter(|strategy| strategy.is_called(name)).collect_vec();
        if !called.is_empty() {
            return Ok(called);
        }
        let unknown = Diagnostic::error("unknown-strategy", format!("there is no strategy called `{name}`"));
        let names = Self::all().flat_map(|strategy| strategy.aliases.iter().copied().chain([strategy.name]));
        Err(unknown.suggest(spelt_out(name).or_else(|| closest(name, names))))
    }

    /// An error unless the strategy uses a setting.
    pub(crate) fn require(&self, setting: Setting, kind: Kind) -> Result<(), Diagnostic> {
        if self.settings.contains(&setting) {
            return Ok(());
        }
        let users = Self::fitting(kind).filter(|other| other.settings.contains(&setting)).map(|other| other.name);
        let help = match users.format(", ").to_string() {
            none if none.is_empty() => format!("no strategy for {kind} uses it"),
            users => format!("it is for --strategy {users}"),
        };
        let flag = if setting == Setting::Cheaper { "--cheaper or --no-reopen" } else { setting.flag() };
        Err(Diagnostic::error("unused-option", format!("`{}` does not use {flag}", self.name)).help(help))
    }

    fn is_called(&self, name: &str) -> bool {
        self.aliases.iter().chain([&self.name]).any(|own| own.eq_ignore_ascii_case(name))
    }
}

/// The strategy that a longer name, such as `hill-climbing` or `breadth-first`, stands for.
fn spelt_out(name: &str) -> Option<&'static str> {
    const BEGINNINGS: [(&str, &str); 9] = [
        ("breadth", "bfs"),
        ("depthfirst", "dfs"),
        ("depthlimited", "dls"),
        ("iterativedeepeninga", "idastar"),
        ("iterative", "ids"),
        ("uniform", "ucs"),
        ("branch", "bnb"),
        ("simulated", "anneal"),
        ("monte", "mcts"),
    ];
    let letters = name.to_lowercase().replace(['-', '_', ' '], "");
    let mut beginnings = BEGINNINGS.into_iter().chain(Strategy::all().map(|strategy| (strategy.name, strategy.name)));
    beginnings.find(|(beginning, _)| letters.starts_with(beginning)).map(|(_, name)| name)
}

fn misfit(name: &str, kind: Kind) -> Diagnostic {
    let unfit = || Diagnostic::error("strategy-misfit", format!("`{name}` does not solve {kind}"));
    let error = Strategy::called(name).err().unwrap_or_else(unfit);
    error.help(format!("these fit: {}", Strategy::fitting(kind).map(|strategy| strategy.name).format(", ")))
}
