//! Finds which variables, and which fields of them, some statements write.

use foldhash::HashSet;

use super::Dataflow;
use crate::ir::{Expr, ExprKind, Program, Space, Statement, Type};

/// The innermost part of a variable that holds an assigned place and is not inside a collection.
pub struct Write<'e> {
    /// A local, or the state.
    pub variable: &'e Expr,
    pub path: Vec<usize>,
    pub declared: &'e Type,
}

impl Dataflow {
    /// Returns what some statements write, apart from the locals that they declare themselves.
    pub fn writes_of<'e>(&'e self, body: &'e [Statement]) -> Vec<Write<'e>> {
        let declared_inside: HashSet<_> = Statement::walk(body)
            .flat_map(|statement| match statement {
                Statement::Let(pattern, ..) | Statement::For(pattern, ..) => pattern.bound(),
                _ => Vec::new(),
            })
            .collect();
        let is_inside =
            |place: &Expr| matches!(place.root().kind, ExprKind::Local(id) if declared_inside.contains(&id));
        assigned_places(body).filter(|place| !is_inside(place)).map(|place| self.write_of(place)).collect()
    }

    fn write_of<'e>(&'e self, place: &'e Expr) -> Write<'e> {
        let mut path = Vec::new();
        let mut part = place;
        while let ExprKind::Field(of, _) | ExprKind::Index(of, _) | ExprKind::Slice(of, _) = &part.kind {
            match part.kind {
                ExprKind::Field(_, field) => path.insert(0, field),
                _ => path.clear(),
            }
            part = of;
        }
        let declared = path.iter().fold(declared_type(self.program(), part), |ty, &field| ty.field(field));
        Write { variable: part, path, declared }
    }
}

pub fn writes_state(statement: &Statement) -> bool {
    assigned_places(std::slice::from_ref(statement)).any(|place| place.root().kind == ExprKind::State)
}

/// Returns the type of a local or of the state, with its ranges.
pub fn declared_type<'p>(program: &'p Program, variable: &Expr) -> &'p Type {
    match (&variable.kind, &program.space) {
        (ExprKind::Local(id), _) => &program[*id].ty,
        (ExprKind::State, Space::Typed(space)) => &space.state,
        _ => unreachable!("the checker lets only a local or the state be assigned"),
    }
}

fn assigned_places(body: &[Statement]) -> impl Iterator<Item = &Expr> {
    Statement::walk(body).flat_map(|statement| match statement {
        Statement::Assign { places, .. } => &places[..],
        _ => &[],
    })
}
