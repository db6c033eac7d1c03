//! The table that courses ask for: a row for each step.

use indexmap::IndexSet;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::columns::{self, Column};
use super::{MOST_DETAILS, Trace, local};
use crate::locale::{Language, say};
use crate::report::{Amount, Table};
use crate::search::{Action, Cost, Described, Event, LocalStep, Mark, Move, Node, Nodes, Player, Step};
use crate::text::clipped;

/// Lists are wrapped at this width, and all but the frontier are cut after this many lines.
const LIST_WIDTH: usize = 40;
const LIST_LINES: usize = 6;
const MOST_DOMAINS: usize = 12;
const DEEPEST_INDENT: usize = 20;
const EMPTY_ROW: [String; columns::COUNT] = [const { String::new() }; columns::COUNT];

impl Trace {
    /// The steps, as a textbook tabulates them.
    pub fn table(&self, language: Language) -> Table {
        self.indexed_table(language).0
    }

    /// The table, and for each row the position of its event.
    pub(crate) fn indexed_table(&self, language: Language) -> (Table, Vec<usize>) {
        let mut writer = Writer { language, row: EMPTY_ROW, closed: IndexSet::new(), details: 0 };
        let mut rows = Vec::new();
        let mut events = Vec::new();
        let mut numbers = 1_usize..;
        for ((index, event), left) in self.events.iter().enumerate().zip(self.positions_left()) {
            writer.event(event, left);
            // These share a row with the event that follows.
            if !matches!(event, Event::Round { .. } | Event::Estimate { .. }) && !self.enters_leaf(index) {
                match own_step(event) {
                    None => writer.put(Column::Step, numbers.next().unwrap_or_default()),
                    // An optimiser counts its own steps; among numbered rows, that count would confuse.
                    Some(step) if numbers.start == 1 => writer.put(Column::Step, step),
                    Some(_) => {}
                }
                rows.push(std::mem::replace(&mut writer.row, EMPTY_ROW));
                events.push(index);
            }
        }
        (Table::new(columns::headings(language), rows), events)
    }
}

struct Writer {
    language: Language,
    row: [String; columns::COUNT],
    closed: IndexSet<String>,
    details: usize,
}

impl Writer {
    fn event(&mut self, event: &Event, left: Option<&Described>) {
        match event {
            Event::Round { limit, value } => {
                self.closed.clear();
                self.put(Column::Round, format!("{} {}", self.language.translate(limit), Amount::from(*value)));
            }
            Event::Step(step) => self.step(step),
            Event::Estimate { .. } => {}
            Event::Reduce { depth, state, rules } => {
                let rules = rules.iter().map(|(rule, cost, parts)| self.rule(rule, parts, Some(*cost)));
                let omitted = rules.len().saturating_sub(LIST_LINES);
                let more = (omitted > 0).then(|| self.language.translate(format!("… {omitted} more")));
                let rules = rules.take(LIST_LINES).chain(more).join("\n");
                self.put(Column::Subproblem, indented(*depth, &state.name()));
                self.put(
                    Column::Remark,
                    if rules.is_empty() { say!(self.language, "no rule applies") } else { &rules },
                );
            }
            Event::Try { depth, rule, parts } => {
                self.put(Column::Subproblem, indented(depth + 1, ""));
                self.put(Column::Remark, format!("{} {}", say!(self.language, "try"), self.rule(rule, parts, None)));
            }
            Event::Mark { depth, state, mark } => {
                self.put(Column::Subproblem, indented(*depth, &state.name()));
                self.put(Column::Remark, self.mark(mark));
            }
            Event::Enter { depth, state, player, window, .. } => {
                self.position(*depth, Some(state), *window);
                self.put(Column::Player, if *player == Player::Max { "Max" } else { "Min" });
            }
            Event::Chance { depth, state, .. } => {
                self.position(*depth, Some(state), None);
                self.put(Column::Player, say!(self.language, "Chance"));
            }
            Event::Leave { depth, value, leaf, window, pruned } => {
                self.position(*depth, left, *window);
                self.amount(Column::Value, Some(*value));
                let pruned = self.list(pruned.iter().map(Described::name));
                let remark = self.leaf_or_backed_up(*leaf);
                let cut = if pruned.is_empty() { pruned } else { format!("; {} {pruned}", say!(self.language, "cut")) };
                self.put(Column::Remark, format!("{remark}{cut}"));
            }
            Event::Settle { state, player, value, leaf } => {
                self.position(0, Some(state), None);
                self.put(Column::Player, format!("{player:?}"));
                self.amount(Column::Value, Some(*value));
                self.put(Column::Remark, self.leaf_or_backed_up(*leaf));
            }
            Event::Improve { value, state, bound, .. } => {
                self.amount(Column::Best, Some(*value));
                self.amount(Column::Bound, *bound);
                self.put(Column::State, state.as_ref().map(Described::name).unwrap_or_default());
                self.put(Column::Remark, say!(self.language, "best so far"));
            }
            Event::Local { detail, .. } => self.local(detail),
            Event::Stage { name, level, current, best, .. } => {
                self.put(Column::Stage, format!("{} {}", self.language.translate(name), Amount::from(*level)));
                self.amount(Column::Value, Some(*current));
                self.amount(Column::Best, Some(*best));
            }
        }
    }

