//! Samples the states of a problem by random walks, to guess bounds for the parts whose types have none.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::evaluator::Setting;
use crate::engine::runtime::{Block, Context, Stop};
use crate::engine::{Executor, Procedure};
use crate::ir::{Expr, ExprKind, Space, Type, TypedSpace};
use crate::kernel::Word;
use crate::kind::Kind;
use crate::layout::{Alphabet, Guesser, Samples, Shape};
use crate::limits::{Limit, Watch};
use crate::lower::arguments;
use crate::value::Value;

/// The most steps in each walk.
const WALKS: [usize; 6] = [16, 16, 32, 64, 128, 256];
const INSTRUCTIONS_PER_STEP: u64 = 3_000;
const MOST_RULES: usize = 256;
const MOST_SYMBOLS: usize = 256;
/// The most items and characters of constants in which strings are looked for.
const MOST_DATA: u64 = 1 << 19;

impl Setting {
    /// Settles how states are stored. Later instances that share this setting's code keep to that.
    pub fn lay_out_state(&self, watch: &Watch) -> Result<(), Limit> {
        let Space::Typed(space) = &self.types.program.space else { return Ok(()) };
        if self.types.state.get().is_none() {
            let shape = self.guessed_shape(space, watch)?.unwrap_or_else(|| self.types.shape(&space.state));
            self.types.state.get_or_init(|| shape);
        }
        Ok(())
    }

    fn guessed_shape(&self, space: &TypedSpace, watch: &Watch) -> Result<Option<Shape>, Limit> {
        let program = &self.types.program;
        // Local search changes the fields, and crossover takes each word of an unbounded part from either parent.
        let is_optimised = matches!(program.kind, Kind::Optimisation | Kind::Satisfaction);
        let joins_fields = !is_optimised && space.preferences.is_empty() && self.accumulators(space).is_empty();
        let declared = self.types.shape(&space.state);
        let has_many_ints = declared.storage().words() > 2 && space.state.contains(&|ty| *ty == Type::INT);
        if !(declared.has_pointers() || joins_fields && has_many_ints) || !(1..=MOST_RULES).contains(&space.rules.len())
        {
            return Ok(None);
        }
        if !Guesser::may_guess(&self.types, &space.state) {
            return Ok(None);
        }
        let states = self.sample_states(space, watch)?;
        let exprs = space.rules.iter().flat_map(|rule| rule.exprs()).collect_vec();
        let guesser = Guesser {
            types: &self.types,
            makes_strings: program.exprs_reached(exprs.clone()).any(makes_string),
            alphabet: self.alphabet(space, exprs, &states, watch)?,
            joins_fields,
            most_words: if is_optimised { 1 } else { 8 },
        };
        let samples = Samples(states.iter().map(|state| vec![state]).collect());
        Ok((!states.is_empty()).then(|| guesser.state(&space.state, &samples)))
    }

    /// Returns some states, the nearest to the start first. From a dead end a walk goes on at any state that it has
    /// met. So it does after an error, which a search may never come to.
    fn sample_states(&self, space: &TypedSpace, watch: &Watch) -> Result<Vec<Value>, Limit> {
        let Some(start) = &space.start else { return Ok(Vec::new()) };
        let [start, successors] = self.with_compiler(|compiler| compiler.walk(space, start, watch))?;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut states = Vec::new();
        for steps in WALKS {
            let context = &mut self.context_on(Executor::Metered(INSTRUCTIONS_PER_STEP * steps as u64), watch);
            let (mut procedure, mut state) = (&start, 0);
            let mut met = Vec::new();
            for depth in 0..steps {
                // SAFETY: the first procedure takes nothing, and the other a boxed state, which the context still holds.
                let next =
                    Stop::unless_failed(unsafe { listed_states(context, procedure, state) })?.unwrap_or_default();
                met.extend_from_slice(next);
                let Some(&chosen) = next.choose(&mut rng).or_else(|| met.choose(&mut rng)) else { break };
                (procedure, state) = (&successors, chosen);
                // SAFETY: the word is one of those states.
                let value = Stop::unless_failed(unsafe { context.decode(state, &space.state) })?;
                let Some(value) = value else { break };
                states.push((depth, value));
            }
        }
        Ok(states.into_iter().sorted_by_key(|&(depth, _)| depth).map(|(_, state)| state).collect())
    }

