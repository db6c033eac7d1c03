//! Variables and their parts, to read or to assign.

use itertools::Itertools;
use spacec::Value;

use super::author::Author;
use super::collections::slice;
use super::scalars::{compared, connected, length, operation};
use super::term::{Env, Outcome, Stop, Term, ensure, strict};
use super::types::Ty;
use super::values::{int, items, position, segment};

#[derive(Clone)]
pub struct Place {
    pub term: Term,
    pub ty: Ty,
    /// That none of the lists on the way is empty.
    pub guard: Option<Term>,
    variable: String,
    /// Each index or field, with the first that there is.
    steps: Vec<(Term, i64)>,
    ends: Option<([Term; 2], i64)>,
}

impl Author {
    /// A place of a type that is wanted, if there is one. Later variables are likelier.
    pub fn place(&mut self, assignable: bool, wanted: impl Fn(&Ty) -> bool) -> Option<Place> {
        let has = |ty: &Ty| reachable(ty).into_iter().any(&wanted);
        let usable = self.scope.iter().filter(|variable| (variable.assignable || !assignable) && has(&variable.ty));
        let usable = usable.cloned().collect_vec();
        let latest = usable.last()?.clone();
        let variable = if self.chance(30) { latest } else { self.pick(&usable) };
        let mut place = Place::of(&variable.name, variable.ty);
        loop {
            let inner = inside(&place.ty).iter().positions(has).collect_vec();
            let rate = if place.variable == "state" && place.steps.is_empty() { 10 } else { 45 };
            if inner.is_empty() || wanted(&place.ty) && self.chance(rate) {
                return Some(place);
            }
            place = if let Ty::List(..) = place.ty { self.some_item(&place) } else { place.field(self.pick(&inner)) };
        }
    }

    pub fn some_item(&mut self, list: &Place) -> Place {
        let Ty::List(_, len) = &list.ty else { unreachable!() };
        // An index may come from a place, but not for ever.
        let scope = self.scope.clone();
        if self.depth == 0 && self.chance(60) {
            self.scope.retain(|variable| variable.name != list.variable);
        }
        let index = self.nested(|author| author.expr(&len.index().unwrap_or(Ty::Int)));
        self.scope = scope;
        if len.index().is_some() {
            return list.item(index);
        }
        let filled = compared(">", &length(&list.term), &Term::int(0));
        let guard = list.guard.clone().map_or(filled.clone(), |outer| connected(false, outer, filled));
        Place { guard: Some(guard), ..list.item(operation("%", &index, &length(&list.term))) }
    }
}

fn inside(ty: &Ty) -> &[Ty] {
    if let Ty::List(item, _) = ty { std::slice::from_ref(item) } else { ty.fields() }
}

fn reachable(ty: &Ty) -> Vec<&Ty> {
    inside(ty).iter().flat_map(reachable).chain([ty]).collect()
}

impl Place {
    pub fn of(variable: &str, ty: Ty) -> Self {
        Self {
            term: Term::variable(variable),
            ty,
            guard: None,
            variable: variable.into(),
            steps: Vec::new(),
            ends: None,
        }
    }

    pub fn field(&self, at: usize) -> Self {
        self.inner(field(&self.term, &self.ty, at), &self.ty.fields()[at], (Term::int(at as i64), 0))
    }

    pub fn item(&self, index: Term) -> Self {
        let Ty::List(item, length) = &self.ty else { unreachable!() };
        self.inner(indexed(&self.term, &index, length.first()), item, (index, length.first()))
    }

    pub fn slice(&self, from: Term, past: Term) -> Self {
        let Ty::List(item, length) = &self.ty else { unreachable!() };
        let term = slice(&self.term, &from, &past, length.first());
        Self { term, ty: item.clone().list(), ends: Some(([from, past], length.first())), ..self.clone() }
    }

    fn inner(&self, term: Term, ty: &Ty, step: (Term, i64)) -> Self {
        Self { term, ty: ty.clone(), steps: [self.steps.clone(), vec![step]].concat(), ..self.clone() }
    }

    /// Evaluates the indices, and gives what then stores a value there.
    fn locate(&self, env: &mut Env) -> Outcome<impl FnOnce(&mut Env, Value) -> Option<()> + use<>> {
        let path: Vec<_> = self
            .steps
            .iter()
            .map(|(index, first)| index.run(env).map(|index| position(&index, *first)))
            .try_collect()?;
        let ends =
            self.ends.as_ref().map(|([from, past], first)| Ok((int(&from.run(env)?), int(&past.run(env)?), *first)));
        let (ends, variable) = (ends.transpose()?, self.variable.clone());
        Ok(move |env: &mut Env, value: Value| {
            let target = path.into_iter().try_fold(env.get_mut(&variable)?, |outer, at| part_mut(outer, at?))?;
            match (ends, target) {
                (Some((from, past, first)), Value::List(all)) => {
                    let (range, new) = (segment(all.len(), first, from, past)?, items(&value));
                    (range.len() == new.len()).then(|| all[range].clone_from_slice(&new))?;
                }
                (_, target) => *target = value,
            }
            Some(())
        })
    }
}

fn part_mut(value: &mut Value, at: usize) -> Option<&mut Value> {
    match value {
        Value::Record(fields) => Some(&mut fields[at].1),
        Value::Tuple(parts) | Value::List(parts) => parts.get_mut(at),
        _ => None,
    }
}

/// Evaluates all the values, then all the indices, and then stores from left to right.
pub fn assignment(places: Vec<Place>, values: Vec<Term>) -> Term<()> {
    let text = format!("{} = {}", places.iter().map(|place| &place.term).format(", "), values.iter().format(", "));
    Term::new(text, move |env| {
        let values = super::term::run_all(&values, env)?;
        let stores: Vec<_> = places.iter().map(|place| place.locate(env)).try_collect()?;
        for ((place, store), value) in places.iter().zip(stores).zip(values) {
            ensure(place.ty.holds(&value))?;
            store(env, value).ok_or(Stop::Error)?;
        }
        Ok(())
    })
}

pub fn field(of: &Term, ty: &Ty, at: usize) -> Term {
    let template = if let Ty::Record(_) = ty { format!("$.f{at}") } else { format!("$[{at}]") };
    strict(&template, &[of], move |v| Some(v[0].parts()[at].clone()))
}

pub fn indexed(sequence: &Term, index: &Term, first: i64) -> Term {
    strict("$[$]", &[sequence, index], move |v| v[0].parts().get(position(&v[1], first)?).copied().cloned())
}
