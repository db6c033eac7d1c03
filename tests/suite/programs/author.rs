//! What is kept while a program is made up, and the random types and values that it is made of.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use spacec::Value;

use super::term::Term;
use super::types::{Length, Ty};
use super::values::{record, set};

pub struct Author {
    dice: Xoshiro256PlusPlus,
    pub declarations: Vec<String>,
    /// The payloads of each enum's variants. The first enum has none, and a first variant is never recursive.
    pub enums: Vec<Vec<Vec<Ty>>>,
    /// Each param with the value that is meant, and another.
    pub params: Vec<(String, [Value; 2])>,
    pub scope: Vec<Variable>,
    /// How much deeper terms may be nested.
    pub depth: usize,
    names: usize,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Ty,
    pub assignable: bool,
}

impl Author {
    pub fn new(seed: u64) -> Self {
        let (declarations, enums, params, scope) = Default::default();
        let (dice, depth) = (Xoshiro256PlusPlus::seed_from_u64(seed), 2 + seed as usize % 3);
        let mut author = Self { dice, declarations, enums, params, scope, depth, names: 0 };
        let plain = author.several(1, 5, |_| Vec::new());
        author.declare_enum(plain);
        let mut variants = author.several(1, 3, |author| author.several(0, 2, |author| author.ty(1)));
        if author.chance(40) {
            let itself = Ty::Enum(1);
            variants.push(author.pick(&[vec![itself.clone(); 2], vec![Ty::Int, itself.clone()], vec![itself.list()]]));
        }
        author.declare_enum(variants);
        author
    }

