//! What each name in a file means, for editors.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Checker;
use super::items::ItemKind;
use super::names::Global;
use crate::diagnostic::Span;
use crate::ir::{Role, Type};
use crate::syntax::ast::Word;
use crate::syntax::words::as_state;
use crate::text::abridged;
use crate::value::Name;

/// Every mention of a name, by its place.
pub type Index = BTreeMap<Span, Mention>;

#[derive(Clone, Debug)]
pub struct Mention {
    pub name: Name,
    pub symbol: Symbol,
    /// The thing as it would be declared, with its type.
    pub signature: String,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Declaration,
    Use,
}

impl Purpose {
    fn of(mention: Span, declaration: Span) -> Self {
        if mention == declaration { Self::Declaration } else { Self::Use }
    }
}

/// Mentions of one thing have the same name and the same symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Constant,
    Function,
    Variant,
    Type,
    /// Records have no identity, so all fields of one name are one symbol.
    Field,
    State,
    /// A local is identified by the span that binds it.
    Local(Span),
}

impl Mention {
    pub fn state(name: Name) -> Self {
        Self { signature: format!("state {}", as_state(&name)), name, symbol: Symbol::State, purpose: Purpose::Use }
    }
}

impl Checker<'_> {
    /// Notes the use of a local or a global value.
    pub(super) fn index_value(&mut self, name: &Name, span: Span) {
        if self.index.is_none() {
            return;
        }
        if let Some(binding) = self.scope.bindings.get(name).copied() {
            let signature = self.typed(name, binding.local.ok().map(|local| &self.locals[local.0].ty));
            return self.mention(name, span, Symbol::Local(binding.span), signature, Purpose::of(span, binding.span));
        }
        self.index_global(name, span);
    }

    pub(super) fn index_global(&mut self, name: &Name, span: Span) {
        let Some(&(global, declared)) = self.globals.values.get(name) else { return };
        let symbol = match global {
            Global::Constant(..) => Symbol::Constant,
            Global::Function(..) => Symbol::Function,
            Global::Variant(..) => Symbol::Variant,
            Global::Field(_) => Symbol::Field,
        };
        self.mention(name, span, symbol, String::new(), Purpose::of(span, declared));
    }

    pub(super) fn index_type(&mut self, name: &Name, span: Span, purpose: Purpose) {
        self.mention(name, span, Symbol::Type, String::new(), purpose);
    }

    pub(super) fn index_field(&mut self, name: &Word, ty: &Type, purpose: Purpose) {
        if self.index.is_some() {
            self.mention(&name.text, name.span, Symbol::Field, self.typed(&name.text, Some(ty)), purpose);
        }
    }

    /// Adds the declarations of the globals, and their types, which were not all known when they were mentioned.
    pub(super) fn complete_index(&mut self) {
        if self.index.is_none() {
            return;
        }
        for (name, (_, span)) in self.globals.values.clone() {
            self.index_global(&name, span);
        }
        for (name, item) in self.globals.types.clone() {
            self.index_type(&name, self.items[item.0].span, Purpose::Declaration);
        }
        let mut index = self.index.take().unwrap_or_default();
        let mut signatures = foldhash::HashMap::default();
        for Mention { name, symbol, signature, .. } in index.values_mut().filter(|mention| mention.signature.is_empty())
        {
            let describe =
                || if *symbol == Symbol::Type { self.type_signature(name) } else { self.value_signature(name) };
            signature.clone_from(signatures.entry((name.clone(), *symbol)).or_insert_with(describe));
        }
        self.index = Some(index);
    }

    fn mention(&mut self, name: &Name, span: Span, symbol: Symbol, signature: String, purpose: Purpose) {
        if let Some(index) = &mut self.index {
            index.insert(span, Mention { name: name.clone(), symbol, signature, purpose });
        }
    }

    fn value_signature(&self, name: &str) -> String {
        match self.globals.values[name].0 {
            Global::Constant(item, id) => {
                let keyword = if matches!(self.constants[id.0].role, Role::Param(_)) { "param" } else { "const" };
                format!("{keyword} {}", self.typed(name, self.items[item.0].ty()))
            }
            Global::Function(item, id) => {
                let parameters = self.functions[id.0].parameters.iter().map(|local| &self.locals[local.0]);
                let parameters = parameters.map(|local| self.typed(&local.name, Some(&local.ty))).join(", ");
                self.typed(&format!("fn {name}({parameters})"), self.items[item.0].ty())
            }
            Global::Variant(id, at) => {
                let payload = self.enums[id.0].variants[at].payload.iter().map(|ty| self.describe(ty)).join(", ");
                let variant = if payload.is_empty() { name.into() } else { format!("{name}({payload})") };
                self.typed(&variant, Some(&Type::Enum(id)))
            }
            Global::Field(at) => match self.items[super::items::ItemId::STATE.0].ty() {
                Some(Type::Record(fields)) => self.typed(name, Some(&fields[at].1)),
                _ => name.into(),
            },
        }
    }

    fn type_signature(&self, name: &str) -> String {
        const MOST_VARIANTS: usize = 30;
        let item = &self.items[self.globals.types[name].0];
        match (item.kind, item.ty()) {
            (ItemKind::Enum(variants, _), _) => {
                let names = abridged(variants.iter().map(|variant| &variant.name.text), MOST_VARIANTS);
                format!("enum {name} {{ {names} }}")
            }
            (_, Some(ty)) => format!("type {name} = {}", self.describe(ty)),
            _ => format!("type {name}"),
        }
    }

    fn typed(&self, name: &str, ty: Option<&Type>) -> String {
        ty.map_or(name.into(), |ty| format!("{name}: {}", self.describe(ty)))
    }
}
