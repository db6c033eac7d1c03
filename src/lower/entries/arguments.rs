//! What each entry takes after its state: as words for the code that calls it, and as registers for the code in it.

use crate::engine::Arguments;
use crate::kernel::{ARITY, Reg, Word};
use crate::lower::Lowerer;

/// The arguments after the context and the input, in order.
pub type More<W = Word> = [W; ARITY - 2];

pub const NONE: More = [0; _];

/// Returns all that is passed to a procedure. The input of an entry is the address of its state.
#[inline(always)]
pub fn all(input: Word, [a, b, c, d]: More) -> Arguments {
    [input, a, b, c, d]
}

/// Declares structs whose fields are passed in the order in which they are written.
macro_rules! arguments {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident,)* })*) => {$(
        $(#[$doc])*
        pub(crate) struct $name<W> {
            $($(#[$field_doc])* pub $field: W,)*
        }

        impl<W: Copy> $name<W> {
            #[inline(always)]
            pub fn padded_with(self, unused: W) -> More<W> {
                let given = [$(self.$field),*];
                std::array::from_fn(|position| given.get(position).copied().unwrap_or(unused))
            }
        }

        impl From<$name<Word>> for More {
            #[inline(always)]
            fn from(named: $name<Word>) -> Self {
                named.padded_with(0)
            }
        }

        impl From<More<Reg>> for $name<Reg> {
            fn from([$($field,)* ..]: More<Reg>) -> Self {
                Self { $($field),* }
            }
        }
    )*};
}

arguments! {
    Turn {
        max_to_move,
    }

    /// One of a state's moves, or of the conditions of the goals.
    Chosen {
        position,
    }

    BoundsQuery {
        /// Where to put the most that Max can still get, and then the most that Min can.
        out,
        /// It is never read. To range analysis it stands for the side, as yet unknown, that is to move at the end.
        last_to_move,
    }

    Listing {
        /// Where to append.
        first,
        /// The last place where a move made in a loop may begin.
        last,
        /// The state's own estimate or objective.
        measure,
    }

    RandomMove {
        /// The objective of the state itself.
        objective,
        /// The worst objective to accept.
        worst,
        /// Random bits.
        rng,
        /// Where to put the objective after the move.
        result,
    }

    DfsNode {
        /// The cost so far; or, where costs are whole, by how much that and the estimate exceed the bound.
        balance,
        estimate,
        /// These two repeat the state, so that a small one stays in registers.
        first_word,
        second_word,
    }
}

impl Lowerer<'_> {
    pub(super) fn arguments<A: From<More<Reg>>>(&self) -> A {
        A::from(std::array::from_fn(|position| self.code.argument(2 + position)))
    }

    /// Calls the depth-first search that is being built, for another state.
    pub(super) fn recurse(&mut self, state: Reg, node: DfsNode<Reg>) -> Reg {
        let [a, b, c, d] = node.padded_with(self.code.int(0));
        self.code.recurse([self.context_address(), state, a, b, c, d])
    }

    /// Returns the address of the [`Context`](crate::engine::runtime::Context), which every procedure takes first.
    pub(in crate::lower) fn context_address(&self) -> Reg {
        self.code.argument(0)
    }

    /// Returns what every procedure takes next: for an entry, the address of its state.
    pub(in crate::lower) fn input(&self) -> Reg {
        self.code.argument(1)
    }
}
