//! Looks at an expression as a pure function of a few values.

use super::Dataflow;
use crate::ir::{Binary, Comparison, Expr, ExprKind, LocalId, Type, Unary};

#[derive(Default)]
pub struct PureFunction<'e> {
    /// The variables, or parts of them, that it reads.
    pub inputs: Vec<&'e Expr>,
    /// Roughly what it takes to evaluate, in instructions.
    pub work: u32,
    bound: Vec<LocalId>,
    nodes: usize,
}

impl Dataflow {
    /// Returns `None` if the expression is large, or reads more than integers and tuples of them.
    pub fn as_pure_function<'e>(&self, expr: &'e Expr) -> Option<PureFunction<'e>> {
        let mut function = PureFunction::default();
        self.add_inputs(expr, &mut function).map(|()| function)
    }

    fn add_inputs<'e>(&self, expr: &'e Expr, function: &mut PureFunction<'e>) -> Option<()> {
        const MOST_NODES: usize = 80;
        function.nodes += 1;
        let is_variable = match expr.root().kind {
            _ if function.nodes > MOST_NODES => return None,
            ExprKind::Local(id) => !function.bound.contains(&id),
            ExprKind::State | ExprKind::MaxToMove => true,
            ExprKind::Constant(id) => self.varies(id),
            ExprKind::Call(id, _) if !self.is_pure(id) => return None,
            _ => false,
        };
        if !is_variable {
            function.work += work_of(expr);
            function.bound.extend(expr.bound());
            return expr.children().into_iter().try_for_each(|child| self.add_inputs(child, function));
        }
        let is_outside =
            || function.bound.is_empty() || expr.free_locals().iter().all(|id| !function.bound.contains(id));
        if !self.is_whole_numbers(&expr.ty) || !is_outside() {
            return None;
        }
        if !function.inputs.contains(&expr) {
            function.inputs.push(expr);
        }
        Some(())
    }

    fn is_whole_numbers(&self, ty: &Type) -> bool {
        use crate::ir::Type::*;
        match ty {
            Bool | Int(_) => true,
            Enum(_) => self.types.shape(ty).is_number(),
            Tuple(_) | Record(_) => {
                ty.fields().len() <= 8 && ty.fields().into_iter().all(|field| self.is_whole_numbers(field))
            }
            _ => false,
        }
    }
}

fn work_of(expr: &Expr) -> u32 {
    use ExprKind::*;
    match &expr.kind {
        Call(..) | Library(..) | Comprehension(..) | Format(_) => 8,
        Binary(self::Binary::IndexOf | self::Binary::Power, ..) | Unary(self::Unary::Sqrt | self::Unary::Sorted, _) => {
            8
        }
        Unary(op, items)
            if !matches!(op, self::Unary::Len | self::Unary::Last) && matches!(items.kind, Constant(_)) =>
        {
            8
        }
        Binary(self::Binary::FloorDivide | self::Binary::Modulo, ..) | Match(..) => 3,
        Compare(_, links) if links.iter().any(|(op, _)| matches!(op, Comparison::In | Comparison::NotIn)) => 3,
        If(..) | Index(..) => 2,
        Binary(..) | Unary(..) | Compare(..) | And(_) | Or(_) => 1,
        _ => 0,
    }
}
