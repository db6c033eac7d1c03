//! One turn of a sitting, for a program that shows the position itself.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::{Menu, Session};
use crate::diagnostic::Diagnostic;
use crate::limits::Halt;
use crate::search::Choice;
use crate::text::printable;

impl Session<'_> {
    /// The position after these moves: its drawing, and each move with the drawing that it leads to.
    pub fn turn_after(&mut self, moves: &[Choice], wants_advice: bool) -> Result<Json, Halt> {
        moves.iter().try_for_each(|&choice| self.make_if_listed(choice))?;
        let menu = self.menu()?;
        let choices: Vec<_> = menu.choices().map(|choice| self.preview(&menu, choice)).try_collect()?;
        let advice = (wants_advice && !menu.is_empty()).then(|| self.advise()).transpose()?;
        Ok(json!({
            "drawing": self.drawing()?,
            "player": self.is_game().then_some(self.position().player),
            "moves": choices,
            "ending": menu.is_empty().then(|| self.ending()).transpose()?,
            "advice": advice.map(|it| json!({ "choice": it.choice.map(|choice| choice.0), "reason": it.reason })),
        }))
    }

    fn make_if_listed(&mut self, choice: Choice) -> Result<(), Halt> {
        if !self.menu()?.choices().contains(&choice) {
            return Err(Diagnostic::error("bad-usage", "that is no move here").into());
        }
        self.make(choice)
    }

    fn preview(&mut self, menu: &Menu, choice: Choice) -> Result<Json, Halt> {
        let position = self.position().clone();
        let (next, _) = position.after(&mut *self.problem, choice)?;
        let drawing = self.problem.describe(&next.state)?.drawing();
        Ok(json!({ "name": printable(menu.name(choice)), "drawing": printable(&drawing) }))
    }

    fn menu(&mut self) -> Result<Menu, Halt> {
        let state = self.position().state.clone();
        Menu::new(&mut *self.problem, &state)
    }

    fn drawing(&mut self) -> Result<String, Halt> {
        let state = self.position().state.clone();
        Ok(printable(&self.problem.describe(&state)?.drawing()).into_owned())
    }
}
