//! Random tasks. Most effects replace one atom with another, so that there are mutex groups to find, and near misses.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::model::*;

pub struct Generator {
    pub random: Xoshiro256PlusPlus,
    scope: Vec<String>,
    /// The derived predicates that conditions may read, and of those how many they may negate.
    readable: usize,
    negatable: usize,
    /// Whether most actions only pass the arguments of `g` and `h` around, as the moves of a permutation puzzle do.
    is_puzzle: bool,
    /// The chance of each effect that may break an invariant.
    disorder: f64,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            disorder: *[0.0, 0.15, 0.4].choose(&mut random).unwrap(),
            is_puzzle: random.random_bool(0.2),
            random,
            scope: Vec::new(),
            readable: 0,
            negatable: 0,
        }
    }

    pub fn task(&mut self) -> Task {
        let layers = self.random.random_range(0..=DERIVED.len());
        let rules = (0..layers)
            .flat_map(|layer| (0..self.random.random_range(1..3)).map(|_| self.rule(layer)).collect_vec())
            .collect();
        self.negatable = layers;
        let actions = (0..self.random.random_range(3..7)).map(|number| self.action(number)).collect();
        let mut init = (0..self.random.random_range(2..6)).map(|_| self.atom(&FLUENTS)).collect_vec();
        if self.is_puzzle {
            init = FLUENTS[2..].iter().map(|&predicate| self.atom(&[predicate])).collect();
        }
        init.extend((0..7).map(|_| self.atom(&STATICS)));
        Task { rules, actions, init, goal: self.condition(3, true) }
    }

    fn rule(&mut self, layer: usize) -> Rule {
        self.readable = layer + 1;
        self.negatable = layer;
        let (predicate, arity) = DERIVED[layer];
        self.with_variables(arity, |it, parameters| Rule { predicate, parameters, body: it.condition(3, true) })
    }

    fn action(&mut self, number: usize) -> Action {
        if self.is_puzzle && !self.is_disorderly() {
            let effect = Effect::And(vec![self.copy("g"), self.copy("h")]);
            let precondition = Condition::Or(vec![self.condition(1, true), self.condition(1, true)]);
            return Action { name: format!("act{number}"), parameters: Vec::new(), precondition, effect, cost: 1 };
        }
        let arity = self.random.random_range(0..4);
        self.with_variables(arity, |it, parameters| {
            let (consumed, transfer) = it.transfer();
            let mut conditions = vec![consumed];
            conditions.extend(it.random.random_bool(0.5).then(|| it.condition(2, true)));
            let mut effects = vec![transfer];
            effects.extend((0..it.random.random_range(0..3)).map(|_| it.effect(2)));
            let cost = it.random.random_range(0..4);
            Action {
                name: format!("act{number}"),
                parameters,
                precondition: Condition::And(conditions),
                effect: Effect::And(effects),
                cost,
            }
        })
    }

    /// An effect that replaces an atom, and the condition under which that is balanced.
    fn transfer(&mut self) -> (Condition, Effect) {
        let old = self.atom(&FLUENTS);
        let mut new = self.atom(&FLUENTS);
        if self.random.random_bool(0.5) {
            new = old.clone();
            new.1.last_mut().into_iter().for_each(|last| *last = self.term());
        }
        let required = if self.is_disorderly() { self.condition(1, true) } else { Condition::Atom(old.clone()) };
        (required, Effect::And(vec![Effect::Add(new), Effect::Delete(old)]))
    }

    fn effect(&mut self, depth: usize) -> Effect {
        match self.random.random_range(0..if depth == 0 { 2 } else { 7 }) {
            _ if self.is_disorderly() => Effect::Add(self.atom(&FLUENTS)),
            0 => Effect::Delete(self.atom(&FLUENTS)),
            1 | 2 => {
                let (condition, effect) = self.transfer();
                Effect::When(condition, Box::new(effect))
            }
            3 => Effect::When(self.condition(2, true), Box::new(self.effect(depth - 1))),
            4 => self.overwrite(),
            5 => Effect::And(vec![self.effect(depth - 1), self.effect(depth - 1)]),
            _ => self.with_variables(1, |it, variables| Effect::Forall(variables, Box::new(it.effect(depth - 1)))),
        }
    }

    /// Gives the target a function of the argument that `g` or `h` had.
    fn copy(&mut self, target: &str) -> Effect {
        let source = *["g", "h"].choose(&mut self.random).unwrap();
        let atom = |predicate: &str, object: &str| Atom(predicate.into(), vec![object.into()]);
        let mut images = OBJECTS;
        images.shuffle(&mut self.random);
        let effects = OBJECTS.iter().zip(images).flat_map(|(object, image)| {
            let add = Effect::When(Condition::Atom(atom(source, object)), Box::new(Effect::Add(atom(target, image))));
            [add, Effect::Delete(atom(target, object))]
        });
        Effect::And(effects.filter(|_| !self.random.random_bool(self.disorder / 10.0)).collect())
    }

    /// Deletes an atom whatever its last argument is, and adds it for one.
    fn overwrite(&mut self) -> Effect {
        let new = self.atom(&FLUENTS[2..]);
        self.with_variables(1, |_, variables| {
            let mut old = new.clone();
            *old.1.last_mut().unwrap() = variables[0].0.clone();
            Effect::And(vec![Effect::Forall(variables, Box::new(Effect::Delete(old))), Effect::Add(new)])
        })
    }

    /// `is_positive` says whether it lies under an even number of negations.
    pub fn condition(&mut self, depth: usize, is_positive: bool) -> Condition {
        let part = |it: &mut Self, is_negated: bool| Box::new(it.condition(depth - 1, is_positive != is_negated));
        let parts = |it: &mut Self| (0..it.random.random_range(1..4)).map(|_| *part(it, false)).collect();
        let count = self.random.random_range(1..3);
        match self.random.random_range(0..if depth == 0 { 1 } else { 8 }) {
            0 => self.literal(is_positive),
            1 => Condition::Not(part(self, true)),
            2 => Condition::And(parts(self)),
            3 | 4 => Condition::Or(parts(self)),
            5 => Condition::Imply(part(self, true), part(self, false)),
            6 => self.with_variables(count, |it, variables| Condition::Forall(variables, part(it, false))),
            _ => self.with_variables(count, |it, variables| Condition::Exists(variables, part(it, false))),
        }
    }

    fn literal(&mut self, is_positive: bool) -> Condition {
        let is_negated = self.random.random_bool(0.4);
        let derived = &DERIVED[..if is_positive != is_negated { self.readable } else { self.negatable }];
        let atom = Condition::Atom(
            self.atom(&[&FLUENTS[..], &FLUENTS[2..], &STATICS, &[("=", 2)], derived, derived].concat()),
        );
        if is_negated { Condition::Not(Box::new(atom)) } else { atom }
    }

    fn atom(&mut self, predicates: &[Predicate]) -> Atom {
        let &(name, arity) = predicates.choose(&mut self.random).unwrap();
        Atom(name.into(), (0..arity).map(|_| self.term()).collect())
    }

    fn term(&mut self) -> String {
        let variable = self.scope.choose(&mut self.random).filter(|_| self.random.random_bool(0.85));
        variable.cloned().unwrap_or_else(|| OBJECTS.choose(&mut self.random).unwrap().to_string())
    }

    /// The names are few, so that inner variables often hide outer ones.
    fn with_variables<T>(&mut self, count: usize, make: impl FnOnce(&mut Self, Vec<Parameter>) -> T) -> T {
        let outer = self.scope.len();
        self.scope.extend((0..count).map(|offset| format!("?x{}", (outer + offset) % 4)));
        let mut ty = || if self.random.random_bool(0.7) { TYPES[0] } else { *TYPES.choose(&mut self.random).unwrap() };
        let variables = self.scope[outer..].iter().map(|name| (name.clone(), ty())).collect();
        let made = make(self, variables);
        self.scope.truncate(outer);
        made
    }

    fn is_disorderly(&mut self) -> bool {
        self.random.random_bool(self.disorder)
    }
}
