//! Takes a sum apart, however it was written.

use super::{Node, Op, Term, Terms};

/// How the bits of a term are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Int,
    Float,
}

/// A term times a constant.
#[derive(Clone, Copy, Debug)]
pub struct Addend {
    pub term: Term,
    pub number: Number,
    pub scale: f64,
}

impl Number {
    pub fn read(self, bits: i64) -> f64 {
        match self {
            Self::Int => bits as f64,
            Self::Float => f64::from_bits(bits as u64),
        }
    }
}

impl Terms {
    /// The parts of some addends that are neither sums nor multiples. None if that takes more than `most` steps.
    pub fn addends(&mut self, mut pending: Vec<Addend>, most: usize) -> Option<Vec<Addend>> {
        let mut parts = Vec::new();
        for _ in 0..most {
            let Some(whole @ Addend { number, scale, .. }) = pending.pop() else { return Some(parts) };
            self.work += 50;
            let part = |term, scale| Addend { term, number, scale };
            let times = |it: Term| Some(scale * number.read(it.constant()?)).filter(|it| it.is_finite() && *it != 0.0);
            match (self.node(whole.term), number) {
                (Some(&Node::Apply(Op::Add, a, b)), Number::Int)
                | (Some(&Node::Apply(Op::FloatAdd, a, b)), Number::Float) => {
                    pending.extend([part(a, scale), part(b, scale)]);
                }
                (Some(&Node::Apply(Op::Subtract, a, b)), Number::Int)
                | (Some(&Node::Apply(Op::FloatSubtract, a, b)), Number::Float) => {
                    pending.extend([part(a, scale), part(b, -scale)]);
                }
                (Some(&Node::Apply(Op::Multiply, a, b)), Number::Int)
                | (Some(&Node::Apply(Op::FloatMultiply, a, b)), Number::Float)
                    if let Some(multiple) = times(a).map(|it| part(b, it)).or(times(b).map(|it| part(a, it))) =>
                {
                    pending.push(multiple);
                }
                (Some(&Node::Apply(Op::FloatMultiply, a, b)), Number::Float) if [a, b].contains(&Term::FALSE) => {}
                (Some(&Node::Apply(Op::ToFloat, term, _)), Number::Float) => {
                    pending.push(Addend { term, number: Number::Int, scale });
                }
                _ => parts.push(whole),
            }
        }
        None
    }
}
