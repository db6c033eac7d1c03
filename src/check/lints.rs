//! Warnings: what is allowed, but is seldom what was meant.

use super::Checker;
use super::items::ItemKind;
use super::names::Global;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Clause, End, Expr, ExprKind, Type};
use crate::syntax::ast;
use crate::text::folded;

impl Checker<'_> {
    pub(super) fn warn_of_unused_items(&mut self) {
        let mut is_used = vec![false; self.items.len()];
        for (user, item) in self.items.iter().enumerate() {
            item.uses.iter().filter(|(used, _)| used.0 != user).for_each(|(used, _)| is_used[used.0] = true);
        }
        let unused_items =
            self.items.iter().zip(is_used).filter(|(item, used)| !used && !matches!(item.kind, ItemKind::Root));
        let named = unused_items.filter_map(|(item, _)| Some((item.name.as_ref()?, item.span)));
        self.diagnostics
            .extend(named.filter(|(name, _)| !name.starts_with('_')).map(|(name, span)| unused(name, span)));

        // A variant `Left` beside a field `left` is usual.
        for variants in [true, false] {
            let is_variant = |global: &Global| matches!(global, Global::Variant(..));
            let names = self.globals.values.iter().filter(|(_, (global, _))| is_variant(global) == variants);
            let names: Vec<_> = names.map(|(name, (_, span))| (&**name, *span)).collect();
            self.diagnostics.extend(look_alikes(names.len(), |at| names[at]));
        }
    }

    pub(super) fn warn_if_out_of_range(&mut self, literal: &Expr, ty: &Type) {
        let (&ExprKind::Int(number), Type::Int(Some(bounds))) = (&literal.kind, ty) else { return };
        let is_above = |high| number > high || number == high && bounds.end == End::Excluded;
        if self.literal(bounds.low).is_some_and(|low| number < low) || self.literal(bounds.high).is_some_and(is_above) {
            let message = format!("this never matches: {number} is outside `{}`", self.describe(ty));
            self.report(Diagnostic::warning("never-matches", message).at(literal.span));
        }
    }
}

pub fn unused(name: &str, span: Span) -> Diagnostic {
    Diagnostic::warning("unused", format!("`{name}` is never used"))
        .at(span)
        .help("remove it, or start its name with `_`")
}

pub fn shadowed_arm(span: Span, earlier: Span) -> Diagnostic {
    Diagnostic::warning("never-matches", "this is never reached, since the first pattern that fits counts")
        .at(span)
        .label(earlier, "this fits first")
}

pub fn never_fires(clause: &Clause) -> Option<Diagnostic> {
    let (Clause::For(_, expr) | Clause::When(expr)) = clause else { return None };
    let why = match &expr.kind {
        ExprKind::Bool(false) => "its condition is always false",
        ExprKind::Range(low, high, end) => match (&low.kind, &high.kind) {
            (ExprKind::Int(low), ExprKind::Int(high)) if low > high || low == high && *end == End::Excluded => {
                "its range is empty; a range counts upwards"
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(Diagnostic::warning("never-fires", format!("this rule can never fire: {why}")).at(expr.span))
}

/// `A -> B | C cost 5` reads as if both cost 5.
pub fn lone_clause(rule: &ast::Rule) -> Option<Diagnostic> {
    let first_clause = |alternative: &ast::Alternative| {
        let clause = alternative.clauses.last().map(|clause| match clause {
            ast::Clause::For(..) => ("for", clause.expr().span),
            ast::Clause::Let(..) => ("let", clause.expr().span),
            ast::Clause::When(condition) => ("when", condition.span),
        });
        clause.or(alternative.cost.as_ref().map(|cost| ("cost", cost.span)))
    };
    let (last, others @ [first, ..]) = rule.alternatives.split_last()? else { return None };
    let (word, span) = first_clause(last).filter(|_| others.iter().all(|other| first_clause(other).is_none()))?;
    let (others_get, silencer) =
        if word == "cost" { ("this costs 1", "cost 1") } else { ("this has none", "when true") };
    Some(
        Diagnostic::warning("lone-clause", format!("this `{word}` covers only the last alternative"))
            .at(span)
            .label(first.span, others_get)
            .help(format!("each alternative has its own clauses: repeat it for the others, or give them `{silencer}`")),
    )
}

/// Pairs among `count` names that differ only by case or accents.
pub fn look_alikes<'a>(count: usize, name: impl Fn(usize) -> (&'a str, Span)) -> Vec<Diagnostic> {
    const MOST: usize = 10;
    let mut by_hash: Vec<_> = (0..count).map(|at| (folded(name(at).0).fold(0, mix), at)).collect();
    by_hash.sort_unstable();
    let pairs = by_hash.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| (name(pair[0].1), name(pair[1].1)));
    let warn = |((first, first_span), (second, span))| {
        Diagnostic::warning("similar-names", format!("`{second}` and `{first}` differ only by case or accents"))
            .at(span)
            .label(first_span, "the other one")
            .help("they are two different names; if one is meant, spell it the same way everywhere")
    };
    pairs.filter(|((a, _), (b, _))| folded(a).eq(folded(b))).take(MOST).map(warn).collect()
}

fn mix(hash: u64, character: char) -> u64 {
    (hash ^ u64::from(character)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
}
