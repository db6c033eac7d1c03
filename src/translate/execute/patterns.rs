//! Patterns.

use super::access::as_item;
use super::{Executor, Flow, Stop, items_of};
use crate::ir::{EnumId, Pattern, Type};
use crate::kernel::Interval;
use crate::layout::Arithmetic;
use crate::translate::terms::{Op, Term};
use crate::translate::value::Symbolic;

impl Executor<'_> {
    /// Declares the pattern's names, and gives whether the value matches.
    pub(super) fn bind(&mut self, pattern: &Pattern, value: &Symbolic, ty: &Type) -> Flow<Term> {
        match self.matches(pattern, value, ty) {
            Err(Stop::Error) => Ok(Term::Error),
            Err(Stop::Unknown) => {
                let unknown = self.unknown_here();
                self.frame.locals.extend(pattern.bound().into_iter().map(|id| (id, unknown.clone())));
                Ok(Term::Unknown)
            }
            other => other,
        }
    }

    fn matches(&mut self, pattern: &Pattern, value: &Symbolic, ty: &Type) -> Flow<Term> {
        match (pattern, ty) {
            (Pattern::Any, _) => Ok(Term::TRUE),
            (Pattern::Bind(id), _) => {
                self.frame.locals.push((*id, value.clone()));
                Ok(Term::TRUE)
            }
            (Pattern::Literal(literal), _) => self.expr(literal).and_then(|wanted| self.equal(value, &wanted)),
            (Pattern::Variant(position, parts), Type::Enum(id)) => {
                let Some((is_variant, payload)) = self.payload(value, *id, *position)? else { return Ok(Term::FALSE) };
                let types = &self.source.types.program[*id].variants[*position].payload;
                let matches = self.bind_fields(parts, &payload, types)?;
                Ok(self.terms.all([is_variant, matches]))
            }
            (Pattern::Tuple(parts) | Pattern::Variant(_, parts), _) => self.bind_fields(parts, value, ty.fields()),
            (Pattern::List { before, rest, after }, _) => {
                let items = self.definite(items_of(value)?)?;
                let Some(spare) =
                    items.len().checked_sub(before.len() + after.len()).filter(|&spare| spare == 0 || rest.is_some())
                else {
                    return Ok(Term::FALSE);
                };
                let (middle, last) = items[before.len()..].split_at(spare);
                let mut truths = Vec::new();
                for (part, item) in before.iter().zip(&items).chain(after.iter().zip(last)) {
                    truths.push(self.bind(part, &as_item(item.clone(), ty), ty.item().expect("it is a sequence"))?);
                }
                if let Some(rest) = rest {
                    truths.push(self.bind(rest, &Symbolic::list(middle.iter().cloned()), ty)?);
                }
                Ok(self.terms.all(truths))
            }
        }
    }

    fn bind_fields<'t>(
        &mut self,
        parts: &[Pattern],
        tuple: &Symbolic,
        types: impl IntoIterator<Item = &'t Type>,
    ) -> Flow<Term> {
        let fields = parts.iter().zip(types).enumerate();
        let truths = fields
            .map(|(position, (part, ty))| self.bind(part, &tuple.field(position), ty))
            .collect::<Flow<Vec<_>>>()?;
        Ok(self.terms.all(truths))
    }

    /// Whether a value is a variant, and its payload as a tuple; `None` if it surely is not.
    fn payload(&mut self, value: &Symbolic, id: EnumId, position: usize) -> Flow<Option<(Term, Symbolic)>> {
        let form = self.source.types.enum_form(id);
        match (value, &form.first_ranks) {
            (Symbolic::Int(rank), Some(first_ranks)) => {
                let ranks = Interval::new(first_ranks[position], first_ranks[position + 1] - 1);
                let is_variant = self.terms.lies_in(*rank, ranks);
                let own_rank = self.terms.apply(Op::Subtract, *rank, Term::Constant(ranks.low));
                let shape = &form.payloads[position];
                Ok((!is_variant.is_false()).then(|| (is_variant, Symbolic::unrank(&mut self.terms, shape, own_rank))))
            }
            (Symbolic::Tuple(parts), _) => {
                Ok((parts[0] == Symbolic::Tag(position)).then(|| (Term::TRUE, Symbolic::Tuple(parts[1..].into()))))
            }
            (Symbolic::Error, _) => Err(Stop::Error),
            _ => Err(Stop::Unknown),
        }
    }
}
