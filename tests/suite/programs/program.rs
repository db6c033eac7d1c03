//! A whole random file, and what its rules make of a state.

use itertools::Itertools;
use spacec::{Kind, Value};

use super::author::{Author, Variable, bracketed};
use super::patterns::{Clause, Clauses};
use super::places::{Place, assignment};
use super::statements::{Exits, sequence};
use super::term::{Env, Outcome, Stop, Term, ensure};
use super::types::Ty;
use super::values::{items, real};

pub struct Program {
    pub text: String,
    pub kind: Kind,
    /// Each param with the value that is meant, and another.
    pub params: Vec<(String, [Value; 2])>,
    pub start: Value,
    state: Ty,
    goal: Term,
    measure: Term,
    constraint: Option<Term>,
    rules: Vec<Rule>,
}

struct Rule {
    name: String,
    clauses: Clauses,
    cost: Term,
    /// It gives the successors, and its text is that of the whole rule.
    effect: Term<Vec<Value>>,
}

#[derive(Debug)]
pub struct Move {
    pub rule: String,
    pub cost: f64,
    pub parts: Vec<Value>,
}

impl Program {
    pub fn random(seed: u64) -> Self {
        Self::random_if(seed, |_, _| true).expect("any program will do")
    }

    /// None unless its kind and the type of its state are wanted, which is known before most of the work.
    pub fn random_if(seed: u64, is_wanted: impl Fn(Kind, &str) -> bool) -> Option<Self> {
        let author = &mut Author::new(seed);
        let kind = author.pick(&[Kind::Path, Kind::Path, Kind::Optimisation, Kind::Optimisation, Kind::Reduction]);
        let has_board = kind != Kind::Reduction && author.chance(30);
        let mut fields = author.several(1, 3, |author| {
            let depth = author.pick(&[0, 1, 1, 1, 2, 2]);
            author.ty(depth)
        });
        fields.extend(has_board.then(|| author.board()).or_else(|| author.chance(60).then_some(Ty::Str)));
        let state = Place::of("state", Ty::Record(fields.clone()));
        is_wanted(kind, &state.ty.to_string()).then_some(())?;
        let board = has_board.then(|| state.field(fields.len() - 1));
        let start = author.value(&state.ty);
        author.scope.push(Variable { name: "state".into(), ty: state.ty.clone(), assignable: true });

        let mut rules = author.several(1, 2, |author| author.nested(|author| author.operator(&state, board.as_ref())));
        rules.extend(
            (kind == Kind::Reduction || author.chance(20)).then(|| author.nested(|author| author.rule(&state, kind))),
        );
        let (goal, number) = (author.expr(&Ty::Bool), author.pick(&[Ty::Int, Ty::Int, Ty::Float]));
        let measure = if let Some(board) = &board { author.board_measure(board) } else { author.expr(&number) };
        let constraint = author.chance(15).then(|| {
            let is_start = super::scalars::compared("==", &state.term, &author.constant(&state.ty, start.clone()));
            super::scalars::connected(true, is_start, author.expr(&Ty::Bool))
        });

        let mut lines = std::mem::take(&mut author.declarations);
        lines.extend([format!("state {}", state.ty), format!("start {start}")]);
        lines.extend(rules.iter().map(|rule| rule.effect.text.clone()));
        lines.extend(constraint.iter().map(|constraint| format!("constraint {constraint}")));
        lines.push(match kind {
            Kind::Optimisation => format!("minimize = {measure}"),
            _ => format!("goal when {goal}\nheuristic = {measure}"),
        });
        let (text, params) = (lines.join("\n") + "\n", author.params.clone());
        Some(Self { text, kind, params, start, state: state.ty, goal, measure, constraint, rules })
    }

    pub fn is_goal(&self, state: &Value) -> Outcome<bool> {
        Ok(self.kind != Kind::Optimisation && self.goal.holds(&mut seeing(state))?)
    }

    /// The heuristic or the objective.
    pub fn measure(&self, state: &Value) -> Outcome<f64> {
        match self.measure.run(&mut seeing(state))? {
            Value::Int(whole) if self.kind == Kind::Optimisation && whole.unsigned_abs() > 1 << 53 => Err(Stop::Error),
            number => Ok(real(&number)),
        }
    }

