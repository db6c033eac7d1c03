//! Interprets kernel code as register-based bytecode. It is slower than native code, but starts at once.

use super::Arguments;
use super::runtime::{Context, peek, poke};
use crate::kernel::{ARITY, BinaryOp, BlockId, Code, Exit, Function, Inst, Reg, UnaryOp, Width, Word};
use crate::platform::HAS_THREADS;

#[derive(Default)]
pub struct Bytecode {
    steps: Vec<Step>,
    /// The first step of each block.
    starts: Vec<u32>,
    /// Operands of steps that take a list: the targets of switches, and the arguments of calls.
    lists: Vec<u32>,
    /// The constants follow the arguments in the first slots.
    constants: Vec<Word>,
    slots: usize,
    frame_words: usize,
}

/// A position among the words of a call.
type Slot = u32;

#[derive(Clone, Copy)]
enum Step {
    Copy {
        to: Slot,
        from: Slot,
    },
    Frame {
        to: Slot,
        word: u32,
    },
    Unary {
        op: UnaryOp,
        to: Slot,
        a: Slot,
    },
    Binary {
        op: BinaryOp,
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Select {
        to: Slot,
        truth: Slot,
        yes: Slot,
        no: Slot,
    },
    Load {
        width: Width,
        to: Slot,
        base: Slot,
        offset: i32,
    },
    Store {
        width: Width,
        from: Slot,
        base: Slot,
        offset: i32,
    },
    /// Calls a routine or, if there is none, this function.
    Call {
        code: Option<Code>,
        to: Slot,
        args: u32,
    },
    Jump(BlockId),
    Branch {
        truth: Slot,
        targets: [BlockId; 2],
    },
    Switch {
        position: Slot,
        targets: u32,
    },
    Return(Slot),
}

impl Bytecode {
    /// Returns `None` if the fuel, counted in steps, runs out.
    ///
    /// # Safety
    /// The conditions of [`Context::call`] must hold.
    pub unsafe fn run(&self, context: &mut Context, arguments: Arguments, fuel: &mut u64) -> Option<Word> {
        let mut memory = context.spare_frames.pop().unwrap_or_default();
        if memory.len() < self.slots + self.frame_words {
            memory.resize(self.slots + self.frame_words, 0);
        }
        let (slots, frame) = memory.split_at_mut(self.slots);
        slots[0] = context.address();
        slots[1..ARITY].copy_from_slice(&arguments);
        slots[ARITY..][..self.constants.len()].copy_from_slice(&self.constants);
        // SAFETY: the slots hold the caller's arguments, and the frame has the size that the function asks for.
        let result = unsafe { self.execute(slots, frame.as_mut_ptr() as Word, fuel) };
        context.spare_frames.push(memory);
        result
    }

    unsafe fn execute(&self, slots: &mut [Word], frame: Word, fuel: &mut u64) -> Option<Word> {
        let mut block = Function::ENTRY;
        loop {
            let [start, end] = [0, 1].map(|side| self.starts[block.index() + side] as usize);
            *fuel = fuel.saturating_sub((end - start) as u64);
            if !HAS_THREADS {
                // SAFETY: the first slot holds the address of the context, which nothing else is using.
                unsafe { &*(slots[0] as *const Context) }.watch.tick();
            }
            for step in &self.steps[start..end] {
                let get = |slot: Slot| slots[slot as usize];
                let at = |base, offset: i32| get(base).wrapping_add_signed(offset.into());
                let (to, value) = match *step {
                    Step::Copy { to, from } => (to, get(from)),
                    Step::Frame { to, word } => (to, frame + Word::from(word) * 8),
                    Step::Unary { op, to, a } => (to, op.apply(get(a) as i64) as Word),
                    Step::Binary { op, to, a, b } => (to, op.apply(get(a) as i64, get(b) as i64) as Word),
                    Step::Select { to, truth, yes, no } => (to, get(if get(truth) != 0 { yes } else { no })),
                    // SAFETY: `lower` makes only addresses that are aligned and lie in live memory.
                    Step::Load { width, to, base, offset } => (to, unsafe { peek(at(base, offset), width) }),
                    Step::Store { width, from, base, offset } => {
                        // SAFETY: `lower` stores only to memory that the running call owns.
                        unsafe { poke(at(base, offset), width, get(from)) };
                        continue;
                    }
                    Step::Call { code, to, args } => {
                        let [a, b, c, d, e, f] = std::array::from_fn(|index| get(self.lists[args as usize + index]));
                        // SAFETY: `lower` passes the context, which nothing else is using, and the declared arguments.
                        let result = unsafe {
                            match code {
                                Some(code) => code(a, b, c, d, e, f),
                                None => self.run(&mut *(a as *mut Context), [b, c, d, e, f], fuel)?,
                            }
                        };
                        (to, result)
                    }
                    Step::Jump(target) => {
                        block = target;
                        break;
                    }
                    Step::Branch { truth, targets } => {
                        block = targets[usize::from(get(truth) == 0)];
                        break;
                    }
                    Step::Switch { position, targets } => {
                        block = BlockId(self.lists[targets as usize + get(position) as usize]);
                        break;
                    }
                    Step::Return(result) => return Some(get(result)),
                };
                slots[to as usize] = value;
            }
            if *fuel == 0 {
                return None;
            }
        }
    }

