//! Gives the params and constants their values, each after those that it depends on.

use std::path::Path;
use std::sync::Arc;

use super::Given;
use super::evaluator::Setting;
use super::inputs::SharedParam;
use super::script::{Files, Script};
use crate::data::{self, Parsed};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::engine::runtime::Context;
use crate::ir::{Constant, ConstantId, Definition, ExprKind, Program, Requirement, Role, Space, Type};
use crate::kernel::Word;
use crate::layout::{Home, Types};
use crate::limits::{Halt, Watch};
use crate::text::{clipped, normal};

impl Setting {
    /// Works out the constants that are `stale`, and tests the requirements.
    pub fn settle(
        &mut self,
        stale: &[bool],
        script: &Script,
        params: &[SharedParam],
        files: &mut Files,
        watch: &Watch,
    ) -> Result<(), Halt> {
        let program = &*script.program;
        let mut due = requirements_by_turn(program);
        for (turn, &id) in program.evaluation_order.iter().enumerate() {
            if stale[id.0] {
                let word = self.value_of(id, script, params, files, watch)?;
                Arc::make_mut(&mut self.words)[id.0] = word;
            }
            self.types.constants[id.0].get_or_init(|| self.words[id.0]);
            while let Some((_, requirement)) = due.pop_if(|(after, _)| *after == turn) {
                self.insist_on(requirement, files, watch)?;
            }
        }
        due.into_iter().rev().try_for_each(|(_, requirement)| self.insist_on(requirement, files, watch))?;
        refuse_huge_state(&self.types)?;
        Ok(self.lay_out_state(watch)?)
    }

    fn value_of(
        &mut self,
        id: ConstantId,
        script: &Script,
        params: &[SharedParam],
        files: &mut Files,
        watch: &Watch,
    ) -> Result<Word, Halt> {
        let program = &*script.program;
        let constant = &script.program[id];
        let mut context = self.context(watch);
        context.point_at(constant.span);
        let word = match (given_for(constant, params), &constant.definition) {
            (Some(Given::File(path)), _) => self.read_data(&mut context, &*files.read(path, watch)?, &constant.ty)?,
            (Some(Given::Json(json)), _) => {
                let value = data::from_json(json, &constant.ty, program).map_err(|error| about(error, constant))?;
                self.encode_data(&mut context, &value, &constant.ty)?
            }
            (_, Definition::Load(path, span)) => {
                let path = files.system.inside(folder_of(script, *span)?, path, *span)?;
                let read =
                    files.read(&path, watch).and_then(|source| self.read_data(&mut context, &source, &constant.ty));
                read.map_err(|halt| halt.map_error(|error| error.label(*span, "loaded here")))?
            }
            (_, Definition::Expr(expr))
                if let (ExprKind::Int(number), Type::Int(None)) = (&expr.kind, &constant.ty) =>
            {
                return Ok(*number as Word);
            }
            (_, Definition::Expr(expr)) => {
                let word = self.run(&mut context, expr, Some(&constant.ty), &[])?;
                // SAFETY: the word has just been made, and checked against the type.
                return Ok(unsafe { context.intern(word, &self.types.shape(&constant.ty).boxed())? });
            }
            (_, Definition::Missing) => return Err(missing(constant).into()),
        };
        self.data[id.0] = Some(Arc::new(std::mem::take(&mut context.scratch)));
        if constant.ty.has_bounds() { self.check_ranges(&mut context, word, constant) } else { Ok(word) }
    }

    /// Returns the boxed value of a data file, in the context's scratch memory.
    fn read_data(&self, context: &mut Context, source: &Source, ty: &Type) -> Result<Word, Halt> {
        let watch = context.watch.clone();
        let mut items = Vec::new();
        let take =
            &mut |item| Ok(self.encode_data(context, &item, ty.item().unwrap_or(ty)).map(|word| items.push(word))?);
        Ok(match data::parse(source, ty, &self.types.program, &watch, take)? {
            Parsed::Whole(value) => self.encode_data(context, &value, ty)?,
            // SAFETY: the block is new, and its items have just been made for the type.
            Parsed::Items => context.block_of(&items).and_then(|block| unsafe { context.as_collection(block, ty) })?.0,
        })
    }

