//! Passes over the branches of a whole function.

use crate::kernel::{BlockId, Exit, Function, Inst, Reg};

/// Drops unreachable blocks, merges straight runs, and orders the rest so that a block follows those that dominate it.
pub fn tidy(function: &mut Function) {
    let order = reverse_postorder(function);
    let entries = count_entries(function, &order);
    for &block in &order {
        while let Exit::Jump(next, _) = function[block].exit
            && entries[next.index()] == 1
            && function[next].parameters.is_empty()
        {
            let next = std::mem::take(&mut function[next]);
            let merged = &mut function[block];
            merged.body.extend(next.body);
            merged.exit = next.exit;
            merged.cold |= next.cold;
        }
    }
    let order = reverse_postorder(function);
    let mut positions = vec![Function::ENTRY; function.blocks.len()];
    order.iter().zip(0..).for_each(|(block, position)| positions[block.index()] = BlockId(position));
    function.blocks = order.iter().map(|&block| std::mem::take(&mut function[block])).collect();
    for target in function.blocks.iter_mut().flat_map(|block| block.exit.targets_mut()) {
        *target = positions[target.index()];
    }
}

/// Sends control straight past the blocks that only pass it on.
pub fn skip_empty_blocks(function: &mut Function) {
    let mut onward: Vec<_> = (0..function.blocks.len() as u32).map(BlockId).collect();
    for (index, block) in function.blocks.iter().enumerate().skip(1).rev() {
        if let Exit::Jump(target, args) = &block.exit
            && block.body.is_empty()
            && block.parameters.is_empty()
            && args.is_empty()
        {
            onward[index] = onward[target.index()];
        }
    }
    for target in function.blocks.iter_mut().flat_map(|block| block.exit.targets_mut()) {
        *target = onward[target.index()];
    }
    tidy(function);
}

/// Computes both arms of a short branch and selects between them: in a search, branches on the state are
/// mispredicted often, and each miss costs as much as some fifty instructions.
pub fn branches_to_selects(function: &mut Function) {
    let order: Vec<_> = (0..function.blocks.len() as u32).map(BlockId).collect();
    let mut entries = count_entries(function, &order);
    for &block in order.iter().rev() {
        let Exit::Branch(truth, arms) = function[block].exit else { continue };
        let [Some((target, yes)), Some((other, no))] = arms.map(|arm| short_arm(function, arm, &entries)) else {
            continue;
        };
        if target != other {
            continue;
        }
        for arm in arms {
            let body = std::mem::take(&mut function[arm].body);
            function[block].body.extend(body);
        }
        let args = yes.into_iter().zip(no).map(|(yes, no)| select(function, block, truth, yes, no)).collect();
        function[block].exit = Exit::Jump(target, args);
        entries[target.index()] -= 1;
    }
    tidy(function);
}

/// Where an arm jumps, if it is short and harmless to run when it is not taken.
fn short_arm(function: &Function, arm: BlockId, entries: &[u32]) -> Option<(BlockId, Vec<Reg>)> {
    const LONGEST: usize = 10;
    let harmless = |reg: &Reg| match function[*reg] {
        Inst::Binary(op, ..) => !op.divides(),
        ref other => matches!(other, Inst::Unary(..) | Inst::Select(..)),
    };
    let block = &function[arm];
    let Exit::Jump(target, args) = &block.exit else { return None };
    let short = block.body.len() + args.len() / 2 <= LONGEST && block.body.iter().all(harmless);
    (short && entries[arm.index()] == 1).then(|| (*target, args.clone()))
}

fn select(function: &mut Function, block: BlockId, truth: Reg, yes: Reg, no: Reg) -> Reg {
    match (&function[yes], &function[no]) {
        _ if yes == no => yes,
        (Inst::Constant(1), Inst::Constant(0)) => truth,
        _ => {
            let reg = Reg(function.insts.len() as u32);
            function.insts.push(Inst::Select(truth, yes, no));
            function[block].body.push(reg);
            reg
        }
    }
}

fn count_entries(function: &Function, blocks: &[BlockId]) -> Vec<u32> {
    let mut entries = vec![0; function.blocks.len()];
    blocks.iter().flat_map(|&block| function[block].exit.targets()).for_each(|target| entries[target.index()] += 1);
    entries
}

fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let mut seen = vec![false; function.blocks.len()];
    let (mut order, mut stack) = (Vec::new(), vec![(Function::ENTRY, function[Function::ENTRY].exit.targets())]);
    while let Some((block, targets)) = stack.last_mut() {
        match targets.split_off_last() {
            Some(&next) if !std::mem::replace(&mut seen[next.index()], true) => {
                stack.push((next, function[next].exit.targets()));
            }
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
