//! Typed lists, and which objects belong to which types.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::names::Names;
use crate::diagnostic::{Diagnostic, Span};
use crate::pddl::lifted::{ObjectId, Type, TypeId};
use crate::pddl::syntax::{Expr, Items};

/// The names after a `-`: one, or those of an `either`. With none, the type is `object`.
pub type TypeNames<'a> = Vec<(&'a str, Span)>;

/// Each item of `a b - t c`, with its type.
pub fn typed_list<'a>(mut list: Items<'a>) -> Result<Vec<(&'a Expr<'a>, TypeNames<'a>)>, Diagnostic> {
    let mut typed = Vec::new();
    let mut waiting = Vec::new();
    while let Some(item) = list.next() {
        let names = match item.as_word().and_then(|word| word.strip_prefix('-')) {
            Some("") => type_names(list.expect("a type")?)?,
            Some(joined) => vec![(joined, Span { start: item.span.start + 1, ..item.span })],
            None => {
                waiting.push(item);
                continue;
            }
        };
        typed.extend(waiting.drain(..).map(|item| (item, names.clone())));
    }
    typed.extend(waiting.into_iter().map(|item| (item, Vec::new())));
    Ok(typed)
}

fn type_names<'a>(expr: &'a Expr<'a>) -> Result<TypeNames<'a>, Diagnostic> {
    let named = |expr: &'a Expr| Ok((expr.name("a type")?, expr.span));
    match expr.as_list() {
        Some(items) if items.len() > 1 && expr.head() == Some("either") => items.skip(1).map(named).collect(),
        _ => Ok(vec![named(expr)?]),
    }
}

/// A type may have several parents. An `either` is a parent of its alternatives.
pub struct TypeHierarchy<'a> {
    names: Names<'a, TypeId>,
    nodes: Vec<Node>,
    /// The type that each object was declared with.
    object_types: Vec<Vec<TypeId>>,
}

struct Node {
    name: String,
    parents: Vec<TypeId>,
}

const OBJECT: TypeId = TypeId(0);

impl<'a> TypeHierarchy<'a> {
    pub fn new() -> Self {
        let mut types = Self { names: Names::new("type"), nodes: Vec::new(), object_types: Vec::new() };
        types.mention("object", Span::default());
        types
    }

    /// To be named as a parent is enough to declare a type.
    pub fn declare(&mut self, list: Items<'a>) -> Result<(), Diagnostic> {
        for (item, parents) in typed_list(list)? {
            let child = self.mention(item.name("a type")?, item.span);
            let parents = parents.into_iter().map(|(name, at)| self.mention(name, at)).collect_vec();
            self.nodes[child.0].parents.extend(parents);
        }
        Ok(())
    }

    fn mention(&mut self, name: &'a str, at: Span) -> TypeId {
        self.names.get(name).map(|(known, _)| known).unwrap_or_else(|| {
            let new = self.add(name.into());
            self.names.insert(name, new, at);
            new
        })
    }

    fn add(&mut self, name: String) -> TypeId {
        self.nodes.push(Node { name, parents: vec![OBJECT] });
        TypeId(self.nodes.len() - 1)
    }

    pub fn alternatives(&self, names: &TypeNames) -> Result<Vec<TypeId>, Diagnostic> {
        let named = names.iter().map(|&(name, at)| Ok(self.names.resolve(name, at)?.0));
        if names.is_empty() { Ok(vec![OBJECT]) } else { named.collect() }
    }

    pub fn resolve(&mut self, names: TypeNames) -> Result<TypeId, Diagnostic> {
        let alternatives = self.alternatives(&names)?;
        if let [only] = alternatives[..] {
            return Ok(only);
        }
        let either = self.add(format!("(either {})", names.iter().map(|(name, _)| name).format(" ")));
        alternatives.iter().for_each(|alternative| self.nodes[alternative.0].parents.push(either));
        Ok(either)
    }

    /// Objects are added in the order of their numbers.
    pub fn add_object(&mut self, types: Vec<TypeId>) {
        self.object_types.push(types);
    }

    pub fn of_object(&self, object: ObjectId) -> &[TypeId] {
        &self.object_types[object.0 as usize]
    }

    pub fn with_members(&self) -> Vec<Type> {
        let empty = |node: &Node| Type { name: node.name.clone(), members: FixedBitSet::new() };
        let mut types = self.nodes.iter().map(empty).collect_vec();
        for (object, declared) in self.object_types.iter().enumerate() {
            let mut pending = declared.clone();
            while let Some(TypeId(ty)) = pending.pop() {
                if !types[ty].members.contains(object) {
                    types[ty].members.grow_and_insert(object);
                    pending.extend(&self.nodes[ty].parents);
                }
            }
        }
        types
    }
}
