//! Numbers terms and cases so that two get one number if they differ only in the order of operands that commute.

use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;

use crate::collections::FastIndexSet;
use crate::limits::deeper;
use crate::task::{Condition, VariableId};
use crate::translate::execute::{Executor, Flow, Stop};
use crate::translate::moves::Case;
use crate::translate::terms::{Addend, Entries, Junction, Node, Number, Op, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FormId(usize);

#[derive(Default)]
pub struct NormalForms(FastIndexSet<Form>);

/// The variable that is read in place of each, and the forms that terms have had under that.
pub struct Renaming {
    images: Vec<VariableId>,
    known: HashMap<Term, FormId>,
}

/// Every list is sorted.
#[derive(PartialEq, Eq, Hash)]
enum Form {
    Constant(Option<i64>),
    Table(VariableId, Entries),
    Apply(Op, [FormId; 2]),
    Select([FormId; 3]),
    Junction(Junction, Vec<FormId>),
    /// A constant, a table for each variable whose first entry is 0, and other addends with the bits of their scales.
    Sum(i128, BTreeMap<VariableId, Vec<i128>>, Vec<(FormId, u64)>),
    Case {
        conditions: Vec<Condition>,
        tests: Vec<FormId>,
        changes: Vec<(VariableId, FormId)>,
        cost: FormId,
    },
}

impl Renaming {
    pub fn new(images: Vec<VariableId>) -> Self {
        Self { images, known: HashMap::default() }
    }
}

impl NormalForms {
    /// A cost that is added up in another order differs only by rounding, which no search heeds.
    pub fn of_case(
        &mut self,
        executor: &mut Executor,
        Case { conditions, made }: &Case,
        renaming: &mut Renaming,
    ) -> Flow<FormId> {
        executor.spend(200 + 30 * (conditions.len() + made.changes.len()))?;
        let renamed = |it: &Condition| Condition { variable: renaming.images[it.variable.index()], ..it.clone() };
        let conditions = conditions.iter().map(renamed).sorted().collect();
        let tests = self.sorted(executor, &made.tests, renaming)?;
        let change =
            |&(it, new): &(VariableId, Term)| Ok((renaming.images[it.index()], self.of_term(executor, new, renaming)?));
        let changes = made.changes.iter().map(change).collect::<Flow<Vec<_>>>()?.into_iter().sorted().collect();
        let cost = self.sum(executor, made.cost, Number::Float, renaming).map(|sum| self.intern(sum))?;
        Ok(self.intern(Form::Case { conditions, tests, changes, cost }))
    }

    pub fn of_term(&mut self, executor: &mut Executor, term: Term, renaming: &mut Renaming) -> Flow<FormId> {
        executor.spend(15)?;
        if let Some(&known) = renaming.known.get(&term) {
            return Ok(known);
        }
        executor.spend(150)?;
        let id = deeper(|| self.form(executor, term, renaming)).map(|form| self.intern(form))?;
        renaming.known.insert(term, id);
        Ok(id)
    }

    fn form(&mut self, executor: &mut Executor, term: Term, renaming: &mut Renaming) -> Flow<Form> {
        let node = executor.terms.node(term).cloned();
        let mut of = |term| self.of_term(executor, term, renaming);
        Ok(match node {
            None if term == Term::Unknown => return Err(Stop::Unknown),
            None => Form::Constant(term.constant()),
            Some(Node::Table(variable, entries)) => Form::Table(renaming.images[variable.index()], entries),
            Some(Node::Apply(Op::Add | Op::Subtract, ..)) => self.sum(executor, term, Number::Int, renaming)?,
            Some(Node::Apply(
                op @ (Op::Equal | Op::NotEqual | Op::Multiply | Op::FloatAdd | Op::FloatMultiply),
                a,
                b,
            )) => {
                let [a, b] = [of(a)?, of(b)?];
                Form::Apply(op, [a.min(b), a.max(b)])
            }
            Some(Node::Apply(op, a, b)) => Form::Apply(op, [of(a)?, of(b)?]),
            Some(Node::Select(condition, yes, no)) => Form::Select([of(condition)?, of(yes)?, of(no)?]),
            Some(Node::Junction(junction, parts)) => Form::Junction(junction, self.sorted(executor, &parts, renaming)?),
        })
    }

    /// A constant may have been folded into the table of whichever variable came first, so it is taken out again.
    fn sum(&mut self, executor: &mut Executor, term: Term, number: Number, renaming: &mut Renaming) -> Flow<Form> {
        const MOST_ADDENDS: usize = 1 << 13;
        const GREATEST_SCALE: f64 = (1_u64 << 40) as f64;
        let whole = number == Number::Int;
        let addends = executor.terms.addends(vec![Addend { term, number, scale: 1.0 }], MOST_ADDENDS);
        let (mut constant, mut tables, mut others) = (0, BTreeMap::new(), Vec::new());
        for Addend { term, number, scale } in addends.ok_or(Stop::Unknown)? {
            (scale.abs() < GREATEST_SCALE || !whole).then_some(()).ok_or(Stop::Unknown)?;
            let factor = Some(scale as i128)
                .filter(|_| number == Number::Int && scale.fract() == 0.0 && scale.abs() < GREATEST_SCALE);
            let table = executor.terms.as_table(term).filter(|(_, entries)| entries.iter().all(Option::is_some));
            match (factor, term.constant(), table) {
                (Some(factor), Some(value), _) => constant += factor * i128::from(value),
                (Some(factor), _, Some((variable, entries))) => {
                    executor.spend(5 * entries.len())?;
                    let entries = entries.iter().flatten().map(|&entry| factor * i128::from(entry)).collect_vec();
                    let table =
                        tables.entry(renaming.images[variable.index()]).or_insert_with(|| vec![0; entries.len()]);
                    table.iter_mut().zip(&entries).for_each(|(sum, entry)| *sum += entry - entries[0]);
                    constant += entries[0];
                }
                _ if number == Number::Int && !whole => {
                    let converted = [self.of_term(executor, term, renaming)?; 2];
                    others.push((self.intern(Form::Apply(Op::ToFloat, converted)), scale.to_bits()));
                }
                _ => others.push((self.of_term(executor, term, renaming)?, scale.to_bits())),
            }
        }
        Ok(Form::Sum(constant, tables, others.into_iter().sorted().collect()))
    }

    fn sorted(&mut self, executor: &mut Executor, truths: &[Term], renaming: &mut Renaming) -> Flow<Vec<FormId>> {
        let forms = truths.iter().map(|&truth| self.of_term(executor, truth, renaming));
        forms.process_results(|forms| forms.sorted().dedup().collect())
    }

    fn intern(&mut self, form: Form) -> FormId {
        FormId(self.0.insert_full(form).0)
    }
}