    pub fn moves(&self, state: &Value) -> Outcome<Vec<Move>> {
        let mut moves = Vec::new();
        for rule in &self.rules {
            rule.clauses.any(&mut seeing(state), &mut |env| {
                moves.extend(self.make(rule, env)?);
                Ok(false)
            })?;
        }
        Ok(moves)
    }

    fn make(&self, rule: &Rule, env: &mut Env) -> Outcome<Option<Move>> {
        let parts = match rule.effect.run(&mut env.clone()) {
            Err(Stop::Refused) => return Ok(None),
            other => other?,
        };
        ensure(parts.iter().all(|part| self.state.holds(part)))?;
        for (constraint, part) in self.constraint.iter().cartesian_product(&parts) {
            if !constraint.holds(&mut seeing(part))? {
                return Ok(None);
            }
        }
        let cost = rule.cost.run(env)?;
        ensure(if let Value::Int(whole) = cost {
            (0..=1 << 53).contains(&whole)
        } else {
            (0.0..=f64::MAX).contains(&real(&cost))
        })?;
        Ok(Some(Move { rule: rule.name.clone(), cost: real(&cost), parts }))
    }
}

fn seeing(state: &Value) -> Env {
    Env::from([("state".into(), state.clone())])
}

impl Author {
    fn operator(&mut self, state: &Place, board: Option<&Place>) -> Rule {
        let (clauses, mut body) = match board {
            Some(board) => {
                let (clauses, edits) = self.board_move(board);
                (clauses, vec![edits])
            }
            None => (self.rule_clauses(), Vec::new()),
        };
        let (name, cost) = (self.name("move"), self.cost());
        if board.is_none() || self.chance(25) {
            self.depth += 1;
            body.extend(self.statements(Exits { result: None, in_loop: false }));
            body.extend(self.change());
            // What the locals hold shows only if it reaches the state.
            let last = state.field(state.ty.fields().len() - 1);
            body.extend((last.ty == Ty::Str).then(|| assignment(vec![last], vec![self.locals_printed()])));
        }
        let (mut parameters, mut guards, body) = (Vec::new(), String::new(), sequence(body));
        for clause in &clauses.0 {
            match clause {
                Clause::For(pattern, all) => parameters.push(format!("{} in {all}", pattern.text)),
                Clause::Guard(_, guard) => guards = format!(" when {guard}"),
            }
        }
        let text = format!("operator {name}{}{guards} cost ({cost}) {{\n{body}\n}}", bracketed(&parameters));
        let effect = Term::new(text, move |env| body.run(env).map(|()| vec![env["state"].clone()]));
        Rule { name, clauses, cost, effect }
    }

    fn locals_printed(&mut self) -> Term {
        let locals = self.scope[1..].iter().map(|local| Term::variable(&local.name)).collect_vec();
        let all = [locals, vec![self.printed(), Term::int(0)]].concat();
        super::term::listed("\"{ ($) }\"", &all, |v| Some(Value::str(Value::Tuple(v.to_vec()).to_string())))
    }

    fn rule(&mut self, state: &Place, kind: Kind) -> Rule {
        let (name, clauses, cost, one) = (self.name("rule"), self.rule_clauses(), self.cost(), self.expr(&state.ty));
        let more = (kind == Kind::Reduction).then(|| self.expr(&state.ty.clone().list()));
        let each = more.iter().map(|more| format!(", each {more}")).join("");
        let effect = Term::new(format!("{name}: _ -> {one}{each}{} cost {cost}", clauses.text()), move |env| {
            let first = one.run(env)?;
            let more = more.as_ref().map(|more| more.run(env)).transpose()?;
            Ok([first].into_iter().chain(more.iter().flat_map(items)).collect())
        });
        Rule { name, clauses, cost, effect }
    }

    fn rule_clauses(&mut self) -> Clauses {
        if self.chance(25) {
            return Clauses::default();
        }
        let clauses = self.clauses("when");
        let is_guarded = matches!(clauses.0.last(), Some(Clause::Guard(..)));
        if is_guarded || self.chance(30) { clauses } else { clauses.guarded("when", self.shared_truth()) }
    }

    fn cost(&mut self) -> Term {
        match self.below(6) {
            0 => Term::literal(Value::Float(0.75)),
            1 => self.expr(&Ty::Range(0, 3)),
            _ => Term::int(1),
        }
    }
}
