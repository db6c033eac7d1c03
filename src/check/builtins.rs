//! Built-in functions whose types depend on their arguments. The others are in [`LIBRARY`].

use std::sync::Arc;

use itertools::Itertools;

use super::calls::wrong_count;
use super::expr::Typed;
use super::shapes::{converts, is_unknown, join, map_children};
use super::{Checker, Checking, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::*;
use crate::syntax::ast::Word;

const UNARY: [(&str, Unary); 21] = [
    ("abs", Unary::Abs),
    ("sqrt", Unary::Sqrt),
    ("int", Unary::Truncate),
    ("float", Unary::ToFloat),
    ("floor", Unary::Floor),
    ("ceil", Unary::Ceil),
    ("round", Unary::Round),
    ("len", Unary::Len),
    ("last", Unary::Last),
    ("reversed", Unary::Reversed),
    ("sorted", Unary::Sorted),
    ("list", Unary::ToList),
    ("set", Unary::ToSet),
    ("subsets", Unary::Subsets),
    ("permutations", Unary::Permutations),
    ("sum", Unary::Sum),
    ("count", Unary::Count),
    ("any", Unary::Any),
    ("all", Unary::All),
    ("min", Unary::Min),
    ("max", Unary::Max),
];

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    let library = LIBRARY.iter().map(|function| function.name);
    let others = ["repeat", "index_of", "load", "enumerate", "zip", "reachable", "distances"];
    UNARY.iter().map(|(name, _)| *name).chain(others).chain(library).unique()
}

fn subsets_type(item: Type) -> Type {
    Type::list(Type::Set(Arc::new(item)))
}

