//! The moves of a position, as they are listed and typed.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::limits::Halt;
use crate::search::{Choice, Problem, Successor, Successors, Word};
use crate::text::{normal, padding};

/// The names of the moves. There are none where play has ended.
pub struct Menu(Vec<String>);

impl Menu {
    /// A move goes by its label. Where that does not tell it from the others, it goes by the state that it leads to.
    pub fn new(problem: &mut dyn Problem, state: &[Word]) -> Result<Self, Halt> {
        let mut moves = Successors::new(state.len());
        if !problem.is_goal(state)? {
            problem.successors(state, &mut moves)?;
        }
        let labels: Vec<_> =
            (0..moves.len()).map(|at| problem.describe_move(state, Choice(at))).map_ok(|by| by.name()).try_collect()?;
        let uses = labels.iter().counts();
        let name = |(label, to): (&String, Successor)| match (label.as_str(), uses[label]) {
            ("", _) => Ok(problem.describe(to.state)?.name()),
            (_, 1) => Ok(label.clone()),
            _ => Ok(format!("{label} → {}", problem.describe(to.state)?.name())),
        };
        labels.iter().zip(moves.iter()).map(name).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> + use<> {
        (0..self.0.len()).map(Choice)
    }

    pub fn name(&self, choice: Choice) -> &str {
        &self.0[choice.0]
    }

    /// The move with this number in the list, or else this name, or else these arguments.
    pub fn find(&self, typed: &str) -> Option<Choice> {
        let words = |text: &str| {
            normal(text).split([' ', ',', '(', ')']).filter(|word| !word.is_empty()).map(String::from).collect_vec()
        };
        if let Ok(number) = typed.parse::<usize>() {
            return number.checked_sub(1).filter(|&index| index < self.0.len()).map(Choice);
        }
        let typed = words(typed);
        let names = self.0.iter().map(|name| words(name));
        let by_arguments = || names.clone().positions(|name| name.len() > 1 && name[1..] == typed).exactly_one().ok();
        names.clone().position(|name| name == typed).or_else(by_arguments).map(Choice)
    }

    /// The numbered moves, in as many columns as fit a terminal.
    pub fn list(&self) -> String {
        const LINE: usize = 100;
        let digits = self.0.len().to_string().len();
        let items = (1..).zip(&self.0).map(|(number, name)| format!("  {number:>digits$}. {name}")).collect_vec();
        let column = items.iter().map(|item| item.width()).max().unwrap_or(1);
        let pad = |item: &String| format!("{item}{}", padding(item, column));
        items.chunks((LINE / column).max(1)).map(|row| row.iter().map(pad).join("").trim_end().to_owned()).join("\n")
    }
}
