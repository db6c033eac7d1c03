//! Marks as a table and as JSON.

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::key::Expected;
use super::{Mark, Marking};
use crate::data::Question;
use crate::locale::{Language, say};
use crate::report::Table;
use crate::search::{Described, Options};
use crate::text::{abridged, clipped, printable};

impl Marking {
    pub fn table(&self, language: Language) -> Table {
        let headings = say!(language, ["Student", "Mark", "Column", "Step", "Given", "Expected", "Right under"]);
        Table::new(headings, self.marks.iter().map(|mark| mark.row(language)))
    }

    /// How many are right, and the key that they were held to.
    pub fn closing(&self, options: &Options, language: Language) -> Vec<String> {
        const MOST_LISTED: usize = 100;
        let right = self.marks.iter().filter(|mark| mark.mistake.is_none()).count();
        let score = say!(language, "Right: {right} of {count}.", right, count = self.marks.len());
        let states = abridged(self.key.order().iter().map(Described::name), MOST_LISTED);
        let order = (!states.is_empty()).then(|| say!(language, "Order: {states}", states = printable(&states)));
        [score].into_iter().chain(order).chain(self.key.outcome.closing(options, language)).collect()
    }
}

impl Mark {
    fn row(&self, language: Language) -> [String; 7] {
        let mut row: [String; 7] = Default::default();
        row[0].clone_from(&self.student);
        row[1] = if self.mistake.is_none() { say!(language, "right") } else { say!(language, "wrong") }.into();
        let Some(mistake) = &self.mistake else { return row };
        let nothing = say!(language, "(nothing)");
        row[2] = match mistake.question {
            Question::Order => say!(language, "order"),
            Question::Path => say!(language, "path"),
            Question::Cost => say!(language, "cost"),
        }
        .into();
        row[3] = mistake.step.iter().join("");
        row[4] = clipped(mistake.given.as_deref().unwrap_or(nothing), 60).into();
        row[5] = match &mistake.expected {
            Some(Expected::State(state)) => state.name(),
            Some(Expected::Cost(cost)) => cost.to_string(),
            None => nothing.into(),
        };
        row[6] = self.right_under.join(", ");
        row
    }
}

impl Serialize for Mark {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mistake = self.mistake.as_ref();
        let expected = mistake.and_then(|mistake| mistake.expected.as_ref()).map(|expected| match expected {
            Expected::State(state) => json!(state.value),
            Expected::Cost(cost) => json!(cost),
        });
        json!({
            "student": self.student,
            "right": mistake.is_none(),
            "column": mistake.map(|mistake| mistake.question),
            "first_wrong_step": mistake.and_then(|mistake| mistake.step),
            "given": mistake.and_then(|mistake| mistake.given.as_ref()),
            "expected": expected,
            "right_under": self.right_under,
        })
        .serialize(out)
    }
}
