//! Checks that a finished kernel function is well formed. Debug builds check every function that they make.

use super::dominators::Dominators;
use crate::kernel::{ARITY, BlockId, Exit, Function, Inst, Reg};

/// Checks what the executors rely on: the form of each exit, and that a definition dominates its uses.
pub fn verify(function: &Function) -> Result<(), String> {
    ensure(function[Function::ENTRY].parameters.len() == ARITY, || "the entry lacks its parameters".into())?;
    let blocks = || (0..function.blocks.len() as u32).map(BlockId);
    blocks().try_for_each(|block| verify_exit(function, block))?;
    let mut verifier =
        Verifier { function, dominators: dominators_of(function)?, definitions: vec![None; function.insts.len()] };
    blocks().try_for_each(|block| verifier.verify_block(block))
}

fn verify_exit(function: &Function, block: BlockId) -> Result<(), String> {
    let exit = &function[block].exit;
    let passed = if let Exit::Jump(_, args) = exit { args.len() } else { 0 };
    let ends = matches!(exit, Exit::Return(_)) || !exit.targets().is_empty();
    ensure(ends, || format!("b{} does not end", block.0))?;
    exit.targets().iter().try_for_each(|&target| {
        let takes = function.blocks.get(target.index()).map(|target| target.parameters.len());
        ensure(takes == Some(passed), || format!("b{} passes the wrong arguments to b{}", block.0, target.0))
    })
}

/// The blocks are in reverse postorder and every loop has one way in, so one pass over the forward edges is enough.
fn dominators_of(function: &Function) -> Result<Dominators, String> {
    let mut dominators = Dominators::new();
    let mut parents = vec![None; function.blocks.len()];
    for (block, id) in function.blocks.iter().zip((0..).map(BlockId)) {
        if id != Function::ENTRY {
            dominators.push(parents[id.index()].ok_or_else(|| format!("no earlier block leads to b{}", id.0))?);
        }
        for &target in block.exit.targets() {
            if target > id {
                parents[target.index()] =
                    Some(parents[target.index()].map_or(id, |other| dominators.common(other, id)));
            } else {
                ensure(dominators.dominates(target, id), || format!("b{} enters a loop from outside", id.0))?;
            }
        }
    }
    Ok(dominators)
}

struct Verifier<'f> {
    function: &'f Function,
    dominators: Dominators,
    /// For each register that has been defined so far, the block that defines it.
    definitions: Vec<Option<BlockId>>,
}

impl Verifier<'_> {
    fn verify_block(&mut self, id: BlockId) -> Result<(), String> {
        let block = &self.function[id];
        for &reg in block.parameters.iter().chain(&block.body) {
            let operands = self.function[reg].operands();
            ensure(operands.len() <= ARITY, || format!("r{} has too many arguments", reg.0))?;
            operands.into_iter().try_for_each(|operand| self.verify_use(operand, id))?;
            ensure(self.definitions[reg.index()].replace(id).is_none(), || format!("r{} is defined twice", reg.0))?;
        }
        block.exit.operands().iter().try_for_each(|&operand| self.verify_use(operand, id))
    }

    fn verify_use(&self, reg: Reg, block: BlockId) -> Result<(), String> {
        let has_value = match self.function[reg] {
            Inst::Constant(_) => true,
            Inst::Frame { word } => word < self.function.frame_words,
            Inst::Store(..) => false,
            _ => self.definitions[reg.index()].is_some_and(|owner| self.dominators.dominates(owner, block)),
        };
        ensure(has_value, || format!("r{} has no value in b{}", reg.0, block.0))
    }
}

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}