impl Checker<'_> {
    pub(super) fn builtin(&mut self, name: &Word, arguments: Checking<Vec<Expr>>, span: Span) -> Checking<Typed> {
        if !builtin_names().any(|known| *known == *name.text) {
            return Err(self.unknown_function(name));
        }
        let arguments = arguments?;
        let unary = UNARY.iter().find(|(known, _)| **known == *name.text).map(|(_, unary)| *unary);
        match (&*name.text, unary) {
            ("int" | "float", _) if matches!(&arguments[..], [Expr { ty: Type::Str, .. }]) => {
                self.library(name, arguments)
            }
            ("min" | "max", Some(unary)) if arguments.len() > 1 => {
                let arguments = self.in_one_field_order(arguments)?;
                let (values, ty) = self.unify(arguments, "the values")?;
                self.reduce(unary, Expr { kind: ExprKind::List(values), ty: Type::list(ty), span })
            }
            ("subsets", _) if arguments.len() > 1 => {
                let [items, size] = self.exactly(name, arguments)?;
                let ty = subsets_type(self.item_of(&items)?);
                let size = self.coerce(size, &Type::INT)?;
                Ok((ExprKind::Binary(Binary::SubsetsOfSize, Box::new(items), Box::new(size)), ty))
            }
            (_, Some(unary)) => {
                let [argument] = self.exactly(name, arguments)?;
                self.unary(unary, argument)
            }
            ("repeat", _) => {
                let [item, count] = self.exactly(name, arguments)?;
                let count = self.coerce(count, &Type::INT)?;
                let ty = Type::list(self.erase(&item.ty));
                Ok((ExprKind::Binary(Binary::Repeat, Box::new(item), Box::new(count)), ty))
            }
            ("index_of", _) => {
                let [items, item] = self.exactly(name, arguments)?;
                self.index_of(items, item)
            }
            ("enumerate", _) => {
                let [items] = self.exactly(name, arguments)?;
                self.enumerate(items, span)
            }
            ("zip", _) => {
                let [left, right] = self.exactly(name, arguments)?;
                self.zip(left, right, span)
            }
            ("load", _) => self.fail(
                Diagnostic::error(
                    "misplaced-load",
                    "`load` must be the whole value of a `param` or `const`, with a fixed path",
                )
                .at(span)
                .help(
                    "as in `param rows: list of str = load(\"map.txt\")`; another file is given by `--set rows=@path`",
                ),
            ),
            _ => self.library(name, arguments),
        }
    }

    fn exactly<const N: usize>(&mut self, name: &Word, arguments: Vec<Expr>) -> Checking<[Expr; N]> {
        let given = arguments.len();
        arguments.try_into().map_err(|_| self.report(wrong_count(&format!("`{}`", name.text), N, given, name.span)))
    }

    pub(super) fn unary(&mut self, unary: Unary, argument: Expr) -> Checking<Typed> {
        use Unary::*;
        let (argument, ty) = match (unary, &argument.ty) {
            (Truncate, Type::Bool) => {
                let number =
                    |number| Box::new(Expr { kind: ExprKind::Int(number), ty: Type::INT, span: argument.span });
                let (one, zero) = (number(1), number(0));
                return Ok((ExprKind::If(Box::new(argument), one, zero), Type::INT));
            }
            (Truncate | Floor | Ceil | Round, Type::Int(_)) => return Ok(argument.into_typed()),
            (Truncate | Floor | Ceil | Round, _) => (self.numeric(argument)?, Type::INT),
            (ToFloat, _) => return Ok(self.coerce(argument, &Type::FLOAT)?.into_typed()),
            (Sqrt, _) => (self.coerce(argument, &Type::FLOAT)?, Type::FLOAT),
            (Abs, ty) => {
                let ty = self.erase(ty);
                (self.numeric(argument)?, ty)
            }
            _ => return self.reduce(unary, argument),
        };
        Ok((ExprKind::Unary(unary, Box::new(argument)), ty))
    }

    /// Checks a built-in function of a collection.
    fn reduce(&mut self, unary: Unary, mut items: Expr) -> Checking<Typed> {
        use Unary::*;
        let item = self.item_of(&items)?;
        let ty = match unary {
            Len => Type::INT,
            Last | Min | Max => self.known_item_of(&items)?,
            Reversed if items.ty == Type::Str => Type::Str,
            Reversed | Sorted | ToList => Type::list(item),
            ToSet => Type::Set(Arc::new(item)),
            Subsets => subsets_type(item),
            Permutations => Type::list(Type::list(item)),
            _ => {
                let wanted = if unary != Sum {
                    Type::Bool
                } else if item.is_number() {
                    item.clone()
                } else {
                    Type::INT
                };
                if is_unknown(&item) {
                    let ty = map_children(&items.ty, |_| wanted.clone());
                    items = self.coerce(items, &ty)?;
                } else if item != wanted {
                    return Err(self.wrong_items(unary, &items, &item));
                }
                if unary == Count { Type::INT } else { wanted }
            }
        };
        Ok((ExprKind::Unary(unary, Box::new(items)), ty))
    }

    fn wrong_items(&mut self, unary: Unary, items: &Expr, item: &Type) -> Reported {
        let (wanted, help) = match unary {
            Unary::Sum => ("numbers", "`count` counts true conditions, and `join` joins strings"),
            Unary::Count => ("conditions", "write `count(x == 0 for x in items)`; `len` counts all the items"),
            _ => ("conditions", "write a condition for each item, as in `x > 0 for x in items`"),
        };
        let message = format!("expected {wanted}, but these items are `{}`", self.describe(item));
        self.report(Diagnostic::error("type-mismatch", message).at(items.span).help(help))
    }

    fn index_of(&mut self, items: Expr, item: Expr) -> Checking<Typed> {
        let index = self.index_type_of(&items)?;
        let held = self.item_of(&items)?;
        // Converting an array's items would lose its indices.
        let wider = join(&held, &self.erase(&item.ty)).filter(|_| !matches!(items.ty, Type::Array { .. }));
        let ty = wider.unwrap_or(held);
        let container = map_children(&items.ty, |_| ty.clone());
        let items = self.coerce(items, &container)?;
        let item = self.coerce(item, &ty)?;
        Ok((ExprKind::Binary(Binary::IndexOf, Box::new(items), Box::new(item)), index))
    }

    fn library(&mut self, name: &Word, mut arguments: Vec<Expr>) -> Checking<Typed> {
        if matches!(&*name.text, "join" | "grid") && !arguments.is_empty() {
            let items = self.as_texts(arguments.remove(0))?;
            arguments.insert(0, items);
        }
        let fits = |function: &&LibraryFunction| {
            let (parameters, _) = function.signature();
            parameters.len() == arguments.len()
                && arguments.iter().zip(&parameters).all(|(given, ty)| converts(&given.ty, ty))
        };
        let function =
            LIBRARY.iter().filter(|function| *function.name == *name.text).find_or_first(fits).ok_or(Reported)?;
        let (parameters, result) = function.signature();
        Ok((ExprKind::Library(function, self.pass(arguments, &parameters, name.span)?), result))
    }

    /// Converts the items of any collection to strings.
    fn as_texts(&mut self, items: Expr) -> Checking<Expr> {
        let item = self.item_of(&items)?;
        let span = items.span;
        if matches!(items.ty, Type::List { .. }) && (item == Type::Str || is_unknown(&item)) {
            return Ok(items);
        }
        let (pattern, value) = self.temporary(&item, span);
        let text = Expr { kind: ExprKind::Format(vec![value]), ty: Type::Str, span };
        let kind = ExprKind::Comprehension(vec![Clause::For(pattern, items)], Box::new(text));
        Ok(Expr { kind, ty: Type::list(Type::Str), span })
    }
}