    /// Lists the strings that the start and the rules name. Their characters count too, unless the states show that
    /// longer strings are meant.
    fn alphabet(
        &self,
        space: &TypedSpace,
        rules: Vec<&Expr>,
        states: &[Value],
        watch: &Watch,
    ) -> Result<Option<Arc<Alphabet>>, Limit> {
        if !has_strings(&space.state) {
            return Ok(None);
        }
        let context = &mut self.context(watch);
        let exprs = rules.into_iter().chain(&space.start).collect();
        let Some(named) = self.strings_named(exprs, watch)? else { return Ok(None) };
        let mut sampled = BTreeSet::new();
        states.iter().for_each(|state| add_strings(state, &mut sampled));
        let is_character = |text: &String| text.chars().count() == 1;
        let spells = sampled.is_empty() || sampled.iter().any(|text| is_character(text) && !named.contains(text));
        let are_named = sampled.is_empty() || !sampled.iter().all(is_character);
        let characters = named.iter().filter(|_| spells || !are_named).flat_map(|text| text.chars()).map(String::from);
        let strings: BTreeSet<_> = characters.chain(named.iter().filter(|_| are_named).cloned()).collect();
        if !(1..=MOST_SYMBOLS).contains(&strings.len()) {
            return Ok(None);
        }
        let interned = strings.iter().map(|text| {
            let codes: Vec<Word> = text.chars().map_into().collect();
            context.lock_heap().intern(&codes, watch).map(|block| (codes, block.0))
        });
        Ok(Some(Arc::new(Alphabet::new(interned.try_collect()?))))
    }

    /// None if the expressions read too much data to go through.
    fn strings_named(&self, exprs: Vec<&Expr>, watch: &Watch) -> Result<Option<BTreeSet<String>>, Limit> {
        let program = &self.types.program;
        let context = &mut self.context_on(Executor::Metered(MOST_DATA), watch);
        let mut strings = BTreeSet::new();
        for id in program.constants_read(exprs.clone()).into_iter().filter(|&id| has_strings(&program[id].ty)) {
            // SAFETY: the word is the boxed value of the constant, which the setting keeps alive.
            let value = unsafe { context.decode(self.words[id.0], &program[id].ty) };
            let Some(value) = Stop::unless_failed(value)? else { return Ok(None) };
            add_strings(&value, &mut strings);
        }
        let literal = |expr: &Expr| if let ExprKind::Str(text) = &expr.kind { Some(text.to_string()) } else { None };
        strings.extend(program.exprs_reached(exprs).filter_map(literal));
        Ok(Some(strings))
    }
}

/// # Safety
/// The procedure must be one of a [walk](crate::lower::Compiler::walk), and the input what it takes. The states last as
/// long as the context.
unsafe fn listed_states<'c>(context: &mut Context, procedure: &Procedure, input: Word) -> Result<&'c [Word], Stop> {
    // SAFETY: such a procedure returns a list.
    unsafe { Ok(Block(context.call(procedure, arguments::all(input, arguments::NONE))?).items()) }
}

fn makes_string(expr: &Expr) -> bool {
    use ExprKind::*;
    expr.ty == Type::Str && matches!(expr.kind, Binary(..) | Slice(..) | Format(_) | Library(..))
}

fn has_strings(ty: &Type) -> bool {
    ty.contains(&|part| *part == Type::Str)
}

fn add_strings(value: &Value, strings: &mut BTreeSet<String>) {
    if let Value::Str(text) = value {
        strings.insert(text.to_string());
    }
    value.parts().into_iter().for_each(|part| add_strings(part, strings));
}