    pub fn new(function: &Function) -> Self {
        let code = Self { frame_words: function.frame_words, ..Self::default() };
        let mut assembler = Assembler { function, code, slot_of: vec![0; function.insts.len()] };
        assembler.assign_slots();
        for (index, block) in function.blocks.iter().enumerate() {
            block.body.iter().for_each(|&reg| assembler.instruction(reg));
            assembler.exit(BlockId(index as u32));
            assembler.code.starts.push(assembler.code.steps.len() as u32);
        }
        assembler.code
    }
}

struct Assembler<'a> {
    function: &'a Function,
    code: Bytecode,
    slot_of: Vec<Slot>,
}

impl Assembler<'_> {
    fn assign_slots(&mut self) {
        let function = self.function;
        let mut used = vec![false; function.insts.len()];
        for block in &function.blocks {
            let operands = block.body.iter().flat_map(|&reg| function[reg].operands());
            let passed = block.exit.operands();
            operands.chain(passed.iter().chain(&block.body).copied()).for_each(|reg| used[reg.index()] = true);
        }
        let mut order: Vec<_> = (0..function.insts.len()).filter(|&index| index < ARITY || used[index]).collect();
        order.sort_by_key(|&index| (index >= ARITY, !matches!(function.insts[index], Inst::Constant(_))));
        self.code.starts.push(0);
        for index in order {
            let to = self.fresh_slot();
            self.slot_of[index] = to;
            match function.insts[index] {
                Inst::Constant(value) => self.code.constants.push(value as Word),
                Inst::Frame { word } => self.code.steps.push(Step::Frame { to, word: word as u32 }),
                _ => {}
            }
        }
    }

    fn instruction(&mut self, reg: Reg) {
        let slot = |reg: Reg| self.slot_of[reg.index()];
        let to = slot(reg);
        let step = match self.function[reg] {
            Inst::Constant(_) | Inst::Frame { .. } | Inst::Parameter => return,
            Inst::Unary(op, a) => Step::Unary { op, to, a: slot(a) },
            Inst::Binary(op, a, b) => Step::Binary { op, to, a: slot(a), b: slot(b) },
            Inst::Select(truth, yes, no) => Step::Select { to, truth: slot(truth), yes: slot(yes), no: slot(no) },
            Inst::Load(at) => Step::Load { width: at.width, to, base: slot(at.base), offset: at.offset },
            Inst::Store(at, from) => {
                Step::Store { width: at.width, from: slot(from), base: slot(at.base), offset: at.offset }
            }
            Inst::Call(_, ref args) | Inst::Recurse(ref args) => {
                let first = self.code.lists.len() as u32;
                self.code.lists.extend((0..ARITY).map(|index| args.get(index).map_or(0, |&arg| slot(arg))));
                let code = if let Inst::Call(routine, _) = self.function[reg] { Some(routine.code) } else { None };
                Step::Call { code, to, args: first }
            }
        };
        self.code.steps.push(step);
    }

    fn exit(&mut self, block: BlockId) {
        let step = match self.function[block].exit {
            Exit::Jump(target, ref args) => {
                self.pass(args, target);
                Step::Jump(target)
            }
            Exit::Branch(truth, targets) => Step::Branch { truth: self.slot_of[truth.index()], targets },
            Exit::Switch(position, ref targets) => {
                let first = self.code.lists.len() as u32;
                self.code.lists.extend(targets.iter().map(|target| target.0));
                Step::Switch { position: self.slot_of[position.index()], targets: first }
            }
            Exit::Return(result) => Step::Return(self.slot_of[result.index()]),
            Exit::Open => unreachable!("`lower` ends every block that can be reached"),
        };
        self.code.steps.push(step);
    }

    /// An argument that is itself one of the parameters is saved first, as the copies might overwrite it.
    fn pass(&mut self, args: &[Reg], target: BlockId) {
        let parameters = &self.function[target].parameters;
        let mut copies = Vec::new();
        for (arg, parameter) in args.iter().zip(parameters).filter(|(arg, parameter)| arg != parameter) {
            let mut from = self.slot_of[arg.index()];
            if parameters.binary_search(arg).is_ok() {
                let to = self.fresh_slot();
                self.code.steps.push(Step::Copy { to, from });
                from = to;
            }
            copies.push(Step::Copy { to: self.slot_of[parameter.index()], from });
        }
        self.code.steps.extend(copies);
    }

    fn fresh_slot(&mut self) -> Slot {
        self.code.slots += 1;
        self.code.slots as Slot - 1
    }
}