    fn insist_on(
        &self,
        Requirement { condition, message }: &Requirement,
        files: &Files,
        watch: &Watch,
    ) -> Result<(), Halt> {
        let mut context = self.context(watch);
        if self.run(&mut context, condition, None, &[])? != 0 {
            return Ok(());
        }
        let program = &self.types.program;
        let mut read: Vec<_> = program.constants_read(vec![condition]).into_iter().collect();
        read.sort_unstable();
        let written = files.sources.text(condition.span).map(|text| clipped(text, 100)).unwrap_or_default();
        let message = message.clone().unwrap_or_else(|| format!("the requirement `{written}` does not hold"));
        let mut error = Diagnostic::error("requirement", message).at(condition.span);
        for id in read {
            if let Role::Param(name) | Role::Const(name) = &program[id].role {
                // SAFETY: what a requirement reads has been evaluated, and this setting keeps it.
                let value = unsafe { context.decode(self.words[id.0], &program[id].ty)? };
                error = error.help(format!("{name} is {}", value.brief()));
            }
        }
        Err(error.into())
    }
}

/// Each requirement with the position in the order of evaluation after which it is tested, the earliest last. A
/// simple one is tested as soon as it can be, so that it guards the constants after it.
fn requirements_by_turn(program: &Program) -> Vec<(usize, &Requirement)> {
    let mut turns = vec![0; program.constants.len()];
    program.evaluation_order.iter().enumerate().for_each(|(turn, id)| turns[id.0] = turn);
    let turn_of = |requirement: &Requirement| {
        let uses_types =
            |kind: &ExprKind| matches!(kind, ExprKind::Values(_) | ExprKind::Call(..) | ExprKind::Variant(..));
        let is_simple = !requirement.condition.walk().any(|part| uses_types(&part.kind));
        let last_read = program.constants_read(vec![&requirement.condition]).iter().map(|id| turns[id.0]).max();
        last_read.filter(|_| is_simple).unwrap_or(usize::MAX)
    };
    let mut due: Vec<_> = program.requirements.iter().map(|requirement| (turn_of(requirement), requirement)).collect();
    due.sort_by_key(|&(turn, _)| turn);
    due.reverse();
    due
}

pub fn given_for<'p>(constant: &Constant, params: &'p [SharedParam]) -> Option<&'p Given> {
    let Role::Param(name) = &constant.role else { return None };
    params.iter().map(|param| &**param).rfind(|(given, _)| normal(given) == **name).map(|(_, given)| given)
}

fn folder_of(script: &Script, load: Span) -> Result<&Path, Diagnostic> {
    script.path.as_deref().and_then(Path::parent).ok_or_else(|| {
        let error = Diagnostic::error("no-folder", "this text is not in a folder, so it cannot load a file").at(load);
        error.help("make it a param, and give the file as --set NAME=@PATH")
    })
}

fn name_of(constant: &Constant) -> &str {
    if let Role::Param(name) | Role::Const(name) = &constant.role { name } else { "" }
}

fn about(error: Diagnostic, param: &Constant) -> Diagnostic {
    error.label(param.span, format!("in the value given for `{}`", name_of(param)))
}

fn missing(param: &Constant) -> Diagnostic {
    let name = name_of(param);
    let error = Diagnostic::error("missing-param", format!("the param `{name}` has no value")).at(param.span);
    error.help(format!("give it one with --set {name}=VALUE or --set {name}=@FILE"))
}

fn refuse_huge_state(types: &Types) -> Result<(), Diagnostic> {
    let Space::Typed(space) = &types.program.space else { return Ok(()) };
    let is_unpacked = |ty: &Type| {
        matches!(ty, Type::Array { .. } | Type::Permutation(_))
            && types.shape(ty).collection().is_some_and(|array| array.home == Home::Heap)
    };
    if !space.state.contains(&is_unpacked) && types.shape(&space.state).storage().words() <= Types::MOST_WORDS {
        return Ok(());
    }
    let message = format!("a state of this type would take more than {} MiB", (Types::MOST_WORDS * 8) >> 20);
    Err(Diagnostic::error("state-too-large", message)
        .at(space.state_span)
        .help("keep what never changes in a constant"))
}