    fn local(&mut self, detail: &LocalStep) {
        for (column, cell) in
            local::cells(detail, self.language, |states| self.wrapped(states.into_iter(), 0, usize::MAX))
        {
            self.put(column, cell);
        }
        self.details += 1;
        if self.details == MOST_DETAILS {
            let last = say!(self.language, "the later steps are not shown in detail");
            self.put(Column::Remark, format!("{}\n{last}", self.row[Column::Remark as usize]).trim_start());
        }
    }

    fn step(&mut self, step: &Step) {
        self.put(Column::Taken, keyed(&step.node));
        self.successors(&step.successors);
        self.put(Column::Dropped, self.list(step.dropped.iter().map(|node| node.state.name())));
        self.put(Column::Sorted, self.list(step.sorted.as_deref().unwrap_or_default().iter().map(keyed)));
        self.put(
            Column::Frontier,
            self.wrapped(step.frontier.first.iter().map(keyed), step.frontier.omitted, usize::MAX),
        );
        if step.closes {
            self.closed.insert(step.node.state.name());
        }
        self.put(Column::Closed, self.list(self.closed.iter().cloned()));
        let domains =
            step.domains.iter().take(MOST_DOMAINS).map(|it| clipped(&it.to_string(), 2 * LIST_WIDTH).into_owned());
        self.put(Column::Domains, domains.chain(self.more(step.domains.len().saturating_sub(MOST_DOMAINS))).join("\n"));
        self.amount(Column::Bound, step.bound);
        match step.action {
            Action::Expand => {}
            Action::Goal => self.put(Column::Remark, say!(self.language, "goal")),
            Action::Prune => self.put(Column::Remark, say!(self.language, "pruned")),
        }
    }

    /// Where the strategy adds up costs, each successor has a line with its k, g, h and f.
    fn successors(&mut self, successors: &[Node]) {
        if successors.iter().all(|node| node.g.is_none()) {
            return self.put(Column::Successors, self.list(successors.iter().map(keyed)));
        }
        let (shown, omitted) = successors.split_at(successors.len().min(Nodes::MOST_SHOWN));
        let names = shown.iter().map(|node| node.state.name()).chain(self.more(omitted.len())).join("\n");
        self.put(Column::Successors, names);
        let measures = shown.iter().map(|node| [node.by.as_ref().map(|&(_, k)| k), node.g, node.h, node.f]);
        for (index, column) in [Column::K, Column::G, Column::H, Column::F].into_iter().enumerate() {
            self.put(column, measures.clone().filter_map(|measures| measures[index]).map(Amount::from).join("\n"));
        }
    }

    fn position(&mut self, depth: usize, state: Option<&Described>, window: Option<(Cost, Cost)>) {
        self.put(Column::Position, indented(depth, &state.map(Described::name).unwrap_or_default()));
        self.amount(Column::Alpha, window.map(|(alpha, _)| alpha));
        self.amount(Column::Beta, window.map(|(_, beta)| beta));
    }

