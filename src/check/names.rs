//! Declares the global names, and looks names up.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use itertools::Itertools;

use super::items::{ItemId, ItemKind};
use super::outline::Outline;
use super::scope::Context;
use super::types::PRIMITIVES;
use super::{Checker, Checking, Purpose, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{ConstantId, EnumId, Expr, ExprKind, FunctionId, LocalId, Type};
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Declaration, DeclarationKind, TypeKind, Word};
use crate::value::Name;

#[derive(Default)]
pub struct Globals {
    pub values: IndexMap<Name, (Global, Span)>,
    pub types: IndexMap<Name, ItemId>,
    pub enums: HashMap<EnumId, ItemId>,
    /// Names whose declarations are broken or repeated. Their uses give no further errors.
    pub poisoned: HashSet<Name>,
    /// With no usable `state`, any unknown name may be one of its fields.
    pub state_is_missing: bool,
    /// In a graph, the locals that stand for `state` and `max_to_move`.
    pub graph_locals: Option<(LocalId, LocalId)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Global {
    Constant(ItemId, ConstantId),
    Function(ItemId, FunctionId),
    Variant(EnumId, usize),
    /// A field of the state, by its position.
    Field(usize),
}

impl Global {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Constant(..) => "a constant",
            Self::Function(..) => "a function",
            Self::Variant(..) => "a variant",
            Self::Field(_) => "a field of the state",
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, declarations: &'a [Declaration], outline: &Outline<'a>, is_typed: bool) {
        for declaration in declarations {
            match &declaration.kind {
                DeclarationKind::Broken(names) => {
                    self.globals.poisoned.extend(names.iter().map(|name| name.text.clone()))
                }
                _ => self.declare_item(declaration),
            }
        }
        self.globals.state_is_missing = outline.state.is_none() && (is_typed || outline.is_broken(Keyword::State));
        if let Some(state) = outline.state {
            self.items[ItemId::STATE.0].kind = ItemKind::State(state);
            for (index, (name, _)) in self.fields_of(state).iter().enumerate().unique_by(|(_, (name, _))| &name.text) {
                self.declare_value(name, Global::Field(index));
            }
        }
    }