    fn declare_enum(&mut self, variants: Vec<Vec<Ty>>) {
        let id = self.enums.len();
        let variant = |(at, payload): (usize, &Vec<Ty>)| format!("E{id}V{at}{}", bracketed(payload));
        self.declarations.push(format!("enum E{id} {{ {} }}", variants.iter().enumerate().map(variant).join(", ")));
        self.enums.push(variants);
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.dice.random_range(low..=high)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.dice.random_range(0..count)
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.dice).unwrap().clone()
    }

    pub fn several<T>(&mut self, least: usize, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.dice.random_range(least..=most)).map(|_| make(self)).collect()
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn declare(&mut self, ty: &Ty, assignable: bool) -> String {
        let name = self.name("x");
        self.scope.push(Variable { name: name.clone(), ty: ty.clone(), assignable });
        name
    }

    /// Makes something a level deeper, in a scope of its own.
    pub fn nested<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let (depth, variables) = (self.depth, self.scope.len());
        self.depth = depth.saturating_sub(1);
        let made = make(self);
        self.depth = depth;
        self.scope.truncate(variables);
        made
    }

    pub fn ty(&mut self, depth: usize) -> Ty {
        match self.below(if depth == 0 { 10 } else { 24 }) {
            0 => Ty::Bool,
            1 => Ty::Int,
            2 => self.pick(&[Ty::Float, Ty::SmallFloat]),
            3 => Ty::Str,
            4 | 5 => Ty::Enum(self.below(self.enums.len())),
            6..10 => self.range(),
            10 | 11 => Ty::Tuple(self.several(2, 3, |author| author.ty(depth - 1))),
            12 => Ty::Record(self.several(1, 3, |author| author.ty(depth - 1))),
            13..17 => Ty::Set(self.ty(depth - 1).into()),
            17 => {
                let len = self.pick(&[1, 3, 5, 16, 17]);
                self.permutation(len)
            }
            _ => Ty::List(self.ty(depth - 1).into(), self.length(depth)),
        }
    }

    pub fn permutation(&mut self, len: usize) -> Ty {
        let low = self.pick(&[0, 0, 1, -2]);
        Ty::List(Ty::Range(low, low + len as i64 - 1).into(), Length::Permutation(len))
    }

    pub fn range(&mut self) -> Ty {
        let low = self.pick(&[0, 0, 0, 1, -1, -3, 5, -70]);
        Ty::Range(low, low + self.pick(&[0, 1, 2, 3, 3, 4, 7, 8, 15, 63, 64, 130, 300, 70_000, 1 << 40]))
    }

    fn length(&mut self, depth: usize) -> Length {
        let len = self.pick(if depth == 1 { &[0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 33, 65] } else { &[1, 2, 3, 4] });
        match self.below(9) {
            0 | 1 => Length::Any,
            2 | 3 => Length::AtMost(len),
            4 => Length::From(self.pick(&[1, 1, -2]), len),
            5 => Length::ByEnum(0, self.enums[0].len()),
            _ => Length::From(0, len),
        }
    }

    /// Mostly the type of something in scope, so that terms work on what the compiler cannot know.
    pub fn some_ty(&mut self, wanted: impl Fn(&Ty) -> bool) -> Ty {
        let near = self.scope.iter().flat_map(|variable| variable.ty.parts()).filter(&wanted).collect_vec();
        if !near.is_empty() && self.chance(85) {
            return self.pick(&near);
        }
        std::iter::repeat_with(|| self.ty(1)).find(wanted).unwrap()
    }

    pub fn value(&mut self, ty: &Ty) -> Value {
        match ty {
            Ty::Bool => Value::Bool(self.chance(50)),
            Ty::Int if self.chance(4) => Value::Int(self.pick(&[i64::MAX, -i64::MAX, 1 << 32, 64, 255, -129])),
            Ty::Int => Value::Int(self.between(-3, 9)),
            Ty::Range(low, high) if self.chance(25) => Value::Int(self.pick(&[*low, *high])),
            Ty::Range(low, high) => Value::Int(self.between(*low, *high)),
            Ty::Float if self.chance(3) => Value::Float(self.pick(&[f64::INFINITY, 1e300, 0.1])),
            Ty::Float | Ty::SmallFloat => Value::Float(self.between(-8, 16) as f64 / 4.0),
            Ty::Str => Value::str(self.pick(&["", "a", "b", "ab", "a b a", "đ", "12", "ba, ế"])),
            Ty::Enum(id) => self.nested(|author| {
                let (name, payload) = author.variant(*id);
                Value::Variant(name.into(), payload.iter().map(|ty| author.value(ty)).collect())
            }),
            Ty::Tuple(fields) => Value::Tuple(fields.iter().map(|ty| self.value(ty)).collect()),
            Ty::Record(fields) => record(fields.iter().map(|ty| self.value(ty)).collect()),
            Ty::List(item, Length::Permutation(_)) => {
                let mut all = self.every_value(item).unwrap();
                all.shuffle(&mut self.dice);
                Value::List(all)
            }
            Ty::List(item, length) => {
                let (least, most) = if let Length::AtMost(most) = length { (0, *most) } else { (0, 4) };
                let (least, most) = length.exact().map_or((least, most), |len| (len, len));
                Value::List(self.several(least, most, |author| author.value(item)))
            }
            Ty::Set(item) => set(self.several(0, 5, |author| author.value(item))),
        }
    }

    pub fn variant(&mut self, id: usize) -> (String, Vec<Ty>) {
        let is_last_chance = self.depth == 0 && id > 0;
        let position = if is_last_chance { 0 } else { self.below(self.enums[id].len()) };
        (format!("E{id}V{position}"), self.enums[id][position].clone())
    }

    /// In ascending order, if they are few.
    pub fn every_value(&self, ty: &Ty) -> Option<Vec<Value>> {
        let product = |types: &[Ty]| {
            let columns: Vec<_> = types.iter().map(|ty| self.every_value(ty)).collect::<Option<_>>()?;
            Some(columns.into_iter().multi_cartesian_product().take(200).collect_vec())
        };
        let all = match ty {
            Ty::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Ty::Range(low, high) => (*low..=*high).take(200).map(Value::Int).collect(),
            Ty::Tuple(fields) => product(fields)?.into_iter().map(Value::Tuple).collect(),
            Ty::Record(fields) => product(fields)?.into_iter().map(record).collect(),
            Ty::Set(item) => self.every_value(item)?.into_iter().powerset().take(200).map(set).collect(),
            Ty::Enum(id) if !self.enums[*id].iter().flatten().any(|part| part.parts().contains(ty)) => {
                let payloads: Vec<_> = self.enums[*id].iter().map(|types| product(types)).collect::<Option<_>>()?;
                let named = |at, payload| Value::Variant(format!("E{id}V{at}").into(), payload);
                payloads
                    .into_iter()
                    .zip(0..)
                    .flat_map(|(all, at)| all.into_iter().map(move |one| named(at, one)))
                    .collect()
            }
            _ => return None,
        };
        (all.len() <= 70).then(|| super::values::sorted(all))
    }

    /// A constant, or a param whose default is not the value that is meant.
    pub fn constant(&mut self, ty: &Ty, value: Value) -> Term {
        let name = self.name("c");
        // JSON has no infinite number.
        if self.chance(25) && !value.to_string().contains("inf") {
            let default = self.value(ty);
            self.declarations.push(format!("param {name}: {ty} = {default}"));
            self.params.push((name.clone(), [value.clone(), default]));
        } else {
            self.declarations.push(format!("const {name}: {ty} = {value}"));
        }
        Term::new(name, move |_| Ok(value.clone()))
    }

    pub fn type_name(&mut self, ty: &Ty) -> String {
        let name = self.name("T");
        self.declarations.push(format!("type {name} = {ty}"));
        name
    }
}

/// A variant's payload, or a move's arguments.
pub fn bracketed(parts: &[impl std::fmt::Display]) -> String {
    if parts.is_empty() { String::new() } else { format!("({})", parts.iter().format(", ")) }
}
