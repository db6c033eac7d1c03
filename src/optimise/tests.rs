//! Tests folding and range analysis against the arithmetic of the kernel, and the verifier against broken functions.

use itertools::{Itertools, iproduct};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::verify::verify;
use super::{Builder, Mode, ranges};
use crate::kernel::BinaryOp::{self, *};
use crate::kernel::{BlockId, Exit, Function, Inst, Interval, Reg};

const INTEGER_OPS: [BinaryOp; 20] = [
    Add,
    Subtract,
    Multiply,
    MultiplyHigh,
    Divide,
    Remainder,
    SignedDivide,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Equal,
    Less,
    Below,
    AddOverflows,
    SubtractOverflows,
    MultiplyOverflows,
];

/// The numbers at which some rule of folding begins or ends.
const EDGES: [i64; 16] = [i64::MIN, i64::MIN + 1, -8, -1, 0, 1, 2, 3, 4, 7, 15, 63, 64, 255, 1 << 32, i64::MAX];

/// The kernel promises that no division meets a zero divisor or overflows.
fn is_defined(op: BinaryOp, a: i64, b: i64) -> bool {
    !op.divides() || a.checked_div(b).is_some()
}

#[test]
fn the_range_of_a_result_contains_it() {
    let intervals =
        || iproduct!(EDGES, EDGES).filter(|(low, high)| low <= high).map(|(low, high)| Interval::new(low, high));
    let samples = |Interval { low, high }| [low, low.midpoint(high), high];
    for (op, ours, theirs) in iproduct!(INTEGER_OPS, intervals(), intervals()) {
        let range = ranges::of_binary(op, ours, theirs);
        for (a, b) in iproduct!(samples(ours), samples(theirs)).filter(|&(a, b)| is_defined(op, a, b)) {
            assert!(range.contains(op.apply(a, b)), "{op:?}({a}, {b}) is outside {range}, from {ours} and {theirs}");
        }
    }
}

/// Evaluates straight-line code for the arguments of its function.
fn evaluate(builder: &Builder, reg: Reg, arguments: &[i64]) -> i64 {
    let mut values: Vec<i64> = arguments.to_vec();
    for inst in builder.function.insts.iter().take(reg.index() + 1).skip(arguments.len()) {
        let of = |reg: Reg| values[reg.index()];
        values.push(match *inst {
            Inst::Constant(value) => value,
            Inst::Parameter => 0,
            Inst::Unary(op, a) => op.apply(of(a)),
            Inst::Binary(op, a, b) => op.apply(of(a), of(b)),
            Inst::Select(truth, yes, no) => of(if of(truth) != 0 { yes } else { no }),
            _ => unreachable!("{inst:?} is not arithmetic"),
        });
    }
    values[reg.index()]
}

#[test]
fn folding_changes_no_value() {
    for seed in 0..4_000 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut builder = Builder::new(Mode::Optimised);
        let ranges = [(); 2].map(|()| Interval::spanning(EDGES.sample(rng, 2).copied()));
        let arguments = ranges.map(|range| rng.random_range(range.low..=range.high));
        let mut made = (0..2).map(|at| (builder.narrow(builder.argument(at), ranges[at]), arguments[at])).collect_vec();
        for _ in 0..12 {
            let op = *INTEGER_OPS[..17].choose(rng).unwrap();
            let constant = *EDGES.choose(rng).unwrap();
            let (a, ours) = *made[made.len().saturating_sub(3)..].choose(rng).unwrap();
            let (b, theirs) = if rng.random() { (builder.int(constant), constant) } else { *made.choose(rng).unwrap() };
            if is_defined(op, ours, theirs) {
                let expected = op.apply(ours, theirs);
                let folded = builder.binary(op, a, b);
                for reg in [folded, builder.reshuffled(folded)] {
                    assert_eq!(evaluate(&builder, reg, &arguments), expected, "{op:?}({ours}, {theirs}), seed {seed}");
                    assert!(builder.range(reg).contains(expected), "{op:?}({ours}, {theirs}), seed {seed}");
                }
                made.push((folded, expected));
            }
        }
    }
}

#[test]
fn folding_simplifies() {
    let mut builder = Builder::new(Mode::Optimised);
    let digit = builder.narrow(builder.argument(0), Interval::below(10));
    let other = builder.narrow(builder.argument(1), Interval::below(16));
    let sum = builder.binary(Add, digit, other);
    assert_eq!(builder.binary(Add, other, digit), sum);
    assert_eq!(builder.binary(Subtract, sum, other), digit);
    assert_eq!(builder.with(Remainder, digit, 10), digit);
    assert_eq!(builder.with(Multiply, digit, 8), builder.with(ShiftLeft, digit, 3));
    assert_eq!(builder.binary(AddOverflows, digit, other), builder.int(0));
    assert_eq!(builder.lies_in(sum, Interval::below(25)), builder.int(1));
    let placed = builder.with(ShiftLeft, digit, 4);
    let packed = builder.binary(Or, placed, other);
    assert_eq!(builder.with(ShiftRight, packed, 4), digit);
    assert_eq!(builder.with(And, packed, 15), other);
}

/// Returns `if a < b then a + 1 else b + 1`, with its arms in b1 and b2, which meet in b3.
fn diamond() -> Function {
    let mut builder = Builder::new(Mode::Unoptimised);
    let operands = [0, 1].map(|position| builder.argument(position));
    let less = builder.binary(Less, operands[0], operands[1]);
    let arms = builder.branch(less);
    let meeting = builder.block_after(arms);
    for (arm, operand) in arms.into_iter().zip(operands) {
        builder.resume(arm);
        let next = builder.with(Add, operand, 1);
        builder.jump(meeting, vec![next]);
    }
    builder.resume(meeting);
    let result = builder.parameter(meeting, Interval::ALL);
    builder.emit_return(result);
    builder.finish()
}

#[test]
fn the_verifier_finds_what_is_broken() {
    let fault = |damage: fn(&mut Function)| {
        let mut function = diamond();
        damage(&mut function);
        verify(&function).unwrap_err()
    };
    assert_eq!(verify(&diamond()), Ok(()));
    assert_eq!(fault(|it| it.blocks[3].exit = Exit::Open), "b3 does not end");
    assert_eq!(fault(|it| it.blocks[1].exit = Exit::Jump(BlockId(3), vec![])), "b1 passes the wrong arguments to b3");
    assert_eq!(fault(|it| it.blocks[3].exit = Exit::Jump(BlockId(1), vec![])), "b3 enters a loop from outside");
    assert_eq!(fault(|it| it.blocks[3].exit = Exit::Return(it.blocks[1].body[0])), "r8 has no value in b3");
    assert_eq!(fault(|it| it.blocks[2].body = it.blocks[1].body.clone()), "r8 is defined twice");
}
