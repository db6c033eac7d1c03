//! Brings out the conjuncts that a truth hides: in a loop that returns early, a count that must be zero, or a bound on a
//! maximum. Each can then be split on its own, where the whole would have a case for every state.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::{Junction, Node, Op, Term, Terms};
use crate::kernel::Interval;
use crate::layout::Arithmetic;
use crate::limits::deeper;

const YES: Interval = Interval::only(1);
/// After this many steps, the rest of a truth stays as it is.
const MOST_STEPS: usize = 50_000;

/// Pushes tests of ranges down toward the tables.
struct Rewriter<'t> {
    terms: &'t mut Terms,
    /// Terms share their parts, so each test is made once.
    done: HashMap<(Term, Interval), Term>,
    steps: usize,
}

impl Terms {
    /// Truths that all hold just where this one does, as many as can be found.
    pub fn find_conjuncts(&mut self, truth: Term) -> Vec<Term> {
        let parts = self.parts(Junction::All, truth);
        self.rewriting(|rewriter| parts.into_iter().flat_map(|part| rewriter.divided(part)).collect())
    }

    /// A term that has the same value wherever a truth holds.
    pub fn given(&mut self, term: Term, truth: Term) -> Term {
        let truths: HashSet<_> = self.parts(Junction::All, truth).into_iter().filter(|&it| self.is_known(it)).collect();
        self.rewriting(|rewriter| rewriter.replaced(term, &truths, &mut HashMap::default()))
    }

    fn rewriting<T>(&mut self, rewrite: impl FnOnce(&mut Rewriter) -> T) -> T {
        let mut rewriter = Rewriter { terms: self, done: HashMap::default(), steps: 0 };
        let result = rewrite(&mut rewriter);
        self.work += 60 * rewriter.steps;
        result
    }
}

