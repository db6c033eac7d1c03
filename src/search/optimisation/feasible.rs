//! Finds a first state that meets the constraints, where the file gives no start.

use rand::SeedableRng;

use super::edits::Edits;
use super::genes::{self, Dice};
use super::space::{first_state, usual_moves};
use crate::limits::Halt;
use crate::search::{Gene, Run, State};

pub fn some_candidate(run: &mut Run, genes: &[Gene]) -> Result<Option<State>, Halt> {
    let mut dice = Dice::seed_from_u64(run.options.seed);
    guess(run, genes, &mut dice)?.map_or_else(|| repair(run, genes, &mut dice), |state| Ok(Some(state)))
}

/// Tries states in order and at random by turns.
fn guess(run: &mut Run, genes: &[Gene], dice: &mut Dice) -> Result<Option<State>, Halt> {
    const TRIES: usize = 10_000;
    let first = first_state(run, None);
    let (mut next, mut drawn) = (first.clone(), first.clone());
    for _ in 0..TRIES {
        run.watch.poll()?;
        drawn.copy_from_slice(&first);
        genes::randomise(genes, &mut drawn, dice);
        for state in [&drawn, &next] {
            if run.problem.allows(state)? {
                return Ok(Some(state.clone()));
            }
        }
        genes::advance(genes, &mut next);
    }
    Ok(None)
}

/// Lowers the violation by late acceptance, which needs no scale: an edit stays if its result is no worse than the
/// current state, or than the one of some moves ago. A walk that stalls begins again, with a longer memory.
fn repair(run: &mut Run, genes: &[Gene], dice: &mut Dice) -> Result<Option<State>, Halt> {
    const LONGEST_MEMORY: usize = 1 << 16;
    let (edits, size) = (Edits::new(genes), genes::size(genes));
    let most =
        if run.watch.time_left().is_some() { usize::MAX } else { 10 * usual_moves(size).min(2_000_000) as usize };
    let (mut moves, mut memory) = (0..most, 1);
    while !moves.is_empty() {
        let mut state = first_state(run, None);
        genes::randomise(genes, &mut state, dice);
        let (mut edited, mut current) = (state.clone(), run.problem.violation(&state)?);
        let (mut earlier, mut least, mut least_at) = (vec![current; memory], current, moves.start);
        for step in moves.by_ref() {
            run.watch.poll()?;
            edited.copy_from_slice(&state);
            edits.draw(&mut edited, dice);
            let violation = run.problem.violation(&edited)?;
            if violation == 0.0 && run.problem.allows(&edited)? {
                return Ok(Some(edited));
            }
            if violation <= current || violation < earlier[step % memory] {
                std::mem::swap(&mut state, &mut edited);
                current = violation;
            }
            earlier[step % memory] = current;
            if current < least {
                (least, least_at) = (current, step);
            } else if step - least_at > 100 * memory + 1000 * size as usize {
                break;
            }
        }
        memory = if memory < LONGEST_MEMORY { memory * 4 } else { 1 };
    }
    Ok(None)
}