    /// The fields are found without resolving the type, whose bounds may call functions that look up names.
    fn fields_of(&self, mut ty: &'a ast::Type) -> &'a [(Word, ast::Type)] {
        for _ in 0..=self.globals.types.len() {
            match &ty.kind {
                TypeKind::Record(fields) => return fields,
                TypeKind::Name(name) => match self.globals.types.get(name).map(|item| self.items[item.0].kind) {
                    Some(ItemKind::Alias(named)) => ty = named,
                    _ => break,
                },
                _ => break,
            }
        }
        &[]
    }

    pub(super) fn declare_value(&mut self, name: &Word, global: Global) {
        let Some(&(first, first_span)) = self.globals.values.get(&name.text) else {
            self.globals.values.insert(name.text.clone(), (global, name.span));
            return;
        };
        let message = format!("`{}` is already {}", name.text, first.noun());
        let error = Diagnostic::error("duplicate-name", message).at(name.span).label(first_span, "declared here");
        self.report(error.help("give one of them another name"));
        self.globals.poisoned.insert(name.text.clone());
    }

    pub(super) fn declare_type(&mut self, name: &Word, item: ItemId) {
        if PRIMITIVES.iter().any(|(primitive, _)| **primitive == *name.text) {
            self.report(
                Diagnostic::error("duplicate-name", format!("`{}` is a built-in type", name.text)).at(name.span),
            );
        } else if let Some(first) = self.globals.types.insert(name.text.clone(), item) {
            self.report(duplicate(&format!("the type `{}`", name.text), name.span, self.items[first.0].span));
        }
    }

    /// What a global name means here. One that is declared twice means nothing certain.
    pub(super) fn global(&self, name: &str) -> Option<Global> {
        self.globals.values.get(name).map(|(global, _)| *global).filter(|_| !self.globals.poisoned.contains(name))
    }

    /// Looks up a function or a variant. Before `(`, no local hides it.
    pub(super) fn callee(&mut self, name: &Name, span: Span) -> Option<Global> {
        let callee = self.global(name).filter(|global| matches!(global, Global::Function(..) | Global::Variant(..)))?;
        self.index_global(name, span);
        Some(callee)
    }

    pub(super) fn name(&mut self, name: &Name, span: Span) -> Checking<Expr> {
        self.index_value(name, span);
        let typed = |kind, ty| Ok(Expr { kind, ty, span });
        if let Some(binding) = self.scope.bindings.get_mut(name) {
            binding.is_unused = false;
            let local = binding.local?;
            return Ok(self.local(local, span));
        }
        match (self.global(name), &**name) {
            (Some(Global::Constant(item, id)), _) => typed(ExprKind::Constant(id), self.type_of(item, span)?),
            (Some(Global::Variant(id, index)), _) => self.variant(id, index, &[], span),
            (Some(Global::Field(index)), _) => {
                let state = self.state(span)?;
                let Type::Record(fields) = state.ty.clone() else { return Err(Reported) };
                typed(ExprKind::Field(Box::new(state), index), fields[index].1.clone())
            }
            (Some(Global::Function(..)), _) => self.fail(
                Diagnostic::error("not-a-value", format!("`{name}` is a function, not a value"))
                    .at(span)
                    .help(format!("call it: `{name}(…)`")),
            ),
            (None, "state") => self.state(span),
            (None, "max_to_move") => self.max_to_move(span),
            (None, "pi") => typed(ExprKind::Float(std::f64::consts::PI), Type::FLOAT),
            (None, "inf") => typed(ExprKind::Float(f64::INFINITY), Type::FLOAT),
            _ if self.is_type_name(name) => {
                let values = self.values_of(name, span)?;
                if let ExprKind::Values(ty) = &values.kind {
                    self.require_finite(ty, span)?;
                }
                Ok(values)
            }
            _ => Err(self.unknown_name(name, span)),
        }
    }

    pub(super) fn local(&self, local: LocalId, span: Span) -> Expr {
        Expr { kind: ExprKind::Local(local), ty: self.locals[local.0].ty.clone(), span }
    }

    /// Whether the name means a type where a value could stand.
    pub(super) fn is_type_name(&self, name: &str) -> bool {
        let is_type =
            self.globals.types.contains_key(name) || PRIMITIVES.iter().any(|(primitive, _)| *primitive == name);
        is_type && !self.scope.bindings.contains_key(name) && !self.globals.values.contains_key(name)
    }

    pub(super) fn values_of(&mut self, name: &Name, span: Span) -> Checking<Expr> {
        let ty = self.type_named(name, span)?;
        Ok(Expr { ty: Type::list(self.erase(&ty)), kind: ExprKind::Values(ty), span })
    }

    pub(super) fn state(&mut self, span: Span) -> Checking<Expr> {
        match (self.scope.context, self.globals.graph_locals) {
            (Context::State | Context::Position, Some((state, _))) => Ok(self.local(state, span)),
            (Context::Constant, _) => self.fail(
                Diagnostic::error(
                    "state-in-constant",
                    format!("{} belongs to a state, and there is none here", self.quote(span)),
                )
                .at(span)
                .help("constants, types and the start are worked out before the search"),
            ),
            _ if self.globals.state_is_missing => Err(Reported),
            _ if matches!(self.items[ItemId::STATE.0].kind, ItemKind::Root) => self.fail(
                Diagnostic::error("unknown-name", "with named states, a function cannot read `state`")
                    .at(span)
                    .help("pass it as an argument, of type `str`"),
            ),
            _ => Ok(Expr { kind: ExprKind::State, ty: self.type_of(ItemId::STATE, span)?, span }),
        }
    }

    fn max_to_move(&mut self, span: Span) -> Checking<Expr> {
        match (self.scope.context, self.globals.graph_locals) {
            (Context::Position, Some((_, local))) => Ok(self.local(local, span)),
            (Context::Position, None) => Ok(Expr { kind: ExprKind::MaxToMove, ty: Type::Bool, span }),
            _ => self.fail(
                Diagnostic::error("unknown-name", "`max_to_move` is known only in a game's `payoff` and `heuristic`")
                    .at(span)
                    .help("pass it to a function as an argument, or keep the turn in the state"),
            ),
        }
    }

    pub(super) fn type_named(&mut self, name: &Name, span: Span) -> Checking<Type> {
        if let Some((_, primitive)) = PRIMITIVES.into_iter().find(|(primitive, _)| **primitive == **name) {
            return Ok(primitive);
        }
        let Some(&item) = self.globals.types.get(name) else { return Err(self.unknown_type(name, span)) };
        self.index_type(name, span, Purpose::Use);
        if let ItemKind::Enum(_, id) = self.items[item.0].kind {
            // Its payloads wait, since they may name it.
            self.note_use(item, span);
            return Ok(Type::Enum(id));
        }
        self.type_of(item, span)
    }
}

pub fn duplicate(what: &str, again: Span, first: Span) -> Diagnostic {
    Diagnostic::error("duplicate-name", format!("{what} is given twice")).at(again).label(first, "first here")
}
