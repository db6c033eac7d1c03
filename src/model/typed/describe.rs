//! States, moves and answers as people see them.

use itertools::Itertools;

use super::Typed;
use crate::engine::runtime::Block;
use crate::ir::{Arity, Effect, LocalId, Type};
use crate::limits::Halt;
use crate::lower::arguments::{self, Chosen};
use crate::lower::{Entry, Variable};
use crate::model::answers::{Answer, Parts};
use crate::search::{Choice, Move, TreeNode, Word};
use crate::value::Value;

/// A move as compiled code describes it. Its words last until the next entry is called.
pub struct Inspected {
    rule: usize,
    /// How many subproblems each part of the rule makes.
    counts: Vec<usize>,
    locals: Vec<(LocalId, Word)>,
}

impl Typed {
    pub(super) fn value_of(&mut self, state: &[Word]) -> Result<Value, Halt> {
        self.decoded(Entry::Unpack, state, &self.space.state.clone())
    }

    pub(super) fn decoded(&mut self, entry: Entry, state: &[Word], ty: &Type) -> Result<Value, Halt> {
        let word = self.ask(entry, state, arguments::NONE)?;
        self.decode(word, ty)
    }

    fn decode(&mut self, word: Word, ty: &Type) -> Result<Value, Halt> {
        self.context.point_at(self.space.state_span);
        // SAFETY: the word is of the type, and was made by the entry that was called last.
        unsafe { self.context.decode(word, ty) }.map_err(|stop| self.evaluator.placed(stop))
    }

    pub(super) fn inspect(&mut self, state: &[Word], choice: Choice) -> Result<Inspected, Halt> {
        let chosen = Chosen { position: choice.0 as Word };
        self.ask(Entry::Inspect, state, chosen.into()).map(|block| self.inspected(Block(block)))
    }

    pub(super) fn inspected(&self, block: Block) -> Inspected {
        // SAFETY: the entry that was called last made the block, as `Entry::Inspect` describes it.
        let (head, locals) = unsafe { block.items() }.split_at(2);
        let rule = head[0] as usize;
        // SAFETY: its second item is the list of counts.
        let counts = unsafe { Block(head[1]).items() }.iter().map(|&count| count as usize).collect();
        Inspected {
            rule,
            counts,
            locals: self.space.rules[rule].bound().into_iter().zip(locals.iter().copied()).collect(),
        }
    }

    /// A label shows the arguments that are short enough to read at a glance.
    pub(super) fn move_of(&mut self, made: &Inspected) -> Result<Move, Halt> {
        let space = self.space.clone();
        let types = self.evaluator.setting.types.clone();
        let rule = &space.rules[made.rule];
        let program = &types.program;
        let is_long = |ty: &Type| ty.contains(&|part| matches!(part, Type::Record(_)) || part.member().is_some());
        let parameters = rule.arguments();
        let given = made.locals.iter().filter(|(id, _)| parameters.contains(id));
        let arguments: Vec<_> = given.map(|&(id, word)| self.decode(word, &program[id].ty)).try_collect()?;
        let shown = arguments.iter().zip(parameters).filter(|(_, id)| !is_long(&program[*id].ty));
        let shown = shown.map(|(argument, _)| argument).collect_vec();
        let label = rule.label.as_ref().map(|name| match &shown[..] {
            [] => name.to_string(),
            values => format!("{name}({})", values.iter().format(", ")),
        });
        Ok(Move { label, rule: Some(rule.span), rule_name: rule.label.clone(), arguments })
    }

    /// What the locals of a move hold, as `name = value`.
    pub(super) fn locals_of(&mut self, made: &Inspected) -> Result<Vec<String>, Halt> {
        let types = self.evaluator.setting.types.clone();
        let shown = |&(id, word): &(LocalId, Word)| {
            let local = &types.program[id];
            Ok(format!("{} = {}", local.name, self.decode(word, &local.ty)?.brief()))
        };
        made.locals.iter().map(shown).collect()
    }

    pub(super) fn answer_at(&mut self, node: &TreeNode, parts: Parts) -> Result<Answer, Halt> {
        let space = self.space.clone();
        let types = self.evaluator.setting.types.clone();
        let program = &types.program;
        let Some(applied) = &node.reduced else {
            let block = self.ask(Entry::GoalAnswer, &node.state, arguments::NONE)?;
            let Some(ty) = program.answer.as_ref().filter(|_| block != 0) else { return Ok(None) };
            // SAFETY: the entry has just made a block of one answer.
            let answer = self.decode(unsafe { Block(block).items() }[0], ty)?;
            return parts.in_builder(&self.evaluator).1.boxed(&answer, ty).map(Some);
        };
        let state = self.value_of(&node.state)?;
        let made = self.inspect(&node.state, applied.by)?;
        let Effect::Parts { parts: written, yields: Some(yields) } = &space.rules[made.rule].effect else {
            return Ok(parts.passed_on());
        };
        let (answers, builder) = parts.in_builder(&self.evaluator);
        let mut answers = answers.into_iter();
        let mut locals = Vec::new();
        for &(id, word) in &made.locals {
            locals.push((id, builder.boxed(&self.decode(word, &program[id].ty)?, &program[id].ty)?));
        }
        for (part, &count) in written.iter().zip(&made.counts) {
            let own = answers.by_ref().take(count).collect_vec().into_iter().collect::<Option<Vec<_>>>();
            if let Some((id, own)) = part.answer.zip(own) {
                locals.push((id, if part.arity == Arity::Each { builder.list_of(&own)? } else { own[0] }));
            }
        }
        let mut variables =
            locals.into_iter().map(|(id, word)| (Variable::Local(id), &program[id].ty, word)).collect_vec();
        variables.push((Variable::State, &space.state, builder.boxed(&state, &space.state)?));
        let answer = builder.run(yields, &variables);
        answer.map(Some).map_err(|halt| super::explain::with_help(halt, format!("in the state {}", state.brief())))
    }
}
