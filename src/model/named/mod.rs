//! A graph of named states as a [`Problem`]. A state is one word: its number.

mod capabilities;
mod measure;
mod moves;

use std::sync::Arc;

use foldhash::HashMap;
use measure::Measure;
use moves::Moves;

use super::Evaluator;
use super::answers::{self, Answer, Parts};
use crate::diagnostic::Span;
use crate::ir::{EdgeDetails, Expr, Graph, LocalId, StateId, Type};
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::lower::Variable;
use crate::search::*;
use crate::value::Value;

#[derive(Clone)]
pub struct Named {
    facts: Facts,
    /// Unless it is full, every move and solution that comes in is checked. A state always is, since that is cheap.
    trust: Trust,
    formulas: Formulas,
    moves: Arc<Moves>,
    /// It gives each goal's position among the graph's goals.
    goals: Arc<HashMap<StateId, usize>>,
    is_max: Option<Arc<[bool]>>,
    heuristic: Option<Measure>,
    objective: Option<Measure>,
    payoff: Option<Measure>,
    show: Option<Measure>,
}

/// The graph, with the means to work out its expressions.
#[derive(Clone)]
struct Formulas {
    graph: Arc<Graph>,
    evaluator: Evaluator,
    watch: Watch,
}

impl Named {
    /// `heuristic` is a position among the graph's.
    pub fn new(
        graph: &Arc<Graph>,
        kind: Kind,
        heuristic: Option<usize>,
        evaluator: Evaluator,
        watch: &Watch,
    ) -> Result<Self, Halt> {
        let formulas = Formulas { graph: graph.clone(), evaluator, watch: watch.clone() };
        let is_max = graph.maximizer.as_ref().map(|states| {
            let mut is_max = vec![false; graph.names.len()];
            states.iter().for_each(|state| is_max[state.index()] = true);
            is_max.into()
        });
        let mut named = Self {
            facts: Facts::new(kind, 1),
            trust: Trust::NONE,
            moves: Arc::new(Moves::new(&formulas)?),
            goals: Arc::new(graph.goals.iter().enumerate().rev().map(|(at, goal)| (goal.state, at)).collect()),
            is_max,
            heuristic: heuristic.map(|at| Measure::new(&graph.heuristics[at], graph)),
            objective: graph.objective.as_ref().map(|(_, table)| Measure::new(table, graph)),
            payoff: graph.payoff.as_ref().map(|table| Measure::new(table, graph)),
            show: graph.show.as_ref().map(|table| Measure::new(table, graph)),
            formulas,
        };
        named.facts = named.find_facts();
        Ok(named)
    }

    fn find_facts(&self) -> Facts {
        let graph = &self.formulas.graph;
        let kind = self.facts.kind;
        let last = graph.names.len().saturating_sub(1) as u64;
        let field = BitField { offset: 0, bits: last.max(1).ilog2() + 1 };

        Facts {
            costs: self.moves.costs(),

            has_rules: !graph.edges.is_empty(),
            has_whole_measures: [&self.heuristic, &self.objective, &self.payoff]
                .into_iter()
                .flatten()
                .all(Measure::is_whole),

            variables: vec![StateVariable::Choice { field, last, ordered: false }],
            named_states: Some(graph.names.len()),

            ..Facts::new(kind, 1)
        }
    }

    fn id(&self, state: &[Word]) -> Result<StateId, Halt> {
        match *state {
            [number] if number < self.formulas.graph.names.len() as Word => Ok(StateId(number as u32)),
            _ => Err(foreign::foreign_state()),
        }
    }

    fn yields(&self, node: &TreeNode, parts: Parts) -> Result<Answer, Halt> {
        let state = self.id(&node.state)?;
        let goals = &self.formulas.graph.goals;
        let (yields, names) = match &node.reduced {
            None => (self.goals.get(&state).and_then(|at| goals[*at].yields.as_deref()), &[][..]),
            Some(rule) => match self.moves.edge(state, rule.by).details.as_deref() {
                Some(EdgeDetails { yields, answers, .. }) => (yields.as_deref(), &answers[..]),
                None => (None, &[][..]),
            },
        };
        let Some(yields) = yields else { return Ok(parts.passed_on()) };
        let Formulas { graph, evaluator, .. } = &self.formulas;
        let (answers, builder) = parts.in_builder(evaluator);
        let name = (graph.state, builder.boxed(&self.formulas.name(state), &Type::Str)?);
        let locals = names.iter().zip(answers).filter_map(|(name, answer)| name.zip(answer)).chain([name]);
        let program = &evaluator.setting.types.program;
        let variables: Vec<_> = locals.map(|(id, word)| (Variable::Local(id), &program[id].ty, word)).collect();
        builder.run(yields, &variables).map(Some)
    }
}

