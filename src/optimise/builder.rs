//! Builds a kernel function, and computes nothing twice on any way through it. This is dominator-based value numbering
//! (Briggs, Cooper and Simpson, "Value numbering", 1997).

use foldhash::{HashMap, HashSet};

use super::dominators::Dominators;
use super::verify::verify;
use super::{Mode, flow, liveness};
use crate::kernel::{ARITY, Address, BinaryOp, Block, BlockId, Exit, Function, Inst, Interval, Reg, Routine, UnaryOp};

pub struct Builder {
    pub(super) function: Function,
    pub(super) mode: Mode,
    pub(super) current: BlockId,
    pub(super) dominators: Dominators,
    /// For each register, its range wherever it is defined.
    pub(super) ranges: Vec<Interval>,
    /// For each register, narrower ranges, each true in the blocks that one block dominates.
    pub(super) facts: Vec<Vec<(BlockId, Interval)>>,
    constants: HashMap<i64, Reg>,
    /// Where each pure instruction was last computed.
    computed: HashMap<Inst, (BlockId, Reg)>,
    /// The stores that do no harm if they are made where the code would not have made them.
    speculative: HashSet<Reg>,
    pub(super) discarded: Vec<bool>,
    size: usize,
    calls: usize,
    branches: usize,
}

/// Whether memory can change while the register that points to it is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Fixed,
    Changing,
}

/// A point to roll back to, when code comes out too large or on wrong assumptions.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    block: BlockId,
    first_new: BlockId,
    size: usize,
}

impl Builder {
    pub fn new(mode: Mode) -> Self {
        let mut builder = Self {
            function: Function { blocks: vec![Block::default()], ..Function::default() },
            mode,
            current: Function::ENTRY,
            dominators: Dominators::new(),
            ranges: Vec::new(),
            facts: Vec::new(),
            constants: HashMap::default(),
            computed: HashMap::default(),
            speculative: HashSet::default(),
            discarded: vec![false],
            size: 0,
            calls: 0,
            branches: 0,
        };
        for _ in 0..ARITY {
            builder.parameter(Function::ENTRY, Interval::ALL);
        }
        builder
    }

    pub fn finish(mut self) -> Function {
        flow::simplify(&mut self.function);
        liveness::drop_dead(&mut self.function);
        if self.mode == Mode::Optimised {
            flow::branches_to_selects(&mut self.function, &self.speculative);
            flow::merge_branches(&mut self.function);
            liveness::drop_dead(&mut self.function);
        }
        flow::skip_empty_blocks(&mut self.function);
        if cfg!(debug_assertions)
            && let Err(fault) = verify(&self.function)
        {
            panic!("{fault}, in\n{}", self.function);
        }
        self.function
    }

    pub fn argument(&self, position: usize) -> Reg {
        self.function[Function::ENTRY].parameters[position]
    }

    /// Returns how many instructions have been built and not discarded.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Returns how many calls have been built.
    pub fn calls(&self) -> usize {
        self.calls
    }

    /// Returns how many branches have been built, discarded ones too.
    pub fn branches(&self) -> usize {
        self.branches
    }

    pub fn int(&mut self, value: i64) -> Reg {
        if let Some(&reg) = self.constants.get(&value) {
            return reg;
        }
        let reg = self.define(Inst::Constant(value), Interval::only(value));
        self.constants.insert(value, reg);
        reg
    }

    pub fn float(&mut self, value: f64) -> Reg {
        self.int(value.to_bits() as i64)
    }

    /// Returns the address of fresh words that last as long as the call, unless the frame is full.
    pub fn frame(&mut self, words: usize) -> Option<Reg> {
        const MOST_WORDS: usize = 1024;
        let word = self.function.frame_words;
        (word + words <= MOST_WORDS).then(|| {
            self.function.frame_words += words.max(1);
            self.define(Inst::Frame { word }, Interval::ALL)
        })
    }

    pub fn load(&mut self, at: Address, memory: Memory) -> Reg {
        let inst = Inst::Load(self.fold_address(at));
        let range = Interval::of_bits(at.width.bits());
        match memory {
            Memory::Fixed => self.pure(inst, range),
            Memory::Changing => self.append(inst, range),
        }
    }

    pub fn store(&mut self, at: Address, value: Reg) {
        let inst = Inst::Store(self.fold_address(at), self.resolve(value));
        self.append(inst, Interval::ALL);
    }

    /// Stores beyond the end of a list, in room that is there whichever branches were taken.
    pub fn store_speculatively(&mut self, at: Address, value: Reg) {
        self.store(at, value);
        self.speculative.extend(self.function[self.current].body.last());
    }

