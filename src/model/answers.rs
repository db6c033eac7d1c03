//! Builds what `yields` makes of a solution, from the leaves up.

use itertools::Itertools;

use super::Evaluator;
use crate::engine::runtime::{Context, Stop};
use crate::ir::{Expr, Type};
use crate::kernel::Word;
use crate::limits::{Halt, Watch};
use crate::lower::Variable;
use crate::search::{Tree, TreeNode};
use crate::value::Value;

/// A boxed value in the builder, if the state has an answer.
pub type Answer = Option<Word>;

/// What the answer of one node is made from.
pub struct Parts<'a> {
    pub answers: Vec<Answer>,
    builder: &'a mut Option<AnswerBuilder>,
}

/// Answers often grow on the way up, so they stay boxed here, and a step costs only what its `yields` does.
pub struct AnswerBuilder {
    evaluator: Evaluator,
    context: Context,
    /// The words that were in use after the last tidying.
    kept: usize,
}

pub fn build(
    tree: &Tree,
    watch: &Watch,
    mut answer: impl FnMut(&TreeNode, Parts) -> Result<Answer, Halt>,
) -> Result<Option<Value>, Halt> {
    let mut uses_left = vec![0_usize; tree.nodes.len()];
    tree.nodes.iter().flat_map(children).for_each(|&child| uses_left[child] += 1);
    let mut answers: Vec<Answer> = vec![None; tree.nodes.len()];
    let mut builder: Option<AnswerBuilder> = None;
    for (at, node) in tree.nodes.iter().enumerate().rev() {
        watch.poll()?;
        builder.iter_mut().try_for_each(|builder| builder.collect_garbage(&mut answers))?;
        let take = |&child: &usize| {
            uses_left[child] -= 1;
            if uses_left[child] == 0 { answers[child].take() } else { answers[child] }
        };
        answers[at] =
            answer(node, Parts { answers: children(node).iter().map(take).collect(), builder: &mut builder })?;
    }
    builder.zip(answers.first().copied().flatten()).map(|(mut builder, word)| builder.finished(word)).transpose()
}

impl<'a> Parts<'a> {
    /// The answer of a rule with no `yields`: that of its part, if it has just one.
    pub fn passed_on(self) -> Answer {
        self.answers.into_iter().exactly_one().ok()?
    }

    pub fn in_builder(self, evaluator: &Evaluator) -> (Vec<Answer>, &'a mut AnswerBuilder) {
        let open = || AnswerBuilder {
            context: evaluator.setting.context(&evaluator.watch),
            evaluator: evaluator.clone(),
            kept: 0,
        };
        (self.answers, self.builder.get_or_insert_with(open))
    }
}

impl AnswerBuilder {
    pub fn boxed(&mut self, value: &Value, ty: &Type) -> Result<Word, Halt> {
        self.context.encode(value, ty).map_err(|stop| self.evaluator.placed(stop))
    }

    pub fn list_of(&mut self, items: &[Word]) -> Result<Word, Halt> {
        Ok(self.context.block_of(items).map_err(|stop| self.evaluator.placed(stop))?.0)
    }

    /// Reading a local that is not among the variables is the error of a part that has no answer.
    pub fn run(&mut self, yields: &Expr, variables: &[(Variable, &Type, Word)]) -> Result<Word, Halt> {
        let answer = self.evaluator.setting.run(&mut self.context, yields, None, variables);
        self.context.point_at(yields.span);
        answer.map_err(|halt| self.evaluator.placed(halt))
    }

    /// Frees all but the answers, once the rest is most of the memory.
    fn collect_garbage(&mut self, answers: &mut [Answer]) -> Result<(), Halt> {
        const SMALL: usize = 1 << 22;
        if self.context.scratch.taken() < SMALL + 8 * self.kept {
            return Ok(());
        }
        let values: Vec<_> = answers.iter().flatten().map(|&word| self.finished(word)).try_collect()?;
        let types = self.context.types.clone();
        self.context.scratch.top = 0;
        for (word, value) in answers.iter_mut().flatten().zip(&values) {
            *word = self.boxed(value, types.program.answer.as_ref().ok_or(Stop::Failed)?)?;
        }
        self.kept = self.context.scratch.taken();
        Ok(())
    }

    fn finished(&mut self, answer: Word) -> Result<Value, Halt> {
        let ty = self.evaluator.setting.types.program.answer.as_ref().ok_or(Stop::Failed)?;
        // SAFETY: an answer is what a `yields` made in this builder, which frees none that is still needed.
        unsafe { self.context.decode(answer, ty) }.map_err(|stop| self.evaluator.placed(stop))
    }
}

fn children(node: &TreeNode) -> &[usize] {
    node.reduced.as_ref().map_or(&[], |rule| &rule.children)
}
