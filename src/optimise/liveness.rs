//! Eliminates dead code by mark and sweep: it drops the instructions and parameters that nothing needs.

use crate::kernel::{Exit, Function, Inst, Reg};

pub fn drop_dead(function: &mut Function) {
    let live = live_registers(function);
    let kept: Vec<Vec<bool>> =
        function.blocks.iter().map(|block| block.parameters.iter().map(|reg| live[reg.index()]).collect()).collect();
    for block in &mut function.blocks {
        block.body.retain(|reg| live[reg.index()]);
        block.parameters.retain(|reg| live[reg.index()]);
        if let Exit::Jump(target, args) = &mut block.exit {
            let mut kept = kept[target.index()].iter();
            args.retain(|_| kept.next() == Some(&true));
        }
    }
}

fn live_registers(function: &Function) -> Vec<bool> {
    let mut needed = function[Function::ENTRY].parameters.clone();
    let mut passed: Vec<Vec<Reg>> = vec![Vec::new(); function.insts.len()];
    for block in &function.blocks {
        needed.extend(
            block
                .body
                .iter()
                .filter(|&&reg| matches!(function[reg], Inst::Store(..) | Inst::Call(..) | Inst::Recurse(_))),
        );
        match &block.exit {
            Exit::Jump(target, args) => {
                function[*target].parameters.iter().zip(args).for_each(|(to, &arg)| passed[to.index()].push(arg));
            }
            Exit::Branch(reg, _) | Exit::Switch(reg, _) | Exit::Return(reg) => needed.push(*reg),
            Exit::Open => {}
        }
    }
    let mut live = vec![false; function.insts.len()];
    while let Some(reg) = needed.pop() {
        if !std::mem::replace(&mut live[reg.index()], true) {
            needed.extend(function[reg].operands());
            needed.append(&mut passed[reg.index()]);
        }
    }
    live
}
