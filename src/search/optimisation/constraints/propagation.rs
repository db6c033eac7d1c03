//! Rules out values by the conditions of a network.

use std::collections::VecDeque;
use std::ops::Range;

use itertools::Itertools;

use super::all_different::{AllDifferent, cliques};
use super::domains::{Conflict, Consistent, Domains};
use super::relation::{Relation, Supports, Workspace};
use super::sums::SumBounds;
use crate::limits::{Limit, Watch};
use crate::search::{Cost, slack};
use crate::translate::network::{Condition, Factor, Form, Sum, Variable};

/// Which values backtracking rules out after each assignment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Inference {
    /// None: a constraint is tested once its variables are assigned
    None,
    /// Forward checking: those that break a constraint with the assigned variables
    Forward,
    /// Arc consistency, by AC-3, and bounds for sums
    #[default]
    Arc,
}

/// The textbook's inference, or else arc consistency that also counts the values of variables that all differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    Textbook(Inference),
    Counting,
}

pub struct Propagation {
    pub space: Workspace,
    pub strength: Strength,
    /// The variables to which a search has given a value. Only the textbook's inferences go by this.
    pub is_assigned: Vec<bool>,
    pub propagators: Vec<Propagator>,
    pub scopes: Vec<Vec<usize>>,
    /// For each variable, the propagators that read it.
    pub watchers: Vec<Vec<usize>>,
    /// For each variable, how many conditions read it, and how often those have failed.
    pub weights: Vec<f64>,
    /// The propagators of the losses.
    losses: Range<usize>,
    has_whole_losses: bool,
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    /// The propagators that read no variable, or whose limit may have changed since they last ran.
    always: Vec<usize>,
}

pub enum Propagator {
    Test(Relation),
    Pair(Box<Supports>),
    Sum(SumBounds),
    Different(AllDifferent),
}

impl Propagation {
    pub fn new(variables: &[Variable], conditions: &[Condition], losses: &[Sum], strength: Strength) -> Self {
        let mut this = Self {
            space: Workspace::new(Domains::new(variables)),
            strength,
            is_assigned: vec![false; variables.len()],
            propagators: Vec::new(),
            scopes: Vec::new(),
            watchers: vec![Vec::new(); variables.len()],
            weights: vec![1.0; variables.len()],
            losses: 0..0,
            has_whole_losses: losses.iter().all(|loss| loss.is_whole),
            queue: VecDeque::new(),
            is_queued: Vec::new(),
            always: Vec::new(),
        };
        let mut pairs = Vec::new();
        for form in conditions.iter().map(|condition| &*condition.form) {
            let domains = &this.space.domains;
            let propagator = match form {
                Form::Different(members) if let ([a, b], Strength::Counting) = (&members[..], strength) => {
                    pairs.push([a, b]);
                    continue;
                }
                Form::Different(members) => Propagator::Different(AllDifferent::new(members)),
                Form::Test(test) if test.scope.len() == 2 => Propagator::Pair(Box::new(Supports::new(test, domains))),
                Form::Test(test) => Propagator::Test(Relation::new(test, domains)),
                Form::Within(sum, low, high) => Propagator::Sum(SumBounds::new(sum, [*low, *high], domains)),
                Form::Unknown => continue,
            };
            this.add(propagator, form.factors());
        }
        cliques(&pairs).iter().for_each(|clique| this.add(Propagator::Different(AllDifferent::new(clique)), clique));
        let first = this.propagators.len();
        for loss in losses {
            let bounds = SumBounds::new(loss, [Cost::NEG_INFINITY, Cost::INFINITY], &this.space.domains);
            this.add(Propagator::Sum(bounds), &loss.addends);
        }
        this.losses = first..this.propagators.len();
        this
    }

    fn add(&mut self, propagator: Propagator, factors: &[Factor]) {
        let scope = factors.iter().flat_map(|factor| &factor.scope).copied().sorted_unstable().dedup().collect_vec();
        let degree = if let Propagator::Different(_) = propagator { scope.len() - 1 } else { 1 };
        for &variable in &scope {
            self.watchers[variable].push(self.propagators.len());
            self.weights[variable] += degree as f64;
        }
        self.propagators.push(propagator);
        self.scopes.push(scope);
        self.is_queued.push(false);
    }

