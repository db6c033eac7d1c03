//! Reads a packed state, and writes a successor as the few words in which it differs.

use std::collections::BTreeMap;

use itertools::izip;

use super::Form;
use crate::ir::{Type, TypedSpace};
use crate::kernel::BinaryOp::{And, Or, ShiftLeft};
use crate::kernel::{Address, Interval, Reg};
use crate::layout::{Shape, Storage, field_offsets};
use crate::lower::failure::ErrorKind;
use crate::lower::values::{Access, Val, ones};
use crate::lower::{Flow, Lowerer};

/// A state of no more words than this is handled in registers.
const FEW_WORDS: usize = 4;

/// The state whose moves are being made.
pub struct Parent {
    pub val: Val,
    pub address: Reg,
    storage: Storage,
    /// The parts of the state that are not tuples, in order.
    variables: Vec<StateVariable>,
    /// The words that hold fields small enough for a register, and which of their bits those take.
    words: BTreeMap<usize, (Reg, u64)>,
}

struct StateVariable {
    path: Vec<usize>,
    offset: usize,
    /// The shape that it has as a value. `shape` is the one that it is stored in, with handles for pointers.
    declared: Shape,
    shape: Shape,
}

/// How a successor's packed form differs from its parent's.
pub struct Difference {
    words: BTreeMap<usize, Reg>,
    /// The variables that take several words, each with the position of its first.
    blocks: Vec<(usize, Val, Shape)>,
}

impl Parent {
    /// The first words may be given in registers as well.
    pub fn read(code: &mut Lowerer, address: Reg, given: &[Reg]) -> Flow<Self> {
        let shape = code.types.state_shape();
        let mut variables = Vec::new();
        add_variables(shape, Vec::new(), 0, &mut variables);
        let load = |code: &mut Lowerer, position| code.load(Address::word(address, position), Access::Frozen);
        let mut words = BTreeMap::new();
        for variable in std::mem::take(&mut variables) {
            let (Shape::Guessed(guess), Form::Narrow) = (&variable.declared, code.form) else {
                variables.push(variable);
                continue;
            };
            add_variables(&guess.narrow, variable.path, variable.offset, &mut variables);
            let position = variable.offset / 64 + guess.words() - 1;
            let last = given.get(position).copied().unwrap_or_else(|| load(code, position));
            code.insist_on_packed(last)?;
            if guess.words() > guess.narrow.storage().words() {
                words.insert(position, (code.code.int(0), 0));
            }
        }
        for variable in variables.iter().filter(|variable| variable.bits().is_some_and(|bits| bits > 0)) {
            let position = variable.offset / 64;
            let word = given.get(position).copied().unwrap_or_else(|| load(code, position));
            words.entry(position).or_insert((word, 0)).1 |= variable.mask();
        }
        for &(word, used) in words.values() {
            code.code.narrow(word, Interval::of_bits(64 - used.leading_zeros()));
        }
        // Loaded here, a word is at hand in every branch.
        if let width @ ..=FEW_WORDS = shape.storage().words() {
            (0..width).for_each(|position| _ = load(code, position));
        }
        let mut vals = Vec::new();
        for variable in &variables {
            let stored = match (variable.bits(), words.get(&(variable.offset / 64))) {
                (None, _) => {
                    Val::of_word(code.words_on(address, variable.offset / 64), &variable.shape, Access::Frozen)
                }
                (_, Some(&(word, _))) => code.unpack_field(word, variable.offset, &variable.shape)?,
                (_, None) => Val::of_word(code.code.int(0), &variable.shape, Access::Frozen),
            };
            vals.push(code.with_pointers(&stored, &variable.declared)?);
        }
        Ok(Self {
            val: Val::from_leaves(
                &if code.form == Form::Narrow { shape.as_guessed() } else { shape.clone() },
                &mut vals.into_iter(),
            ),
            address,
            storage: shape.storage(),
            variables,
            words,
        })
    }

    pub fn width(&self) -> usize {
        self.storage.words()
    }

    /// Returns the whole numbers among its fields, each with the way to it.
    pub fn numbers(&self) -> impl Iterator<Item = (&[usize], Reg)> {
        let numbers = self.variables.iter().filter(|variable| matches!(variable.declared, Shape::Int(_)));
        numbers.map(|variable| (&variable.path[..], self.val.at_path(&variable.path).reg()))
    }

    /// Returns all the words of a successor, if they are few and none lies in memory.
    pub fn words_after(&self, difference: &Difference) -> Option<Vec<Reg>> {
        let word =
            |position| difference.words.get(&position).copied().or(self.words.get(&position).map(|&(word, _)| word));
        (self.width() <= FEW_WORDS).then(|| (0..self.width()).map(word).collect())?
    }
}

impl StateVariable {
    fn bits(&self) -> Option<u32> {
        if let Storage::Bits(bits) = self.shape.storage() { Some(bits) } else { None }
    }

    fn mask(&self) -> u64 {
        ones(self.bits().expect("only a variable that fits a word has a mask")) << (self.offset % 64)
    }
}

fn add_variables(shape: &Shape, path: Vec<usize>, offset: usize, variables: &mut Vec<StateVariable>) {
    let Shape::Tuple(fields) = shape else {
        return variables.push(StateVariable { path, offset, declared: shape.clone(), shape: shape.with_handles() });
    };
    for (position, (field, own)) in fields.iter().zip(field_offsets(fields)).enumerate() {
        add_variables(field, [&path[..], &[position]].concat(), offset + own, variables);
    }
}

