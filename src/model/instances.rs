//! One model from another, for a run over many instances: only what the new params change is done again.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashSet;
use itertools::Itertools;

use super::constants::given_for;
use super::evaluator::Setting;
use super::inputs::SharedParam;
use super::script::Files;
use super::space::SpaceModel;
use super::{Given, Refusal};
use crate::ir::{Constant, ConstantId, Definition, Program, Role, Space, Type};
use crate::limits::{Halt, Watch};
use crate::platform::lock;

const MOST_SHARED_WORDS: usize = 1 << 24;

/// The code made for the latest few instances.
#[derive(Default)]
pub struct Variations {
    dependencies: OnceLock<Dependencies>,
    recent: Mutex<Vec<(Key, Setting, Files)>>,
}

/// The params given. Those that code is made for have their values here; the others are read at run time.
type Key = Vec<(ConstantId, Option<Given>)>;

struct Dependencies {
    /// For each constant, those that its definition reads.
    reads: Vec<HashSet<ConstantId>>,
    /// For each param, whether code would be slower, or wrong, if it did not know the value.
    shapes_code: Vec<bool>,
}

impl SpaceModel {
    /// The model with some params replaced.
    pub fn with_params(&self, params: &[(String, Given)], watch: &Watch) -> Result<Self, Refusal> {
        let script = &*self.script;
        let params = &params.iter().cloned().map(Arc::new).collect_vec();
        let all = [&self.params[..], params].concat();
        let given = script
            .program
            .constants
            .iter()
            .zip(0..)
            .filter_map(|(constant, id)| Some((ConstantId(id), given_for(constant, params)?)));
        let given = given.collect_vec();
        // A text must be checked, and so must a name that is no param.
        if self.is_crowded()
            || given.len() < params.len()
            || given.iter().any(|(_, given)| matches!(given, Given::Text(_)))
        {
            return self.reload(&Self { params: all, ..self.clone() }.inputs(), watch);
        }
        let mut files = self.files.clone();
        let setting = self.vary(&given, &all, &mut files, watch).map_err(|halt| script.refusal(halt, &files))?;
        Ok(Self {
            script: self.script.clone(),
            params: all,
            files,
            first_heap_words: setting.heap.words(),
            setting,
            variations: Arc::default(),
            instances: self.instances.clone(),
        })
    }

    /// The states of earlier instances stay on a shared heap, so once that is large each gets its own.
    pub fn is_crowded(&self) -> bool {
        self.setting.heap.words() > self.first_heap_words + MOST_SHARED_WORDS
    }

    fn vary(
        &self,
        given: &[(ConstantId, &Given)],
        params: &[SharedParam],
        files: &mut Files,
        watch: &Watch,
    ) -> Result<Setting, Halt> {
        const MOST_KEPT: usize = 4;
        let program = &*self.script.program;
        let dependencies = self.variations.dependencies.get_or_init(|| Dependencies::of(program));
        let key: Key =
            given.iter().map(|&(id, given)| (id, dependencies.shapes_code[id.0].then(|| given.clone()))).collect();
        let varying =
            dependencies.affected(program, key.iter().filter(|(_, fixed)| fixed.is_none()).map(|&(id, _)| id));

        let recent = || lock(&self.variations.recent);
        let known = recent()
            .iter()
            .find(|(theirs, ..)| *theirs == key)
            .map(|(_, setting, files)| (setting.clone(), files.clone()));
        if let Some((mut setting, read)) = known {
            *files = read;
            return setting.settle(&varying, &self.script, params, files, watch).map(|()| setting);
        }
        let mut stale = dependencies.affected(program, given.iter().map(|&(id, _)| id));
        if program.constants.iter().zip(&stale).any(|(constant, &stale)| stale && constant.role == Role::Bound) {
            let is_plain_data =
                |id: usize| self.setting.data[id].is_some() && !depends_on_bounds(&program.constants[id].ty);
            stale.iter_mut().enumerate().for_each(|(id, stale)| *stale |= !is_plain_data(id));
        }
        let mut setting = Setting::new(&self.script, self.setting.heap.clone(), varying);
        (setting.words, setting.data) = (self.setting.words.clone(), self.setting.data.clone());
        setting.settle(&stale, &self.script, params, files, watch)?;
        let mut recent = recent();
        recent.insert(0, (key, setting.clone(), files.clone()));
        recent.truncate(MOST_KEPT);
        Ok(setting)
    }
}

impl Dependencies {
    fn of(program: &Program) -> Self {
        let reads_of = |constant: &Constant| match &constant.definition {
            Definition::Expr(expr) => program.constants_read(vec![expr]),
            _ => HashSet::default(),
        };
        let reads = program.constants.iter().map(reads_of).collect_vec();
        let searched = match &program.space {
            Space::Typed(space) => program.constants_read(space.searched()),
            Space::Named(_) => HashSet::default(),
        };
        let is_table = |ty: &Type| ty.contains(&|part| part.member().is_some());
        let mut shapes_code = vec![false; program.constants.len()];
        for &id in program.evaluation_order.iter().rev() {
            shapes_code[id.0] |= program[id].role == Role::Bound || searched.contains(&id) && is_table(&program[id].ty);
            if shapes_code[id.0] {
                reads[id.0].iter().for_each(|read| shapes_code[read.0] = true);
            }
        }
        Self { reads, shapes_code }
    }

    /// Some params, and every constant that depends on them.
    fn affected(&self, program: &Program, params: impl Iterator<Item = ConstantId>) -> Vec<bool> {
        let mut affected = vec![false; program.constants.len()];
        params.for_each(|id| affected[id.0] = true);
        for id in &program.evaluation_order {
            affected[id.0] |= self.reads[id.0].iter().any(|read| affected[read.0]);
        }
        affected
    }
}

/// An enum's values are numbered by the bounds in its payloads.
fn depends_on_bounds(ty: &Type) -> bool {
    ty.has_bounds() || ty.contains(&|part| matches!(part, Type::Enum(_)))
}
