//! `spacec run --instances`: a run for each line, side by side, reported in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{RwLock, mpsc};

use itertools::Itertools;
use serde_json::json;

use super::input::{Document, JsonText, failure, with_warnings};
use super::interrupt::Caller;
use super::language::language;
use super::output::{self, Both, Exit, Format, Reader};
use super::progress::progress;
use super::ranks;
use super::run::{Run, Searched};
use crate::diagnostic::Diagnostic;
use crate::limits::Limit;
use crate::locale::say;
use crate::model::{Given, Model, Refusal};
use crate::platform::{HAS_THREADS, available_threads};
use crate::search::Options;
use crate::search::distributed::Cluster;
use crate::text::printable;

const WORKER_STACK: usize = 16 << 20;

struct Instance {
    line: usize,
    params: Result<Vec<(String, Given)>, Diagnostic>,
}

struct Batch<'a> {
    run: &'a Run,
    options: Options,
    /// How many lines run at once.
    threads: usize,
    /// The model from which the others are made.
    base: Model,
    /// The params that `base` took from a line, because the file could not be opened without them.
    base_params: Vec<&'a str>,
    /// A run that needs all of the memory holds this lock for writing.
    memory: RwLock<()>,
}

impl Run {
    pub fn run_instances(&self, path: &Path, cluster: Option<&Cluster>) -> Result<Exit, Refusal> {
        let progress = progress(say!(language(), "Solving"));
        let instances = self.read_instances(path)?;
        let batch = self.batch(&instances)?;
        let base = &batch.base;
        let (what, formats) = match self.trace {
            true => ("a traced run of instances", &[Format::Json][..]),
            false => ("a run of instances", &[Format::Text, Format::Json][..]),
        };
        self.output.check(what, formats, &batch.files(path))?;
        self.strategy(base.kind())?;
        ranks::handshake(cluster, &batch.files(path))?;
        progress.suspend(|| output::show_diagnostics(&with_warnings(base, self.missing_heuristic(base))));
        progress.set_length(instances.len() as u64);

        let mut worst = Exit::Answered;
        let mut kept = String::new();
        batch.in_order(&instances, cluster, |exit, line| {
            worst = worst.max(exit);
            progress.inc(1);
            if self.output.file().is_none() {
                return progress.suspend(|| output::print(&line));
            }
            kept += &line;
            Ok(Reader::Present)
        })?;
        self.output.write(&kept)?;
        Ok(worst)
    }

    /// Solves the lines that the leader hands to this rank.
    pub fn follow_instances(&self, path: &Path, cluster: &Cluster) -> Result<(), Refusal> {
        let instances = self.read_instances(path)?;
        let batch = self.batch(&instances)?;
        if ranks::answer_handshake(cluster, Ok(&batch.files(path))) {
            while let Some(index) = cluster.next_order::<usize>() {
                cluster.reply(&batch.written(&instances[index]));
            }
        }
        Ok(())
    }

    fn read_instances(&self, path: &Path) -> Result<Vec<Instance>, Refusal> {
        let document = Document::read(path, &self.limits.watch())?;
        let read = |(line, bytes)| Instance { line, params: JsonText { document: &document, bytes }.params() };
        let instances = document.source.filled_lines().map(read).collect_vec();
        if instances.is_empty() {
            return Err(Diagnostic::error("no-instances", format!("`{}` is empty", document.source.name)).into());
        }
        Ok(instances)
    }

    fn batch<'a>(&'a self, instances: &'a [Instance]) -> Result<Batch<'a>, Refusal> {
        let (base, base_params) = self.base(instances)?;
        let mut options = self.options();
        let cores = available_threads().get();
        let threads = options.threads.map_or(cores, |threads| threads.get().min(4 * cores)).min(instances.len());
        if instances.len() > 1 {
            options.threads = Some(NonZeroUsize::MIN);
        }
        let base = base.for_instances(instances.len());
        Ok(Batch { run: self, options, threads, base, base_params, memory: RwLock::new(()) })
    }

    /// Opens the file as it is or, if it needs params, with those of the first line that lets it be opened.
    fn base<'a>(&self, instances: &'a [Instance]) -> Result<(Model, Vec<&'a str>), Refusal> {
        let given = instances.iter().filter_map(|instance| instance.params.as_deref().ok());
        let mut refusals = Vec::new();
        for params in std::iter::once(&[][..]).chain(given) {
            Caller::Shell.poll()?;
            match self.problem.open_with(params, &self.limits.watch()) {
                Ok(model) => return Ok((model, params.iter().map(|(name, _)| name.as_str()).collect())),
                Err(refusal) if refusals.len() < 2 => refusals.push(refusal),
                Err(_) => {}
            }
        }
        // What the first line met says more than that a param is missing.
        Err(refusals.swap_remove(refusals.len() - 1))
    }
}

