//! Looks at an expression as a pure function of a few values.

use crate::ir::{Binary, Comparison, Expr, ExprKind, LocalId, Type, Unary};
use crate::lower::Lowerer;

#[derive(Default)]
pub struct Survey<'e> {
    /// The variables, or parts of them, that it reads.
    pub inputs: Vec<&'e Expr>,
    /// Roughly what it takes to evaluate, in instructions.
    pub work: u32,
    bound: Vec<LocalId>,
    nodes: usize,
}

impl Lowerer<'_> {
    /// `None` if it is large, or reads more than numbers and tuples of them.
    pub(super) fn survey<'e>(&self, expr: &'e Expr) -> Option<Survey<'e>> {
        let mut survey = Survey::default();
        self.add_to_survey(expr, &mut survey).map(|()| survey)
    }

    fn add_to_survey<'e>(&self, expr: &'e Expr, survey: &mut Survey<'e>) -> Option<()> {
        const MOST_NODES: usize = 80;
        survey.nodes += 1;
        let is_variable = match expr.root().kind {
            _ if survey.nodes > MOST_NODES => return None,
            ExprKind::Local(id) => !survey.bound.contains(&id),
            ExprKind::State | ExprKind::MaxToMove => true,
            ExprKind::Constant(id) => self.compiler.varying[id.0],
            ExprKind::Call(id, _) if !self.is_pure(id) => return None,
            _ => false,
        };
        if !is_variable {
            survey.work += work_of(expr);
            survey.bound.extend(expr.bound());
            return expr.children().into_iter().try_for_each(|child| self.add_to_survey(child, survey));
        }
        let is_open = || survey.bound.is_empty() || expr.free_locals().iter().all(|id| !survey.bound.contains(id));
        if !self.is_whole_numbers(&expr.ty) || !is_open() {
            return None;
        }
        if !survey.inputs.contains(&expr) {
            survey.inputs.push(expr);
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