    pub fn call(&mut self, routine: &'static Routine, args: &[Reg]) -> Reg {
        self.calls += 1;
        self.append(Inst::Call(routine, args.into()), Interval::ALL)
    }

    pub fn recurse(&mut self, args: [Reg; ARITY]) -> Reg {
        let args = args.map(|arg| self.resolve(arg));
        self.append(Inst::Recurse(args.into()), Interval::ALL)
    }

    pub fn current(&self) -> BlockId {
        self.current
    }

    /// Goes on building a block that is still open.
    pub fn resume(&mut self, block: BlockId) {
        self.current = block;
    }

    /// Returns a block that only these blocks, and blocks under it, will lead to.
    pub fn block_after(&mut self, sources: impl IntoIterator<Item = BlockId>) -> BlockId {
        let parent = sources.into_iter().reduce(|a, b| self.dominators.common(a, b));
        self.dominators.push(parent.expect("some block leads to the new one"));
        self.function.blocks.push(Block::default());
        self.discarded.push(false);
        BlockId(self.function.blocks.len() as u32 - 1)
    }

    pub fn parameter(&mut self, block: BlockId, range: Interval) -> Reg {
        let range = if self.mode == Mode::Optimised && !range.is_empty() { range } else { Interval::ALL };
        let reg = self.define(Inst::Parameter, range);
        self.function[block].parameters.push(reg);
        reg
    }

    pub fn jump(&mut self, target: BlockId, args: Vec<Reg>) {
        let args = args.into_iter().map(|arg| self.resolve(arg)).collect();
        self.close(Exit::Jump(target, args));
    }

    /// Ends the block with a branch; gives the open blocks for true and for false.
    pub fn branch(&mut self, truth: Reg) -> [BlockId; 2] {
        if let Inst::Unary(UnaryOp::Not, opposite) = self.function[truth] {
            let [yes, no] = self.branch(opposite);
            return [no, yes];
        }
        let source = self.current;
        self.branches += 1;
        let targets = [true, false].map(|outcome| {
            self.current = self.block_after([source]);
            self.assume(truth, outcome);
            self.current
        });
        self.current = source;
        self.close(Exit::Branch(truth, targets));
        targets
    }

    /// Ends the block with a jump to an open block for each value in the range, which the register must lie in.
    pub fn switch(&mut self, reg: Reg, range: Interval) -> Vec<BlockId> {
        let source = self.current;
        let position = self.with(BinaryOp::Subtract, reg, range.low);
        let targets: Vec<_> = (range.low..=range.high)
            .map(|value| {
                self.current = self.block_after([source]);
                self.narrow(reg, Interval::only(value));
                self.current
            })
            .collect();
        self.current = source;
        self.close(Exit::Switch(position, targets.clone()));
        targets
    }

    pub fn emit_return(&mut self, result: Reg) {
        self.close(Exit::Return(result));
    }

    pub fn mark_cold(&mut self) {
        self.function[self.current].cold = true;
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        let block = self.current;
        let size = self.size;
        let first_new = self.block_after([block]);
        self.function[block].exit = Exit::Jump(first_new, Vec::new());
        self.current = first_new;
        Checkpoint { block, first_new, size }
    }

    /// Discards everything built since the checkpoint.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.discarded[checkpoint.first_new.index()..].fill(true);
        self.function[checkpoint.block].exit = Exit::Open;
        (self.current, self.size) = (checkpoint.block, checkpoint.size);
    }

    pub fn is_discarded(&self, block: BlockId) -> bool {
        self.discarded[block.index()]
    }

    pub(super) fn pure(&mut self, inst: Inst, range: Interval) -> Reg {
        if self.mode == Mode::Unoptimised {
            return self.append(inst, Interval::ALL);
        }
        if let Some(value) = range.single() {
            return self.int(value);
        }
        if let Some(&(block, reg)) = self.computed.get(&inst)
            && self.dominators.dominates(block, self.current)
        {
            self.narrow(reg, range);
            return self.resolve(reg);
        }
        let reg = self.append(inst.clone(), range);
        self.computed.insert(inst, (self.current, reg));
        reg
    }

    fn append(&mut self, inst: Inst, range: Interval) -> Reg {
        let reg = self.define(inst, range);
        self.function[self.current].body.push(reg);
        self.size += 1;
        reg
    }

    fn define(&mut self, inst: Inst, range: Interval) -> Reg {
        self.function.insts.push(inst);
        self.ranges.push(range);
        self.facts.push(Vec::new());
        Reg(self.ranges.len() as u32 - 1)
    }

    fn close(&mut self, exit: Exit) {
        self.function[self.current].exit = exit;
        self.size += 1;
    }
}
