//! A file with typed states as a [`Problem`]: each method calls a compiled entry.

mod capabilities;
mod claims;
mod describe;
mod dive;
mod explain;
mod facts;
mod network;
mod portable;
mod rules;
mod validate;

use std::sync::Arc;

use super::{Evaluator, answers};
use crate::diagnostic::Span;
use crate::engine::runtime::{Context, Stop};
use crate::ir::{Type, TypedSpace};
use crate::kind::Kind;
use crate::layout::Shape;
use crate::limits::Halt;
use crate::lower::arguments::{self, Chosen, Listing, More, Turn};
use crate::lower::{Compiled, Entry, Form, Signal, Version, goal_conditions};
use crate::search::derived::{InstanceCache, Wanted};
use crate::search::*;
use crate::value::Value;

pub struct Typed {
    space: Arc<TypedSpace>,
    heuristic: Option<usize>,
    derivation: Option<Derivation>,
    facts: Facts,
    shape: Shape,
    /// Unless it is full, every state and move that comes in is checked.
    trust: Trust,
    /// Whether states have unbounded parts, which lie on the heap where no guess packs them.
    has_heap_parts: bool,
    /// The size of the heap before it was given any of them.
    first_heap_words: usize,
    has_chance: bool,
    /// The objective is never below this.
    floor: Cost,
    evaluator: Evaluator,
    context: Context,
    /// The entries used so far, at hand without a lock.
    entries: [Option<Arc<Compiled>>; Entry::COUNT],
    /// The same for the general forms of those that are narrow.
    fallbacks: [Option<Arc<Compiled>>; Entry::COUNT],
    conditions: Vec<Span>,
    prices: Vec<Word>,
    marks: Vec<u16>,
}