impl Formulas {
    fn value(&self, formula: &Expr, state: StateId, locals: &[(LocalId, &Value)]) -> Result<Value, Halt> {
        self.evaluator.evaluate(formula, &[locals, &[(self.graph.state, &self.name(state))]].concat())
    }

    fn name(&self, state: StateId) -> Value {
        Value::str(&*self.graph.names[state.index()])
    }
}

impl Problem for Named {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&mut self) -> Result<Option<State>, Halt> {
        Ok(self.formulas.graph.start.map(|start| words(start).into()))
    }

    fn is_goal(&mut self, state: &[Word]) -> Result<bool, Halt> {
        let state = self.id(state)?;
        Ok(self.goals.contains_key(&state))
    }

    fn successors(&mut self, state: &[Word], out: &mut Successors) -> Result<(), Halt> {
        if self.moves.has_chance() {
            return Lotteries::of(self, state).map(|lotteries| lotteries.append_likeliest(out));
        }
        let state = self.id(state)?;
        self.moves.from(state).for_each(|(edge, cost)| out.push(cost, &words(edge.to)));
        Ok(())
    }

    fn describe(&mut self, state: &[Word]) -> Result<Described, Halt> {
        let state = self.id(state)?;
        let picture = self.show.as_ref().map(|show| show.value(state, Player::Max, &self.formulas)).transpose()?;
        Ok(Described { value: self.formulas.name(state), picture: picture.map(|text| text.bare()) })
    }

    fn describe_move(&mut self, state: &[Word], choice: Choice) -> Result<Move, Halt> {
        if self.trust == Trust::NONE {
            foreign::check_move(self, state, choice)?;
        }
        let state = self.id(state)?;
        let edge = self.moves.edge(state, choice);
        let rule_name = edge.details.as_ref().and_then(|details| details.label.clone());
        Ok(Move {
            label: rule_name.as_deref().map(String::from),
            rule: Some(edge.span),
            rule_name,
            arguments: Vec::new(),
        })
    }

    fn estimate(&mut self, state: &[Word]) -> Result<Cost, Halt> {
        self.evaluate(state, Player::Max)
    }

    fn goal_conditions(&mut self, state: &[Word]) -> Result<Vec<(Span, bool)>, Halt> {
        let state = self.id(state)?;
        const MOST_SHOWN: usize = 10;
        Ok(self.formulas.graph.goals.iter().take(MOST_SHOWN).map(|goal| (goal.span, goal.state == state)).collect())
    }

    fn answer(&mut self, solution: &Tree) -> Result<Option<Value>, Halt> {
        if self.trust == Trust::NONE {
            foreign::check_tree(self, solution)?;
        }
        answers::build(solution, &self.formulas.watch, |node, parts| self.yields(node, parts))
    }

    fn may_have_answer(&self) -> bool {
        self.formulas.evaluator.setting.types.program.answer.is_some()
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
        if self.facts.kind == Kind::Optimisation { Some(self) } else { None }
    }

    fn as_chance(&mut self) -> Option<&mut dyn Chance> {
        if self.moves.has_chance() { Some(self) } else { None }
    }

    fn as_game(&mut self) -> Option<&mut dyn Game> {
        if self.facts.kind == Kind::Game { Some(self) } else { None }
    }

    fn as_reversible(&mut self) -> Option<&mut dyn Reversible> {
        if self.facts.kind == Kind::Path { Some(self) } else { None }
    }

    fn fork(&self) -> Option<Box<dyn Problem + Send>> {
        Some(Box::new(self.clone()))
    }
}

fn words(state: StateId) -> [Word; 1] {
    [state.0.into()]
}

fn number(value: &Value) -> Cost {
    match *value {
        Value::Int(number) => number as Cost,
        Value::Float(number) => number,
        _ => unreachable!("the checker lets only numbers be costs and measures"),
    }
}