impl Rewriter<'_> {
    /// Two unknown terms need not be equal, so nothing is concluded from the form of a truth that has one.
    fn divided(&mut self, truth: Term) -> Vec<Term> {
        if self.terms.operands(truth).is_empty() || !self.terms.is_known(truth) {
            return vec![truth];
        }
        let rewritten = self.lies_in(truth, YES);
        let parts = self.terms.parts(Junction::All, rewritten);
        if parts.len() > 1 { parts.into_vec() } else { vec![truth] }
    }

    fn may_step(&mut self) -> bool {
        self.steps += 1;
        self.steps < MOST_STEPS
    }

    fn lies_in(&mut self, term: Term, range: Interval) -> Term {
        let bounds = self.terms.bounds(term);
        let range = range.meet(bounds);
        match term {
            _ if term == Term::Error || range.is_empty() => Term::FALSE,
            _ if range == bounds => Term::TRUE,
            _ if let Some(&known) = self.done.get(&(term, range)) => known,
            _ => {
                let truth = self.may_step().then(|| deeper(|| self.by_parts(term, range)));
                let truth = truth.flatten().unwrap_or_else(|| self.as_whole(term, range));
                self.done.insert((term, range), truth);
                truth
            }
        }
    }

    fn by_parts(&mut self, term: Term, range: Interval) -> Option<Term> {
        Some(match self.terms.node(term)?.clone() {
            Node::Junction(..) if range != YES => {
                let truth = self.lies_in(term, YES);
                self.unless(truth)
            }
            Node::Junction(junction, parts) => self.joined(junction, parts.iter().map(|&part| (part, YES))),
            Node::Select(_, yes, no) if self.terms.bounds_both(term, range) => {
                self.joined(Junction::All, [(yes, range), (no, range)])
            }
            Node::Select(condition, yes, no) => {
                let [condition, yes, no] =
                    [(condition, YES), (yes, range), (no, range)].map(|it| self.lies_in(it.0, it.1));
                self.choice(condition, yes, no)
            }
            Node::Apply(Op::Add, a, b) => {
                let [ours, theirs] = [a, b].map(|part| self.terms.bounds(part));
                let mut extremes = [[ours.low, theirs.low], [ours.high, theirs.high]].into_iter();
                let total = range.single()?;
                let [x, y] = extremes.find(|&[x, y]| x.checked_add(y) == Some(total))?;
                self.joined(Junction::All, [(a, Interval::only(x)), (b, Interval::only(y))])
            }
            Node::Apply(op @ (Op::Less | Op::LessOrEqual), a, b)
                if range == YES
                    && let Some(pairs) = self.terms.pairs_under(a, b) =>
            {
                let comparisons = pairs.map(|(low, high)| (self.terms.apply(op, low, high), YES));
                self.joined(Junction::All, comparisons)
            }
            Node::Apply(op, a, b) => {
                let opposite = op.negation()?;
                let (operand, range) = if range == YES { self.bound(op, a, b) } else { self.bound(opposite, b, a) }?;
                self.lies_in(operand, range)
            }
            Node::Table(..) => return None,
        })
    }

    fn as_whole(&mut self, term: Term, range: Interval) -> Term {
        match range.single() {
            Some(1) if self.terms.bounds(term) == Interval::TRUTH => term,
            Some(value) => self.terms.apply(Op::Equal, term, Term::Constant(value)),
            None => self.terms.lies_in(term, range),
        }
    }

    /// Reads a comparison with a constant as a range for the other operand.
    fn bound(&self, op: Op, a: Term, b: Term) -> Option<(Term, Interval)> {
        let (operand, constant) = b.constant().map(|it| (a, it)).or(a.constant().map(|it| (b, it)))?;
        let below = constant.checked_sub(1).map(|high| Interval::new(i64::MIN, high));
        let above = constant.checked_add(1).map(|low| Interval::new(low, i64::MAX));
        let bounds = self.terms.bounds(operand);
        let range = match (op, operand == a) {
            (Op::Equal, _) => Interval::only(constant),
            (Op::NotEqual, _) if constant == bounds.low => above?,
            (Op::NotEqual, _) if constant == bounds.high => below?,
            (Op::Less, true) => below?,
            (Op::Less, false) => above?,
            (Op::LessOrEqual, true) => Interval::new(i64::MIN, constant),
            (Op::LessOrEqual, false) => Interval::new(constant, i64::MAX),
            _ => return None,
        };
        Some((operand, range))
    }

    fn joined(&mut self, junction: Junction, tests: impl IntoIterator<Item = (Term, Interval)>) -> Term {
        let truths: Vec<_> = tests.into_iter().map(|(term, range)| self.lies_in(term, range)).collect();
        if junction == Junction::All { self.all(truths) } else { self.any(truths) }
    }

    /// The conjuncts that all the alternatives have are taken out. Each way through a round of a loop has those of the
    /// rounds before.
    fn any(&mut self, mut truths: Vec<Term>) -> Term {
        truths.retain(|truth| !truth.is_false());
        let alternatives = truths.iter().map(|&truth| self.terms.parts(Junction::All, truth)).collect_vec();
        let uses = alternatives.iter().flatten().copied().counts();
        self.steps += uses.len();
        let is_common = |part: &Term| uses[part] == alternatives.len();
        let mut common = alternatives.iter().take(1).flatten().copied().filter(is_common).collect_vec();
        let own = alternatives
            .iter()
            .map(|parts| self.terms.all(parts.iter().copied().filter(|it| !is_common(it))))
            .collect_vec();
        common.push(self.terms.any(own));
        self.terms.all(common)
    }

    /// Within each conjunct, the others are taken to hold. A loop tests in each round that it has passed those before.
    fn all(&mut self, truths: Vec<Term>) -> Term {
        let whole = self.terms.all(truths);
        let parts = self.terms.parts(Junction::All, whole);
        let given = parts.iter().copied().collect();
        let mut done = HashMap::default();
        let simpler = |&part: &Term| match self.replaced_inside(part, &given, &mut done) {
            same if same == part => same,
            simpler => self.lies_in(simpler, YES),
        };
        let parts: Vec<_> = parts.iter().map(simpler).collect();
        self.terms.all(parts)
    }

    /// The term, with some truths taken to hold.
    fn replaced(&mut self, term: Term, truths: &HashSet<Term>, done: &mut HashMap<Term, Term>) -> Term {
        if truths.contains(&term) { Term::TRUE } else { deeper(|| self.replaced_inside(term, truths, done)) }
    }

    /// The same for its operands alone, so that no truth is used to prove itself.
    fn replaced_inside(&mut self, term: Term, truths: &HashSet<Term>, done: &mut HashMap<Term, Term>) -> Term {
        if let Some(&known) = done.get(&term) {
            return known;
        }
        let operands = self.terms.operands(term);
        if operands.is_empty() || !self.may_step() {
            return term;
        }
        let images: Vec<_> = operands.iter().map(|&operand| self.replaced(operand, truths, done)).collect();
        let simpler = if images[..] == operands[..] { term } else { self.terms.rebuilt(term, &images) };
        done.insert(term, simpler);
        simpler
    }

    /// A choice between two truths is a junction if either is constant.
    fn choice(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        let otherwise = self.unless(condition);
        match (yes, no) {
            _ if yes == no => yes,
            (_, Term::FALSE) => self.all(vec![condition, yes]),
            (Term::FALSE, _) => self.all(vec![otherwise, no]),
            (Term::TRUE, _) => self.terms.any([condition, no]),
            (_, Term::TRUE) => self.terms.any([otherwise, yes]),
            _ => self.terms.select(condition, yes, no),
        }
    }

    /// Unlike a negation, it holds where the truth is an error, as the other side of a choice does.
    fn unless(&mut self, truth: Term) -> Term {
        let parts = self.terms.parts(Junction::Any, truth).into_iter();
        let opposite = |part| match self.is_sure_comparison(part) {
            true => self.terms.not(part),
            false => self.terms.select(part, Term::FALSE, Term::TRUE),
        };
        let opposites: Vec<_> = parts.map(opposite).collect();
        self.terms.all(opposites)
    }

    /// Whether it compares two tables that have no errors.
    fn is_sure_comparison(&self, truth: Term) -> bool {
        let is_sure = |term| self.terms.as_table(term).is_some_and(|(_, entries)| entries.iter().all(Option::is_some));
        matches!(self.terms.node(truth), Some(&Node::Apply(op, a, b)) if op.negation().is_some() && is_sure(a) && is_sure(b))
    }
}