impl Typed {
    pub fn new(space: &Arc<TypedSpace>, kind: Kind, heuristic: Option<usize>, evaluator: Evaluator) -> Self {
        let shape = evaluator.setting.types.state_shape().clone();
        Self {
            facts: facts::of(space, kind, heuristic, &evaluator.setting.types),
            has_heap_parts: shape.has_pointers(),
            first_heap_words: evaluator.setting.heap.words(),
            has_chance: space.rules.iter().any(|rule| rule.chances().next().is_some()),
            shape,
            trust: Trust::NONE,
            derivation: None,
            floor: facts::objective_floor(space),
            context: evaluator.setting.context(&evaluator.watch),
            conditions: goal_conditions(space).into_iter().map(|(span, _)| span).collect(),
            space: space.clone(),
            heuristic,
            evaluator,
            entries: std::array::from_fn(|_| None),
            fallbacks: std::array::from_fn(|_| None),
            prices: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Lets searches derive from the rules, if it is a path problem.
    pub fn deriving(self, wanted: Wanted, instances: Option<Arc<InstanceCache>>) -> Self {
        let rules = rules::TypedRules {
            space: self.space.clone(),
            heuristic: self.heuristic,
            evaluator: self.evaluator.clone(),
        };
        let derivation = Derivation::new(rules, wanted, instances);
        Self { derivation: matches!(self.facts.kind, Kind::Path | Kind::Optimisation).then_some(derivation), ..self }
    }

    fn copy(&self) -> Self {
        Self {
            trust: self.trust,
            derivation: self.derivation.clone(),
            ..Self::new(&self.space, self.facts.kind, self.heuristic, self.evaluator.clone())
        }
    }

    #[inline(always)]
    fn with_entry<T>(
        &mut self,
        entry: Entry,
        mut call: impl FnMut(&mut Context, &Compiled) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let compiled = match &self.entries[entry as usize] {
            Some(compiled) => compiled,
            None => self.entries[entry as usize].insert(self.compile(self.first_version(entry))?),
        };
        self.context.scratch.top = 0;
        match call(&mut self.context, compiled) {
            Err(Stop::Failed | Stop::Error(_)) if self.fall_back(entry)? => {
                call(&mut self.context, self.fallbacks[entry as usize].as_ref().expect("it has just been compiled"))
            }
            result => result,
        }
    }

    /// Compiles the general form of an entry, unless that is the one which has failed. A depth-first search in compiled
    /// code cannot be taken up again.
    #[cold]
    fn fall_back(&mut self, entry: Entry) -> Result<bool, Stop> {
        if self.fallbacks[entry as usize].is_none() {
            let first = self.first_version(entry);
            if first.form == Form::General || matches!(entry, Entry::BoundedDfs | Entry::BoundedDfsAvoidingCycles) {
                return Ok(false);
            }
            self.fallbacks[entry as usize] = Some(self.compile(Version { form: Form::General, ..first })?);
        }
        Ok(true)
    }

    #[cold]
    fn first_version(&self, entry: Entry) -> Version {
        self.evaluator.setting.first_version(entry, self.heuristic)
    }

    #[cold]
    fn compile(&self, version: Version) -> Result<Arc<Compiled>, Stop> {
        Ok(self.evaluator.setting.entry(&self.space, version, &self.evaluator.watch)?)
    }

    /// Calls an entry for the state at an address, and leaves a failure unexplained.
    #[inline(always)]
    fn call_at(&mut self, entry: Entry, address: Word, more: More) -> Result<Word, Stop> {
        self.with_entry(
            entry,
            #[inline(always)]
            |context, compiled| call(context, compiled, address, more),
        )
    }

    #[inline(always)]
    fn ask(&mut self, entry: Entry, state: &[Word], more: More) -> Result<Word, Halt> {
        self.call_at(entry, self.address_of(state)?, more).map_err(|stop| self.explain(stop, entry, state, more))
    }

    /// As `ask`, for an entry that writes to the state. The caller has admitted it, unless it is only written.
    #[inline(always)]
    fn change(&mut self, entry: Entry, state: &mut [Word], more: More) -> Result<Word, Halt> {
        let address = state[..self.facts.width].as_mut_ptr() as Word;
        self.call_at(entry, address, more).map_err(|stop| self.explain(stop, entry, state, more))
    }

    /// As `ask`, for an entry that looks past the guards in the file, so that a failure is no error but gives `None`.
    fn try_asking(&mut self, entry: Entry, state: &[Word], more: More) -> Result<Option<Word>, Halt> {
        Ok(Stop::unless_failed(self.call_at(entry, self.address_of(state)?, more))?)
    }

    #[inline(always)]
    fn list(&mut self, entry: Entry, state: &[Word], measure: Cost, out: &mut Vec<Word>) -> Result<(), Halt> {
        let address = self.address_of(state)?;
        let result = self.with_entry(
            entry,
            #[inline(always)]
            |context, compiled| append(context, compiled, address, measure, out),
        );
        result.map_err(|stop| self.explain(stop, entry, state, arguments::NONE))
    }

    #[inline(always)]
    fn measure(&mut self, entry: Entry, state: &[Word], to_move: Player) -> Result<Cost, Halt> {
        self.ask(entry, state, turn_of(to_move)).map(Cost::from_bits)
    }

    #[inline(always)]
    fn holds(&mut self, entry: Entry, state: &[Word]) -> Result<bool, Halt> {
        self.ask(entry, state, arguments::NONE).map(|truth| truth != 0)
    }

    /// The address of a state that compiled code may rely on.
    #[inline(always)]
    fn address_of(&self, state: &[Word]) -> Result<Word, Halt> {
        self.admit(state)?;
        Ok(state[..self.facts.width].as_ptr() as Word)
    }

    fn admit_move(&mut self, state: &[Word], choice: Choice) -> Result<(), Halt> {
        if self.trust == Trust::FULL { Ok(()) } else { foreign::check_move(self, state, choice).map(drop) }
    }
}

#[inline(always)]
fn call(context: &mut Context, compiled: &Compiled, state: Word, more: More) -> Result<Word, Stop> {
    // SAFETY: the entry is compiled for this problem, and its callers pass one of its states and the named arguments.
    unsafe { context.call(&compiled.procedure, arguments::all(state, more)) }
}

#[inline(always)]
fn turn_of(player: Player) -> More {
    Turn { max_to_move: Word::from(player == Player::Max) }.into()
}

#[inline(always)]
fn append(
    context: &mut Context,
    compiled: &Compiled,
    state: Word,
    measure: Cost,
    out: &mut Vec<Word>,
) -> Result<(), Stop> {
    let attempt = |context: &mut Context, first, last| {
        let end = call(context, compiled, state, Listing { first, last, measure: measure.to_bits() }.into())?;
        Ok((end != Signal::NeedsRoom as Word).then_some(end))
    };
    // SAFETY: an entry that lists moves writes every word up to the end that it returns, within its room.
    unsafe { context.append(out, compiled.room, attempt) }
}

impl Problem for Typed {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        if self.space.start.is_none() {
            return Ok(None);
        }
        let mut state: State = vec![0; self.facts.width].into();
        self.change(Entry::Start, &mut state, arguments::NONE)?;
        Ok(Some(state))
    }

    #[inline(always)]
    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        self.holds(Entry::IsGoal, state)
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        if self.has_chance {
            return Lotteries::of(self, state).map(|lotteries| lotteries.append_likeliest(out));
        }
        self.list(Entry::Successors, state, 0.0, &mut out.words)
    }

    fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        self.measure(Entry::Estimate, state, Player::Max)
    }

    /// A condition that fails without the guards before it is not met.
    fn goal_conditions(&mut self, state: &[Word]) -> Result<Vec<(Span, bool)>, Halt> {
        let positions = 0..self.conditions.len();
        let meets = |position: usize| {
            let truth = self.try_asking(Entry::MeetsCondition, state, Chosen { position: position as Word }.into())?;
            Ok((self.conditions[position], truth.is_some_and(|truth| truth != 0)))
        };
        positions.map(meets).collect()
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        let picture = self.space.show.is_some().then(|| self.decoded(Entry::Show, state, &Type::Str)).transpose()?;
        Ok(Described { value: self.value_of(state)?, picture: picture.map(|text| text.bare()) })
    }

    fn describe_move(&mut self, state: &[Word], choice: Choice) -> Result<Move, Halt> {
        self.admit_move(state, choice)?;
        let made = self.inspect(state, choice)?;
        self.move_of(&made)
    }

    fn answer(&mut self, solution: &Tree) -> Result<Option<Value>, Halt> {
        if !self.may_have_answer() {
            return Ok(None);
        }
        if self.trust == Trust::NONE {
            foreign::check_tree(self, solution)?;
        }
        answers::build(solution, &self.evaluator.watch.clone(), |node, parts| self.answer_at(node, parts))
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(self.copy()))
    }

    fn claims(&self) -> Claims {
        self.find_claims()
    }

    fn derivation(&self) -> Option<Derivation> {
        self.derivation.clone()
    }

    fn may_have_answer(&self) -> bool {
        self.evaluator.setting.types.program.answer.is_some()
    }

    fn set_trust(&mut self, trust: Trust) -> Trust {
        std::mem::replace(&mut self.trust, trust)
    }

    fn has_heuristic(&mut self) -> bool {
        self.heuristic.is_some()
    }

    fn as_reducible(&mut self) -> Option<&mut dyn Reducible> {
        Some(self)
    }

    fn as_optimisation(&mut self) -> Option<&mut dyn Optimisation> {
        if matches!(self.facts.kind, Kind::Optimisation | Kind::Satisfaction) { Some(self) } else { None }
    }

    fn as_chance(&mut self) -> Option<&mut dyn Chance> {
        if self.has_chance { Some(self) } else { None }
    }

    fn as_game(&mut self) -> Option<&mut dyn Game> {
        if self.facts.kind == Kind::Game { Some(self) } else { None }
    }

    fn as_fused(&mut self) -> Option<&mut dyn FusedSearch> {
        if self.facts.kind == Kind::Path { Some(self) } else { None }
    }

    fn as_portable(&mut self) -> Option<&mut dyn PortableStates> {
        if self.shape.has_pointers() && self.trust == Trust::FULL { Some(self) } else { None }
    }

    fn as_state_heap(&mut self) -> Option<&mut dyn StateHeap> {
        if self.has_heap_parts { Some(self) } else { None }
    }
}