    fn rule(&self, rule: &Move, parts: &[Described], cost: Option<Cost>) -> String {
        let parts = self.list(parts.iter().map(Described::name));
        let rule = format!("{} → {parts}", rule.name());
        format!("{}{}", rule.trim_start(), self.cost(cost.filter(|&cost| cost != 1.0)))
    }

    fn mark(&self, mark: &Mark) -> String {
        let by = |verdict: &str, rule: &Move, cost| {
            let by = rule.label.as_ref().map(|_| format!(" {} {}", say!(self.language, "by"), rule.name()));
            format!("{}{}{}", verdict, by.unwrap_or_default(), self.cost(cost))
        };
        match mark {
            Mark::Solved { rule, cost } => by(say!(self.language, "solvable"), rule, *cost),
            Mark::Revised { rule, cost } => by(say!(self.language, "revised"), rule, Some(*cost)),
            Mark::Terminal => say!(self.language, "solvable: terminal").into(),
            Mark::Unsolvable => say!(self.language, "unsolvable").into(),
            Mark::Cycle => say!(self.language, "fails for now: it is its own ancestor").into(),
            Mark::Provisional => say!(self.language, "fails for now").into(),
            Mark::CutOff => say!(self.language, "fails for now: too deep").into(),
            Mark::Remembered { solvable } => {
                let verdict =
                    if *solvable { say!(self.language, "solvable") } else { say!(self.language, "unsolvable") };
                format!("{}, {}", verdict, say!(self.language, "as found before"))
            }
        }
    }

    fn cost(&self, cost: Option<Cost>) -> String {
        cost.map(|cost| format!(" ({} {})", say!(self.language, "cost"), Amount::from(cost))).unwrap_or_default()
    }

    fn list(&self, states: impl ExactSizeIterator<Item = String>) -> String {
        self.wrapped(states, 0, LIST_LINES)
    }

    /// As many items as fit, with lines broken between them; then how many more there are.
    fn wrapped(&self, mut items: impl ExactSizeIterator<Item = String>, omitted: usize, most_lines: usize) -> String {
        let mut lines: Vec<String> = Vec::new();
        let mut left_out = omitted;
        while let Some(item) = items.next() {
            let is_full = lines.len() == most_lines;
            match lines.last_mut() {
                Some(line) if line.width() + item.width() < LIST_WIDTH => {
                    line.extend([", ", &item]);
                }
                _ if is_full => {
                    left_out += 1 + items.len();
                    break;
                }
                _ => lines.push(item),
            }
        }
        lines.into_iter().chain(self.more(left_out)).join(",\n")
    }

    fn more(&self, count: usize) -> Option<String> {
        (count > 0).then(|| say!(self.language, "… {count} more", count))
    }

    fn amount(&mut self, column: Column, amount: Option<Cost>) {
        amount.into_iter().for_each(|amount| self.put(column, Amount::from(amount)));
    }

    fn put(&mut self, column: Column, cell: impl ToString) {
        self.row[column as usize] = cell.to_string();
    }

    fn leaf_or_backed_up(&self, is_leaf: bool) -> &'static str {
        if is_leaf { say!(self.language, "leaf") } else { say!(self.language, "backed up") }
    }
}

fn own_step(event: &Event) -> Option<u64> {
    if let Event::Local { step, .. } = event { Some(*step) } else { super::sample(event).map(|(_, step)| step) }
}

/// A state with the measure that orders it: `D(13)`.
fn keyed(node: &Node) -> String {
    let name = node.state.name();
    let gap = if name.contains(' ') { " " } else { "" };
    match node.f.or(node.h).or(node.g) {
        Some(key) => format!("{name}{gap}({})", Amount::from(key)),
        None => name,
    }
}

fn indented(depth: usize, text: &str) -> String {
    let beyond = if depth > DEEPEST_INDENT { format!("[{depth}] ") } else { String::new() };
    format!("{}{beyond}{text}", "│ ".repeat(depth.min(DEEPEST_INDENT)))
}
