//! The kernel's operations, and what each computes. A float is its bits, and a truth is 0 or 1.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// The operand is a truth.
    Not,
    CountOnes,
    TrailingZeros,
    ToFloat,
    /// Saturates.
    Truncate,
    Sqrt,
    Floor,
    FloatAbs,
    FloatNegate,
}

/// Integer arithmetic wraps, and a shift counts modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// The high word of the unsigned product.
    MultiplyHigh,
    /// This and the remainder are unsigned. No division that runs meets a zero divisor or overflows, but one in dead
    /// code may still be folded, so [`apply`](Self::apply) gives 0 for those.
    Divide,
    Remainder,
    /// Rounds toward zero.
    SignedDivide,
    And,
    Or,
    Xor,
    ShiftLeft,
    /// The shift is logical: it fills with zeros.
    ShiftRight,
    Min,
    Max,
    Equal,
    Less,
    /// The comparison is unsigned.
    Below,
    AddOverflows,
    SubtractOverflows,
    MultiplyOverflows,
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    /// The first operand if it is less, else the second.
    FloatMin,
    FloatEqual,
    FloatLess,
}

fn float(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

fn bits(number: f64) -> i64 {
    number.to_bits() as i64
}

impl UnaryOp {
    #[inline(always)]
    pub fn apply(self, a: i64) -> i64 {
        match self {
            Self::Not => a ^ 1,
            Self::CountOnes => a.count_ones().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
            Self::ToFloat => bits(a as f64),
            Self::Truncate => float(a) as i64,
            Self::Sqrt => bits(float(a).sqrt()),
            Self::Floor => bits(float(a).floor()),
            Self::FloatAbs => bits(float(a).abs()),
            Self::FloatNegate => bits(-float(a)),
        }
    }
}

impl BinaryOp {
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::MultiplyHigh => ((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64,
            Self::Divide => (a as u64).checked_div(b as u64).unwrap_or(0) as i64,
            Self::Remainder => (a as u64).checked_rem(b as u64).unwrap_or(0) as i64,
            Self::SignedDivide => a.checked_div(b).unwrap_or(0),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::Below => ((a as u64) < b as u64).into(),
            Self::AddOverflows => a.checked_add(b).is_none().into(),
            Self::SubtractOverflows => a.checked_sub(b).is_none().into(),
            Self::MultiplyOverflows => a.checked_mul(b).is_none().into(),
            Self::FloatAdd => bits(float(a) + float(b)),
            Self::FloatSubtract => bits(float(a) - float(b)),
            Self::FloatMultiply => bits(float(a) * float(b)),
            Self::FloatDivide => bits(float(a) / float(b)),
            Self::FloatMin => bits(if float(a) < float(b) { float(a) } else { float(b) }),
            Self::FloatEqual => (float(a) == float(b)).into(),
            Self::FloatLess => (float(a) < float(b)).into(),
        }
    }

    pub fn commutes(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Multiply | And | Or | Xor | Min | Max | Equal | FloatAdd | FloatMultiply | FloatEqual)
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder | Self::SignedDivide)
    }
}