impl Batch<'_> {
    fn files<'a>(&'a self, instances: &'a Path) -> Vec<&'a Path> {
        [self.run.problem.files(&self.base), vec![instances]].concat()
    }

    /// Gives each result to `report` as soon as those before it have been given.
    fn in_order(
        &self,
        instances: &[Instance],
        cluster: Option<&Cluster>,
        mut report: impl FnMut(Exit, String) -> Result<Reader, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let taken = AtomicUsize::new(0);
        let take = || Some(taken.fetch_add(1, Relaxed)).filter(|&index| index < instances.len());
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            if HAS_THREADS && let Some(cluster) = cluster {
                let sender = sender.clone();
                let skip_the_rest = |_| taken.store(instances.len(), Relaxed);
                let pass_on = move |index, result| sender.send((index, result)).unwrap_or_else(skip_the_rest);
                scope.spawn(move || cluster.hand_out(std::iter::from_fn(take).map(|index| (index, index)), pass_on));
            }
            // Once nobody receives, sending fails, which ends the work.
            let work = move || {
                _ = std::iter::from_fn(take).try_for_each(|index| sender.send((index, self.written(&instances[index]))))
            };
            let spawn = |_| std::thread::Builder::new().stack_size(WORKER_STACK).spawn_scoped(scope, work.clone()).ok();
            if (0..self.threads).filter_map(spawn).count() == 0 {
                work();
            }
            drop(work);
            let mut early = BTreeMap::new();
            let mut next = 0;
            for (index, result) in results {
                early.insert(index, result);
                while let Some((exit, line)) = early.remove(&next) {
                    next += 1;
                    if report(exit, line)? == Reader::Gone {
                        return Ok(());
                    }
                }
            }
            Ok(())
        })
    }

    fn written(&self, instance: &Instance) -> (Exit, String) {
        let result = self.solve(instance);
        let head = json!({ "line": instance.line });
        let in_words = |words: String| {
            say!(language(), "line {line}: {words}", line = instance.line, words = printable(&words).replace('\n', " "))
                + "\n"
        };
        let line = match (&result, self.run.output.format()) {
            (Ok(searched), Format::Json) => output::json_line(&Both { first: head, second: searched }, &[]),
            (Err(refusal), Format::Json) => output::refusal_line(refusal, &head),
            (Ok(Searched { outcome, .. }), _) => {
                in_words([outcome.summary_in(language())].into_iter().chain(outcome.answer_in(language())).join(" "))
            }
            (Err(Refusal::Limit(limit)), _) => in_words(output::stopped(*limit)),
            (Err(Refusal::Mistakes(mistakes)), _) => in_words(say!(
                language(),
                "Error: {errors}",
                errors = mistakes.iter().filter(|it| it.is_error()).map(in_brief).join("; ")
            )),
        };
        (result.as_ref().map_or_else(Exit::from, |searched| searched.outcome.status.into()), line)
    }

    /// Memory is shared, so a line that runs out of it is tried again alone: another may have been the cause.
    fn solve(&self, instance: &Instance) -> Result<Searched, Refusal> {
        let params = instance.params.as_ref().map_err(Diagnostic::clone)?;
        let shared = self.memory.read();
        let result = self.attempt(params);
        drop(shared);
        let stopped = match &result {
            Ok(searched) => searched.outcome.stopped,
            Err(Refusal::Limit(limit)) => Some(*limit),
            Err(Refusal::Mistakes(_)) => None,
        };
        if stopped != Some(Limit::Memory) || self.threads == 1 {
            return result;
        }
        let _alone = self.memory.write();
        self.attempt(params)
    }

    fn attempt(&self, params: &[(String, Given)]) -> Result<Searched, Refusal> {
        Caller::Shell.poll()?;
        let watch = self.run.limits.watch();
        let replaces_all =
            self.base_params.iter().all(|base_params| params.iter().any(|(name, _)| name == base_params));
        let model = if replaces_all {
            self.base.with_params(params, &watch)
        } else {
            self.run.problem.open_with(params, &watch)
        }?;
        let searched = self.run.search(&model, self.options.clone(), None, &watch);
        Ok(searched.map_err(|halt| failure(&model, halt))?.0)
    }
}

fn in_brief(error: &Diagnostic) -> String {
    let error = error.clone().in_language(language());
    let place = error.labels.first().filter(|label| !label.text.is_empty()).map(|label| format!(" ({})", label.text));
    format!("{error}{}", place.unwrap_or_default())
}