    /// From now on, only a smaller loss than this will do. Gives the greatest that does.
    pub fn demand_less_than(&mut self, loss: Cost) -> Cost {
        let limit = match loss {
            Cost::INFINITY => loss,
            _ if self.has_whole_losses => loss - 1.0,
            _ => loss - slack(loss),
        };
        for propagator in &mut self.propagators[self.losses.clone()] {
            if let Propagator::Sum(sum) = propagator {
                sum.limits[1] = limit;
            }
        }
        self.always = self.losses.clone().filter(|_| limit.is_finite()).collect();
        limit
    }

    pub fn is_arc_consistent(&self) -> bool {
        !matches!(self.strength, Strength::Textbook(Inference::None | Inference::Forward))
    }

    /// Whether a propagator stands for a constraint.
    pub fn is_condition(&self, propagator: usize) -> bool {
        propagator < self.losses.start
    }

    /// Runs every propagator, and says whether there is no conflict.
    pub fn start(&mut self, watch: &Watch) -> Result<bool, Limit> {
        (0..self.propagators.len()).for_each(|propagator| self.enqueue(propagator));
        self.drain(watch)
    }

    /// Follows up what has been done to a variable.
    pub fn resume(&mut self, variable: usize, watch: &Watch) -> Result<bool, Limit> {
        self.space.domains.changed.clear();
        self.wake(variable);
        self.drain(watch)
    }

    /// Follows up what has been done to any variables, under arc consistency.
    pub fn drain(&mut self, watch: &Watch) -> Result<bool, Limit> {
        let spreads = self.is_arc_consistent();
        (0..self.always.len()).for_each(|position| self.enqueue(self.always[position]));
        loop {
            while let Some(variable) = self.space.domains.changed.pop().filter(|_| spreads) {
                self.wake(variable);
            }
            let Some(propagator) = self.queue.pop_front() else { return Ok(true) };
            watch.poll()?;
            // The arcs of a pair are consistent after one revision, so it need not wake itself.
            let is_pair = matches!(self.propagators[propagator], Propagator::Pair(_));
            self.is_queued[propagator] = is_pair;
            let is_consistent = self.revise(propagator).is_ok();
            while let Some(variable) = self.space.domains.changed.pop().filter(|_| spreads && is_consistent) {
                self.wake(variable);
            }
            self.is_queued[propagator] &= !is_pair;
            if !is_consistent {
                self.blame(propagator);
                self.queue.drain(..).for_each(|waiting| self.is_queued[waiting] = false);
                return Ok(false);
            }
        }
    }

    fn blame(&mut self, propagator: usize) {
        self.scopes[propagator].iter().for_each(|&variable| self.weights[variable] += 1.0);
    }

    #[inline]
    fn wake(&mut self, variable: usize) {
        self.space.work += 2 * self.watchers[variable].len() as u64;
        (0..self.watchers[variable].len()).for_each(|position| self.enqueue(self.watchers[variable][position]));
    }

    #[inline]
    fn enqueue(&mut self, propagator: usize) {
        if !std::mem::replace(&mut self.is_queued[propagator], true) {
            self.queue.push_back(propagator);
        }
    }

    fn revise(&mut self, position: usize) -> Consistent {
        let Self { space, is_assigned, .. } = self;
        space.work += 20;
        let is_assigned = |variable: usize| is_assigned[variable];
        let unassigned = || self.scopes[position].iter().filter(|&&variable| !is_assigned(variable));
        let is_fixed = |space: &Workspace, variable| space.domains.size(variable) == 1;
        match (&mut self.propagators[position], self.strength) {
            (Propagator::Different(all), Strength::Counting) => {
                all.exclude(space, is_fixed).and_then(|open| all.count(space, open))
            }
            (Propagator::Different(all), Strength::Textbook(inference)) => match inference {
                Inference::None => all.test(space, |_, variable| is_assigned(variable)),
                Inference::Forward => all.exclude(space, |_, variable| is_assigned(variable)).map(drop),
                Inference::Arc => all.exclude(space, is_fixed).map(drop),
            },
            (Propagator::Sum(loss), Strength::Textbook(Inference::None | Inference::Forward))
                if position >= self.losses.start =>
            {
                loss.range(space).and_then(|[low, _]| if low > loss.limits[1] { Err(Conflict) } else { Ok(()) })
            }
            (_, Strength::Textbook(Inference::None)) if unassigned().next().is_some() => Ok(()),
            (_, Strength::Textbook(Inference::Forward)) if unassigned().nth(1).is_some() => Ok(()),
            (Propagator::Test(test), _) => test.filter(space, |truth| truth == 1.0),
            (Propagator::Pair(pair), _) => pair.revise(space),
            (Propagator::Sum(sum), _) => sum.revise(space),
        }
    }
}
