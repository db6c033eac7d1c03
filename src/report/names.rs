//! What stands for a state or a move in text.

use itertools::Itertools;

use crate::search::{Described, Domain, Move};
use crate::text::clipped;

impl Described {
    /// Its `show` text, perhaps of several lines, or else its value.
    pub fn drawing(&self) -> String {
        self.picture.as_ref().map_or_else(|| self.value.bare(), |picture| picture.trim_end_matches('\n').to_owned())
    }

    /// One short line, in which ` / ` parts the rows of a picture.
    pub fn name(&self) -> String {
        const LONGEST: usize = 120;
        let line = self.drawing().lines().map(|row| row.split_whitespace().join(" ")).join(" / ");
        clipped(&line, LONGEST).into_owned()
    }
}

impl std::fmt::Display for Domain {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let more = (self.omitted > 0).then(|| "…".to_owned());
        write!(out, "{}: {{{}}}", self.variable, self.values.iter().map(ToString::to_string).chain(more).format(", "))
    }
}

impl Move {
    /// Empty for a rule without a label.
    pub fn name(&self) -> String {
        const LONGEST: usize = 60;
        clipped(self.label.as_deref().unwrap_or_default(), LONGEST).replace('\n', " ")
    }
}
