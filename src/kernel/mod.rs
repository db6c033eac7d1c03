//! The kernel is a small language of arithmetic, loads, stores, branches and calls. It is in static single assignment
//! form (Cytron and others, "Efficiently computing static single assignment form and the control dependence graph",
//! 1991), with block parameters in place of phi functions.
//!
//! Every register is one word. Whatever the `.space` language means is said in these terms, so an executor needs to
//! know nothing else.

mod interval;
mod ops;
mod print;

use std::ops::{Index, IndexMut};

pub use interval::Interval;
pub use ops::{BinaryOp, UnaryOp};
use smallvec::SmallVec;

pub type Word = u64;

/// Functions and routines all take this many words and give one.
pub const ARITY: usize = 6;

/// A routine, or a function as native code.
pub type Code = unsafe extern "C" fn(Word, Word, Word, Word, Word, Word) -> Word;

#[derive(Debug, Default)]
pub struct Function {
    /// A register is the position of the instruction that defines it.
    pub insts: Vec<Inst>,
    /// The first block is the entry, and its parameters are the function's.
    pub blocks: Vec<Block>,
    /// The words of memory that [`Inst::Frame`] points into.
    pub frame_words: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub parameters: Vec<Reg>,
    pub body: Vec<Reg>,
    pub exit: Exit,
    /// It seldom runs: on the way to an error, for instance.
    pub cold: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Inst {
    /// These three stand in no block's body.
    Constant(i64),
    Frame {
        word: usize,
    },
    Parameter,
    Unary(UnaryOp, Reg),
    Binary(BinaryOp, Reg, Reg),
    Select(Reg, Reg, Reg),
    Load(Address),
    Store(Address, Reg),
    Call(&'static Routine, Box<[Reg]>),
    /// A call of the function itself, which must bound the depth.
    Recurse(Box<[Reg]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Reg,
    pub offset: i32,
    pub width: Width,
}

/// A narrow load fills the rest of its register with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    One = 1,
    Two = 2,
    Four = 4,
    Eight = 8,
}

#[derive(Clone, Debug, Default)]
pub enum Exit {
    /// The block is still being built.
    #[default]
    Open,
    Jump(BlockId, Vec<Reg>),
    /// Goes to the first block unless the register is zero. Only a jump passes arguments.
    Branch(Reg, [BlockId; 2]),
    /// Goes to the block at the register's position, which must lie within the list.
    Switch(Reg, Vec<BlockId>),
    Return(Reg),
}

/// A function of the runtime library.
#[derive(Debug)]
pub struct Routine {
    pub name: &'static str,
    pub code: Code,
}

impl Function {
    pub const ENTRY: BlockId = BlockId(0);

    /// Returns the instructions that stand in blocks, as a measure of the time to compile them.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.body.len() + 1).sum()
    }
}

impl Inst {
    pub fn operands(&self) -> SmallVec<[Reg; ARITY]> {
        match *self {
            Self::Constant(_) | Self::Frame { .. } | Self::Parameter => SmallVec::new(),
            Self::Unary(_, a) | Self::Load(Address { base: a, .. }) => SmallVec::from_slice(&[a]),
            Self::Binary(_, a, b) | Self::Store(Address { base: a, .. }, b) => SmallVec::from_slice(&[a, b]),
            Self::Select(a, b, c) => SmallVec::from_slice(&[a, b, c]),
            Self::Call(_, ref args) | Self::Recurse(ref args) => SmallVec::from_slice(args),
        }
    }
}

impl Exit {
    pub fn operands(&self) -> &[Reg] {
        match self {
            Self::Open => &[],
            Self::Jump(_, args) => args,
            Self::Branch(reg, _) | Self::Switch(reg, _) | Self::Return(reg) => std::slice::from_ref(reg),
        }
    }
    pub fn targets(&self) -> &[BlockId] {
        match self {
            Self::Open | Self::Return(_) => &[],
            Self::Jump(target, _) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
            Self::Switch(_, targets) => targets,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match self {
            Self::Open | Self::Return(_) => &mut [],
            Self::Jump(target, _) => std::slice::from_mut(target),
            Self::Branch(_, targets) => targets,
            Self::Switch(_, targets) => targets,
        }
    }
}

impl Address {
    /// Returns the word at a position from `base`.
    pub fn word(base: Reg, position: usize) -> Self {
        Self { base, offset: position as i32 * 8, width: Width::Eight }
    }
}

impl Width {
    /// Returns the narrowest that holds this many bits.
    pub fn holding(bits: u32) -> Self {
        [Self::One, Self::Two, Self::Four].into_iter().find(|width| bits <= width.bits()).unwrap_or(Self::Eight)
    }

    pub fn bits(self) -> u32 {
        self as u32 * 8
    }
}

impl Reg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Index<Reg> for Function {
    type Output = Inst;

    fn index(&self, reg: Reg) -> &Inst {
        &self.insts[reg.index()]
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block.index()]
    }
}

impl IndexMut<BlockId> for Function {
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block.index()]
    }
}

impl PartialEq for Routine {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Routine {}

impl std::hash::Hash for Routine {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}
