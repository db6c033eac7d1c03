//! The record of a search, made of its events alone and bounded in size.

mod columns;
mod json;
mod local;
mod rows;

use crate::limits::Watch;
use crate::locale::{Language, say};
use crate::search::{Described, Event, LocalStep, Node, Nodes, Observer};
use crate::value::Value;

const MOST_EVENTS: usize = 20_000;
const MOST_BYTES: usize = 128 << 20;
/// Past this many events, less is kept of each.
const FULL_EVENTS: usize = 200;
const SHORT_FRONTIER: usize = 8;
/// An optimiser's events are thinned when there are this many, so that its whole course stays in view.
const MOST_SAMPLES: usize = 2_000;
/// A local search is told in detail for this many events.
const MOST_DETAILS: usize = 150;

/// An observer that keeps the events of a search, as far as it has room.
#[derive(Debug)]
pub struct Trace {
    events: Vec<Event>,
    bytes_left: usize,
    is_cut: bool,
    is_thinned: bool,
    /// How many events report the progress of an improving search.
    samples: usize,
    details: usize,
}

impl Trace {
    /// It takes only a small part of the memory that the search has.
    pub fn new(watch: &Watch) -> Self {
        let bytes_left = watch.spare_memory().map_or(MOST_BYTES, |spare| MOST_BYTES.min(spare / 8));
        Self { events: Vec::new(), bytes_left, is_cut: false, is_thinned: false, samples: 0, details: 0 }
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What the trace leaves out, if anything.
    pub fn omission(&self, language: Language) -> Option<&'static str> {
        let cut = self.is_cut.then(|| say!(language, "The trace is cut here; the search went on."));
        let thinned = self.is_thinned.then(|| say!(language, "The trace is long, so its later steps are a sample."));
        cut.or(thinned)
    }

    /// For each event that leaves a position of a game, that position.
    fn positions_left(&self) -> Vec<Option<&Described>> {
        let mut line = Vec::new();
        let left = self.events.iter().map(|event| match event {
            Event::Enter { state, .. } | Event::Chance { state, .. } => {
                line.push(state);
                None
            }
            Event::Leave { .. } => line.pop(),
            _ => None,
        });
        left.collect()
    }

    /// Whether the event enters a position that the next one scores, so that the two make one step.
    fn enters_leaf(&self, index: usize) -> bool {
        matches!(
            self.events[index..],
            [Event::Enter { .. } | Event::Chance { .. }, Event::Leave { leaf: true, .. }, ..]
        )
    }

    /// A child is known only once it is polished, but belongs before the improvements that it brought.
    fn place_of(&self, event: &Event) -> usize {
        let is_child = matches!(event, Event::Local { detail, .. } if matches!(**detail, LocalStep::Breed { .. }));
        let brought =
            self.events.iter().rev().take_while(|earlier| is_child && matches!(earlier, Event::Improve { .. }));
        self.events.len() - brought.count()
    }

    /// Keeps the first events whole, and of the others a few hundred of each sort, evenly spread.
    fn thin(&mut self) {
        let end = self.events.iter().filter_map(sample).map(|(_, step)| step).max().unwrap_or(0);
        let gap = end / (MOST_SAMPLES as u64 / 8) + 1;
        let mut last_kept = [None; 2];
        let mut later = self.events.split_off(FULL_EVENTS + self.details);
        // From the end, so that the last improvement is among those kept.
        later.reverse();
        later.retain(|event| {
            sample(event).is_none_or(|(sort, step)| last_kept[sort].replace(step / gap) != Some(step / gap))
        });
        self.events.extend(later.into_iter().rev());
        (self.samples, self.is_thinned) = (MOST_SAMPLES / 2, true);
    }
}

impl Observer for Trace {
    fn observe(&mut self, mut event: Event) {
        // The step that reached a goal has told its cost already.
        if let (Some(Event::Step(_)), Event::Improve { value, bound, .. }) = (self.events.last(), &event)
            && bound.is_none_or(|bound| bound >= *value)
        {
            return;
        }
        if matches!(event, Event::Local { .. }) && !self.wants_details() {
            return;
        }
        if self.events.len() >= FULL_EVENTS + self.details {
            shorten(&mut event);
        }
        let bytes = weight(&event);
        self.is_cut |= self.events.len() == MOST_EVENTS || bytes > self.bytes_left;
        if self.is_cut {
            return;
        }
        self.bytes_left -= bytes;
        self.samples += usize::from(sample(&event).is_some());
        self.details += usize::from(matches!(event, Event::Local { .. }));
        self.events.insert(self.place_of(&event), event);
        if self.samples == MOST_SAMPLES {
            self.thin();
        }
    }

    fn wants_more(&self) -> bool {
        !self.is_cut
    }

    fn frontier_length(&self) -> usize {
        if self.events.len() < FULL_EVENTS { Nodes::MOST_SHOWN } else { SHORT_FRONTIER }
    }

    fn wants_details(&self) -> bool {
        !self.is_cut && self.details < MOST_DETAILS
    }
}

/// The sort and the step of an event that reports progress.
fn sample(event: &Event) -> Option<(usize, u64)> {
    match *event {
        Event::Improve { step, .. } => Some((0, step)),
        Event::Stage { step, .. } => Some((1, step)),
        _ => None,
    }
}

fn shorten(event: &mut Event) {
    match event {
        Event::Step(step) if step.frontier.first.len() > SHORT_FRONTIER => {
            step.frontier.omitted += step.frontier.first.drain(SHORT_FRONTIER..).count();
            step.frontier.first.shrink_to_fit();
        }
        Event::Improve { state, .. } => *state = None,
        _ => {}
    }
}

/// Roughly the memory that the states of an event take.
fn weight(event: &Event) -> usize {
    let states: Vec<&Described> = match event {
        Event::Step(step) => {
            let listed = step.successors.iter().chain(&step.dropped).chain(step.sorted.iter().flatten());
            listed.chain(&step.frontier.first).chain([&step.node]).map(|node| &node.state).collect()
        }
        Event::Reduce { state, rules, .. } => rules.iter().flat_map(|(.., parts)| parts).chain([state]).collect(),
        Event::Try { parts: states, .. } | Event::Leave { pruned: states, .. } => states.iter().collect(),
        Event::Mark { state, .. } | Event::Enter { state, .. } | Event::Settle { state, .. } => vec![state],
        Event::Estimate { state, .. } | Event::Chance { state, .. } => vec![state],
        Event::Local { detail, .. } => detail.states(),
        Event::Improve { state, .. } => state.iter().collect(),
        Event::Round { .. } | Event::Stage { .. } => Vec::new(),
    };
    let mut bytes = states.iter().map(|state| size_of::<Node>() + state.picture.as_ref().map_or(0, String::len)).sum();
    let mut values: Vec<&Value> = states.iter().map(|state| &state.value).collect();
    if let Event::Step(step) = event {
        values.extend(step.domains.iter().flat_map(|domain| &domain.values));
    }
    while let Some(value) = values.pop() {
        bytes += size_of::<Value>() + if let Value::Str(text) = value { text.len() } else { 0 };
        values.extend(value.parts());
    }
    bytes
}
