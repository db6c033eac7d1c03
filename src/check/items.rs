//! Params, constants, types and functions. They come in any order, so each is resolved when it is first needed.

use std::path::PathBuf;

use super::names::Global;
use super::scope::{Context, TypeVariable};
use super::{Checker, Checking, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::*;
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Declaration, DeclarationKind, Word};
use crate::value::Name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub usize);

impl ItemId {
    /// The start and the requirements, which have no state at hand. The default item owns the rest of the problem.
    pub const SETUP: Self = Self(1);
    pub const STATE: Self = Self(2);
}

pub struct Item<'a> {
    pub kind: ItemKind<'a>,
    pub name: Option<Name>,
    pub span: Span,
    /// The items that it mentions, and where.
    pub uses: Vec<(ItemId, Span)>,
    /// Whether its type was needed to work out its type.
    pub circular: bool,
    progress: Progress,
}

#[derive(Clone, Copy)]
pub enum ItemKind<'a> {
    Root,
    State(&'a ast::Type),
    Constant(&'a ast::Constant, ConstantId),
    Bound(ConstantId),
    Alias(&'a ast::Type),
    Enum(&'a [ast::Variant], EnumId),
    Function(&'a ast::Function, FunctionId),
}

#[derive(Clone)]
enum Progress {
    Waiting,
    Started,
    /// The type of a function is that of its result.
    Typed(Checking<Type>),
}

impl<'a> Item<'a> {
    pub fn roots() -> Vec<Self> {
        (0..=ItemId::STATE.0).map(|_| Self::new(ItemKind::Root, None, Span::default())).collect()
    }

    /// Its type, once that is known.
    pub fn ty(&self) -> Option<&Type> {
        if let Progress::Typed(ty) = &self.progress { ty.as_ref().ok() } else { None }
    }

    fn new(kind: ItemKind<'a>, name: Option<Name>, span: Span) -> Self {
        Self { kind, name, span, uses: Vec::new(), circular: false, progress: Progress::Waiting }
    }
}

impl<'a> Checker<'a> {
    /// Enters the names of a declaration, with blanks for all that is not known yet.
    pub(super) fn declare_item(&mut self, declaration: &'a Declaration) {
        let add = |checker: &mut Self, kind, name: &Word| checker.add_item(kind, Some(name.text.clone()), name.span);
        match &declaration.kind {
            DeclarationKind::Constant(constant @ ast::Constant { name, .. }) => {
                let id = ConstantId(self.constants.len());
                let role = if declaration.keyword == Some(Keyword::Param) { Role::Param } else { Role::Const };
                let role = role(name.text.clone());
                let definition = Definition::Missing;
                self.constants.push(Constant { role, ty: Type::Bool, definition, span: name.span });
                let item = add(self, ItemKind::Constant(constant, id), name);
                self.declare_value(name, Global::Constant(item, id));
            }
            DeclarationKind::Alias(name, ty) => {
                let item = add(self, ItemKind::Alias(ty), name);
                self.declare_type(name, item);
            }
            DeclarationKind::Enum(name, variants) => {
                let id = EnumId(self.enums.len());
                let blank = |variant: &ast::Variant| Variant { name: variant.name.text.clone(), payload: Vec::new() };
                self.enums.push(Enum { name: name.text.clone(), variants: variants.iter().map(blank).collect() });
                let item = add(self, ItemKind::Enum(variants, id), name);
                self.globals.enums.insert(id, item);
                self.declare_type(name, item);
                for (index, variant) in variants.iter().enumerate() {
                    self.declare_value(&variant.name, Global::Variant(id, index));
                }
            }
            DeclarationKind::Function(function @ ast::Function { name, .. }) => {
                let id = FunctionId(self.functions.len());
                self.functions.push(Function {
                    parameters: Vec::new(),
                    result: Type::Bool,
                    body: Vec::new(),
                    reads_state: false,
                    recursive: false,
                    span: name.span,
                });
                let item = add(self, ItemKind::Function(function, id), name);
                self.declare_value(name, Global::Function(item, id));
            }
            _ => {}
        }
    }

    pub(super) fn add_item(&mut self, kind: ItemKind<'a>, name: Option<Name>, span: Span) -> ItemId {
        self.items.push(Item::new(kind, name, span));
        ItemId(self.items.len() - 1)
    }

    /// Resolves every item, and checks the values and bodies that a declared type let wait.
    pub(super) fn check_items(&mut self) {
        for item in (0..self.items.len()).map(ItemId) {
            let ty = self.resolve(item);
            let _ = match self.items[item.0].kind {
                ItemKind::Constant(constant @ ast::Constant { ty: Some(_), .. }, id) => {
                    self.within(item, Context::Constant, |checker| checker.define(constant, id, Some(ty)))
                }
                ItemKind::Function(function @ ast::Function { result: Some(_), .. }, id) => {
                    self.within(item, Context::Function, |checker| checker.body(function, id, Some(ty)))
                }
                _ => ty,
            };
        }
    }

    pub(super) fn check_requirements(&mut self, conditions: &[&ast::Expr]) {
        for condition in conditions {
            let checked = self.within(ItemId::SETUP, Context::Constant, |checker| checker.condition(condition));
            self.requirements.extend(checked.map(|condition| Requirement { condition, message: None }));
        }
    }

    pub(super) fn note_use(&mut self, item: ItemId, span: Span) {
        self.items[self.scope.owner.0].uses.push((item, span));
    }

    /// The type of an item that is mentioned at `span`.
    pub(super) fn type_of(&mut self, item: ItemId, span: Span) -> Checking<Type> {
        self.note_use(item, span);
        self.resolve(item)
    }

    pub(super) fn resolve_enum(&mut self, id: EnumId) -> Checking<Type> {
        self.resolve(self.globals.enums[&id])
    }

    /// Whether no variant has a payload.
    pub(super) fn has_no_payloads(&self, id: EnumId) -> bool {
        let kind = self.items[self.globals.enums[&id].0].kind;
        matches!(kind, ItemKind::Enum(variants, _) if variants.iter().all(|variant| variant.payload.is_empty()))
    }

    fn resolve(&mut self, item: ItemId) -> Checking<Type> {
        match &self.items[item.0].progress {
            Progress::Typed(ty) => return ty.clone(),
            Progress::Started => {
                // The whole cycle is reported once all uses are known.
                self.items[item.0].circular = true;
                return Err(Reported);
            }
            Progress::Waiting => self.items[item.0].progress = Progress::Started,
        }
        let kind = self.items[item.0].kind;
        let context = if matches!(kind, ItemKind::Function(..)) { Context::Function } else { Context::Constant };
        let ty = self.descend(|checker| checker.within(item, context, |checker| checker.infer_item(kind)));
        self.items[item.0].progress = Progress::Typed(ty.clone());
        ty
    }

    fn infer_item(&mut self, kind: ItemKind) -> Checking<Type> {
        match kind {
            ItemKind::Root | ItemKind::Bound(_) => Err(Reported),
            ItemKind::State(ty) | ItemKind::Alias(ty) | ItemKind::Constant(ast::Constant { ty: Some(ty), .. }, _) => {
                self.ty(ty)
            }
            ItemKind::Constant(constant, id) => self.define(constant, id, None),
            ItemKind::Enum(variants, id) => {
                let payloads = self.each(variants, |checker, variant| checker.each(&variant.payload, Self::ty))?;
                self.enums[id.0].variants.iter_mut().zip(payloads).for_each(|(variant, types)| variant.payload = types);
                Ok(Type::Enum(id))
            }
            ItemKind::Function(function, id) => {
                let distinct = self.distinct(function.parameters.iter().map(|(name, _)| name), "parameter");
                let parameters = self.each(&function.parameters, |checker, (name, ty)| {
                    let ty = checker.ty(ty)?;
                    Ok(checker.new_local(&name.text, ty, name.span))
                });
                self.functions[id.0].parameters = parameters.clone().unwrap_or_default();
                let result = match &function.result {
                    Some(result) => self.ty(result),
                    None => self.body(function, id, None),
                };
                distinct.and(parameters).and(result)
            }
        }
    }

    fn body(&mut self, function: &ast::Function, id: FunctionId, result: Option<Checking<Type>>) -> Checking<Type> {
        for (index, (name, _)) in function.parameters.iter().enumerate() {
            let local = self.functions[id.0].parameters.get(index).copied().ok_or(Reported);
            let binding = super::scope::Binding { local, span: name.span, is_unused: false };
            self.scope.bindings.insert(name.text.clone(), binding);
            self.index_value(&name.text, name.span);
        }
        self.scope.result = result.clone();
        let body = self.until_fixed_point(|checker| checker.block(&function.body));
        if !super::statement::always_returns(&function.body) {
            let message = format!("`{}` can reach its end without a `return`", function.name.text);
            let error = Diagnostic::error("missing-return", message).at(function.name.span);
            return self.fail(error.help("end every way through it with `return` and a value"));
        }
        self.functions[id.0].body = body?;
        let result =
            result.unwrap_or_else(|| Ok(self.scope.inferred(TypeVariable::Result).cloned().unwrap_or(Type::Bool)))?;
        self.functions[id.0].result = result.clone();
        self.limit_size(result, function.name.span)
    }

    /// Checks a constant's value, and any that replaces it; gives its type.
    fn define(&mut self, constant: &ast::Constant, id: ConstantId, declared: Option<Checking<Type>>) -> Checking<Type> {
        let is_param = matches!(self.constants[id.0].role, Role::Param(_));
        let mut ty = declared.clone();
        let mut definition = Ok(Definition::Missing);
        match (&constant.value, constant.value.as_ref().and_then(|value| self.loaded_path(value))) {
            (Some(value), Some(_)) if declared.is_none() => {
                let help = format!("the type says how to read the file: `{}: list of str = …`", constant.name.text);
                let message = format!("`{}` needs a type, to be loaded", constant.name.text);
                return self.fail(Diagnostic::error("missing-type", message).at(value.span).help(help));
            }
            (Some(value), Some(path)) => definition = Ok(Definition::Load(path, value.span)),
            (Some(value), None) => {
                let value = self.expr(value);
                let wanted =
                    ty.get_or_insert_with(|| value.as_ref().map(|value| self.erase(&value.ty)).map_err(|_| Reported));
                definition = wanted.clone().and_then(|ty| self.coerce(value?, &ty)).map(Definition::Expr);
            }
            (None, _) if is_param => {}
            (None, _) => {
                let error =
                    Diagnostic::error("missing-value", format!("the constant `{}` has no value", constant.name.text));
                return self.fail(error.at(constant.name.span).help("add `= value`, or make it a `param`"));
            }
        }
        let (ty, replaced) =
            if is_param { self.replace_param(&constant.name, ty.transpose()?)? } else { (ty.ok_or(Reported)??, None) };
        self.constants[id.0].definition = replaced.map_or(definition, Ok)?;
        self.constants[id.0].ty = ty.clone();
        self.limit_size(ty, constant.name.span)
    }

    fn loaded_path(&self, value: &ast::Expr) -> Option<PathBuf> {
        let ast::ExprKind::Call(name, arguments) = &value.kind else { return None };
        let [ast::Expr { kind: ast::ExprKind::Literal(ast::Literal::Str(path)), .. }] = &**arguments else {
            return None;
        };
        let is_built_in = &*name.text == "load" && !matches!(self.global("load"), Some(Global::Function(..)));
        is_built_in.then(|| PathBuf::from(&**path))
    }
}
