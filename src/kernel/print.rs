//! Prints kernel code, for people who work on the compiler.

use std::fmt::{Display, Formatter, Result};

use itertools::Itertools;

use super::{Address, Exit, Function, Inst, Reg};

impl Display for Function {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for (index, block) in self.blocks.iter().enumerate() {
            writeln!(out, "b{index}({}):{}", self.names(&block.parameters), if block.cold { " cold" } else { "" })?;
            for &reg in &block.body {
                writeln!(out, "  {}", self.instruction(reg))?;
            }
            let targets = block.exit.targets().iter().map(|target| format!("b{}", target.0)).join(", ");
            match &block.exit {
                Exit::Open => writeln!(out, "  ..."),
                Exit::Jump(_, args) => writeln!(out, "  jump {targets}({})", self.names(args)),
                Exit::Branch(truth, _) => writeln!(out, "  branch {} to {targets}", self.name(*truth)),
                Exit::Switch(position, _) => writeln!(out, "  switch {} to {targets}", self.name(*position)),
                Exit::Return(result) => writeln!(out, "  return {}", self.name(*result)),
            }?;
        }
        Ok(())
    }
}

impl Function {
    fn instruction(&self, reg: Reg) -> String {
        let place = |at: &Address| format!("u{}[{} + {}]", at.width.bits(), self.name(at.base), at.offset);
        let operation = match &self[reg] {
            Inst::Store(at, value) => return format!("{} = {}", place(at), self.name(*value)),
            Inst::Load(at) => return format!("r{} = {}", reg.0, place(at)),
            Inst::Unary(op, _) => format!("{op:?}"),
            Inst::Binary(op, ..) => format!("{op:?}"),
            Inst::Select(..) => "Select".into(),
            Inst::Recurse(_) => "Recurse".into(),
            Inst::Call(routine, _) => routine.name.into(),
            Inst::Constant(_) | Inst::Frame { .. } | Inst::Parameter => self.name(reg),
        };
        format!("r{} = {operation}({})", reg.0, self.names(&self[reg].operands()))
    }

    fn names(&self, regs: &[Reg]) -> String {
        regs.iter().map(|&reg| self.name(reg)).join(", ")
    }

    fn name(&self, reg: Reg) -> String {
        match self[reg] {
            Inst::Constant(value) if value.unsigned_abs() < 1 << 16 => value.to_string(),
            Inst::Constant(value) => format!("{value:#x}"),
            Inst::Frame { word } => format!("frame+{word}"),
            _ => format!("r{}", reg.0),
        }
    }
}
