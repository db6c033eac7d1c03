//! Simplifies the control-flow graph of a whole function, and replaces short branches by selects. That is if-conversion
//! (Allen, Kennedy, Porterfield and Warren, "Conversion of control dependence to data dependence", 1983).

use foldhash::HashSet;

use crate::kernel::{BinaryOp, Block, BlockId, Exit, Function, Inst, Reg, UnaryOp};

/// Drops unreachable blocks, merges straight runs, and orders the rest so that a block follows those that dominate it.
pub fn simplify(function: &mut Function) {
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
    simplify(function);
}

/// Computes both arms of a short branch and selects between them: in a search, branches on the state are
/// mispredicted often, and each miss costs as much as some fifty instructions.
pub fn branches_to_selects(function: &mut Function, speculative: &HashSet<Reg>) {
    let order: Vec<_> = (0..function.blocks.len() as u32).map(BlockId).collect();
    let mut entries = count_entries(function, &order);
    for &block in order.iter().rev() {
        let Exit::Branch(truth, arms) = function[block].exit else { continue };
        let [Some((target, yes)), Some((other, no))] = arms.map(|arm| short_arm(function, arm, &entries, speculative))
        else {
            continue;
        };
        // The speculative stores of one arm would overwrite those of the other.
        if target != other || arms.iter().all(|&arm| function[arm].body.iter().any(|reg| speculative.contains(reg))) {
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
    simplify(function);
}

/// Makes one branch of two in a row that give up in the same way, where the second test is short and harmless.
pub fn merge_branches(function: &mut Function) {
    const LONGEST: usize = 20;
    let order: Vec<_> = (0..function.blocks.len() as u32).map(BlockId).collect();
    let entries = count_entries(function, &order);
    for &block in order.iter().rev() {
        let Exit::Branch(first, outer) = function[block].exit else { continue };
        let onward = [0, 1].into_iter().find_map(|side| {
            let next = &function[outer[side]];
            let gives_up = outer[1 - side];
            let Exit::Branch(second, inner) = next.exit else { return None };
            let same = inner.iter().position(|&arm| ends_alike(function, arm, gives_up))?;
            let short = next.body.len() <= LONGEST && next.body.iter().all(|&reg| is_harmless(function, reg));
            (short && entries[outer[side].index()] == 1).then_some((side, second, 1 - same, inner[1 - same]))
        });
        let Some((side, second, inner_side, target)) = onward else { continue };
        let body = std::mem::take(&mut function[outer[side]].body);
        function[block].body.extend(body);
        let [first, second] = [(first, side), (second, inner_side)].map(|(truth, side)| match side {
            0 => truth,
            _ => push(function, block, Inst::Unary(UnaryOp::Not, truth)),
        });
        let both = push(function, block, Inst::Binary(BinaryOp::And, first, second));
        function[block].exit = Exit::Branch(both, [target, outer[1 - side]]);
    }
    simplify(function);
}

/// Returns whether two blocks do nothing but make the same jump. A failure is never taken, so its branch costs nothing.
fn ends_alike(function: &Function, a: BlockId, b: BlockId) -> bool {
    let jumps = [a, b].map(|block| match &function[block] {
        Block { exit: Exit::Jump(target, args), body, cold: false, .. } if body.is_empty() => Some((target, args)),
        _ => None,
    });
    jumps[0].is_some() && jumps[0] == jumps[1]
}

/// Returns whether an instruction may run where the code would not have run it.
fn is_harmless(function: &Function, reg: Reg) -> bool {
    match function[reg] {
        Inst::Binary(op, ..) => !op.divides(),
        ref other => matches!(other, Inst::Unary(..) | Inst::Select(..)),
    }
}

fn push(function: &mut Function, block: BlockId, inst: Inst) -> Reg {
    let reg = Reg(function.insts.len() as u32);
    function.insts.push(inst);
    function[block].body.push(reg);
    reg
}

/// Returns where an arm jumps, if it is short and harmless to run when it is not taken.
fn short_arm(
    function: &Function,
    arm: BlockId,
    entries: &[u32],
    speculative: &HashSet<Reg>,
) -> Option<(BlockId, Vec<Reg>)> {
    const LONGEST: usize = 20;
    let block = &function[arm];
    let Exit::Jump(target, args) = &block.exit else { return None };
    let short = block.body.len() + args.len() / 2 <= LONGEST
        && block.body.iter().all(|&reg| is_harmless(function, reg) || speculative.contains(&reg));
    (short && entries[arm.index()] == 1).then(|| (*target, args.clone()))
}

fn select(function: &mut Function, block: BlockId, truth: Reg, yes: Reg, no: Reg) -> Reg {
    match (&function[yes], &function[no]) {
        _ if yes == no => yes,
        (Inst::Constant(1), Inst::Constant(0)) => truth,
        _ => push(function, block, Inst::Select(truth, yes, no)),
    }
}

fn count_entries(function: &Function, blocks: &[BlockId]) -> Vec<u32> {
    let mut entries = vec![0; function.blocks.len()];
    blocks.iter().flat_map(|&block| function[block].exit.targets()).for_each(|target| entries[target.index()] += 1);
    entries
}

fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let mut seen = vec![false; function.blocks.len()];
    let mut order = Vec::new();
    let mut stack = vec![(Function::ENTRY, function[Function::ENTRY].exit.targets())];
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
