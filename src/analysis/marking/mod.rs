//! Marks a table of answers against a run of the strategy.

mod key;
mod names;
mod report;
mod variants;

use key::{Key, Mistake};
use names::Names;
use variants::Variant;

use crate::data::Submission;
use crate::limits::{Halt, Limit, Watch};
use crate::search::{Options, Problem, Strategy, Word};

pub struct Marking {
    pub marks: Vec<Mark>,
    pub key: Key,
}

/// The verdict on one student.
pub struct Mark {
    student: String,
    mistake: Option<Mistake>,
    /// The options under which wrong answers would all be right.
    right_under: Vec<String>,
}

pub fn mark(
    problem: &mut dyn Problem,
    options: &Options,
    submissions: &[Submission],
    watch: &Watch,
) -> Result<Marking, Halt> {
    let strategy = Strategy::choose(options, problem.facts().kind)?;
    let key = Key::find(problem, options, watch)?;
    let tiers = [variants::simple(strategy, options), variants::compound(strategy, options)];
    let tiers =
        tiers.into_iter().map(|variants| other_keys(problem, variants, &key, watch)).collect::<Result<Vec<_>, _>>()?;
    let names = names(problem, tiers.iter().flatten().map(|(_, other)| other).chain([&key]), watch)?;
    let mark = |submission: &Submission| {
        watch.poll()?;
        let mistake_by =
            |key: &Key| submission.answers.iter().find_map(|(question, answer)| key.mistake(*question, answer, &names));
        let mistake = mistake_by(&key);
        let fitting = |tier: &Vec<(String, Key)>| {
            tier.iter().filter(|(_, other)| mistake_by(other).is_none()).map(|(typed, _)| typed.clone()).collect()
        };
        let right_under =
            tiers.iter().filter(|_| mistake.is_some()).map(fitting).find(|typed: &Vec<_>| !typed.is_empty());
        Ok(Mark { student: submission.student.clone(), mistake, right_under: right_under.unwrap_or_default() })
    };
    Ok(Marking { marks: submissions.iter().map(mark).collect::<Result<_, Halt>>()?, key })
}

/// Some rules make a search endless. One that is far longer than the key's is none that a student has worked through.
fn other_keys(
    problem: &mut dyn Problem,
    variants: Vec<Variant>,
    key: &Key,
    watch: &Watch,
) -> Result<Vec<(String, Key)>, Halt> {
    const MOST_BY_HAND: u64 = 500;
    let node_limit = Some(MOST_BY_HAND + 2 * key.outcome.stats.expanded);
    let mut keys = Vec::new();
    for Variant { typed, options } in variants {
        match Key::find(problem, &Options { node_limit, ..options }, watch) {
            Err(Halt::Limit(Limit::Nodes) | Halt::Error(_)) => {}
            other => keys.push((typed, other?)),
        }
    }
    Ok(keys)
}

/// All the states if they are named, and otherwise those that some search has met.
fn names<'a>(problem: &mut dyn Problem, keys: impl Iterator<Item = &'a Key>, watch: &Watch) -> Result<Names, Halt> {
    let mut names = Names::default();
    for state in 0..problem.facts().named_states.unwrap_or(0) as Word {
        watch.poll()?;
        match problem.describe(&[state]) {
            // A state that nothing leads to need have no `show` text.
            Err(Halt::Error(_)) => {}
            described => names.add(&described?),
        }
    }
    for state in keys.flat_map(Key::states) {
        watch.poll()?;
        names.add(state);
    }
    Ok(names)
}