impl Lowerer<'_> {
    pub(super) fn start(&mut self, space: &TypedSpace) -> Flow<Reg> {
        let start = space.start.as_ref().expect("only a problem that has a start is asked for it");
        let val = self.expr_as(start, &space.state)?;
        let shape = self.types.shape(&space.state);
        let val = self.conform(&val, &shape)?;
        for constraint in &space.constraints {
            let allowed = self.in_state(&val, constraint)?.reg();
            self.at(constraint.span, |this| {
                let shown = [(val.clone(), space.state.clone())];
                this.require_else(allowed, |this| {
                    this.fail(ErrorKind("bad-start", None), "the start, {}, breaks this constraint", &shown)
                })
            })?;
        }
        let shape = self.types.state_shape();
        let val = self.with_handles(&val, shape)?;
        let address = self.input();
        self.write(&val, &shape.with_handles(), address).map(|()| address)
    }

    /// Checks the parts of a successor that differ from the parent's, and gives it in its declared form.
    pub(super) fn admit_successor(
        &mut self,
        before: &Val,
        after: &Val,
        ty: &Type,
        shape: &Shape,
        needs_check: fn(&Type) -> bool,
    ) -> Flow<Val> {
        match after {
            _ if before == after => Ok(after.clone()),
            Val::Tuple(fields) => {
                let fields = izip!(before.fields(), fields.iter(), ty.fields(), shape.fields());
                fields
                    .map(|(before, after, ty, shape)| self.admit_successor(before, after, ty, shape, needs_check))
                    .collect::<Flow<_>>()
                    .map(Val::Tuple)
            }
            _ if needs_check(ty) || *shape != self.types.shape(ty) => {
                Ok(self.check_and_conform(after.clone(), ty, shape)?.disowned(Access::Frozen))
            }
            _ => Ok(self.conform(after, shape)?.disowned(Access::Frozen)),
        }
    }

    pub(super) fn difference(&mut self, parent: &Parent, child: &Val) -> Flow<Difference> {
        let mut changed = BTreeMap::<usize, (Reg, u64)>::new();
        let mut blocks = Vec::new();
        for variable in parent
            .variables
            .iter()
            .filter(|variable| parent.val.at_path(&variable.path) != child.at_path(&variable.path))
        {
            let val = self.with_handles(child.at_path(&variable.path), &variable.declared)?;
            match variable.bits() {
                None if let Some(words) = self.edited_words(&val, &variable.shape, parent.width()) => {
                    changed.extend((variable.offset / 64..).zip(words.into_iter().map(|word| (word, u64::MAX))));
                }
                None => blocks.push((variable.offset / 64, val, variable.shape.clone())),
                Some(0) => {}
                Some(_) => {
                    let bits = self.pack(&val, &variable.shape)?;
                    let placed = self.code.with(ShiftLeft, bits, variable.offset as i64 % 64);
                    let (word, mask) = changed.entry(variable.offset / 64).or_insert((placed, 0));
                    (*word, *mask) = (self.code.binary(Or, *word, placed), *mask | variable.mask());
                }
            }
        }
        let whole = |(position, (bits, mask)): (usize, (Reg, u64))| {
            let (before, used) = parent.words.get(&position).copied().unwrap_or((bits, 0));
            let kept = self.code.with(And, before, (used & !mask) as i64);
            let word = self.code.binary(Or, kept, bits);
            (position, self.code.reshuffled(word))
        };
        Ok(Difference { words: changed.into_iter().map(whole).collect(), blocks })
    }

    /// In a small state, each word is made whole: a load soon after narrow stores to it would have to wait for them.
    fn edited_words(&mut self, val: &Val, shape: &Shape, width: usize) -> Option<Vec<Reg>> {
        match val {
            Val::Edited(edited) if width <= FEW_WORDS && edited.base.shape.packs_like(shape) => {
                self.words_after_edits(edited)
            }
            _ => None,
        }
    }

    /// Writes a successor at an address, which may be its parent's own.
    pub(super) fn write_successor(&mut self, parent: &Parent, mut difference: Difference, address: Reg) -> Flow {
        if let Some(words) = parent.words_after(&difference) {
            difference.words = words.into_iter().enumerate().collect();
        } else if parent.words.is_empty() && parent.storage.bits() == 0 {
            difference.words.insert(0, self.code.int(0));
        }
        if address == parent.address {
            self.detach(parent, &mut difference)?;
        }
        let blocks = difference.blocks.iter().map(|(first, _, shape)| (*first, shape.storage().words()));
        let mut written: Vec<_> = difference.words.keys().map(|&position| (position, 1)).chain(blocks).collect();
        written.sort_unstable();
        let mut next = 0;
        for (first, words) in written.into_iter().chain([(parent.width(), 0)]) {
            let [to, from] = [address, parent.address].map(|state| self.words_on(state, next));
            self.move_words(to, from, first - next, Access::Frozen);
            next = first + words;
        }
        for (position, word) in difference.words {
            self.code.store(Address::word(address, position), word);
        }
        difference.blocks.iter().try_for_each(|(first, val, shape)| {
            let place = self.words_on(address, *first);
            self.write(val, shape, place)
        })
    }

    /// Copies whatever might be read from one field of the parent after another has been overwritten.
    fn detach(&mut self, parent: &Parent, difference: &mut Difference) -> Flow {
        for (first, val, shape) in &mut difference.blocks {
            let own = self.words_on(parent.address, *first);
            if !matches!(&*val, Val::Edited(edited) if edited.base.word == own) {
                let copy = self.temporary(shape.storage().words());
                self.write(val, shape, copy)?;
                *val = Val::of_word(copy, shape, Access::Frozen);
            }
        }
        Ok(())
    }
}
