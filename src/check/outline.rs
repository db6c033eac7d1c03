//! Sorts the declarations by what they say of the problem, and decides its kind.

use std::sync::Arc;

use super::named::GraphBuilder;
use super::names::duplicate;
use super::{Checker, Checking};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::kind::{Direction, Kind};
use crate::syntax::Keyword;
use crate::syntax::ast::{self, Declaration, DeclarationKind};

#[derive(Default)]
pub struct Outline<'a> {
    pub kind: Kind,
    pub state: Option<&'a ast::Type>,
    pub start: Option<&'a ast::Expr>,
    pub goals: Vec<Keyed<'a, ast::Selection>>,
    /// What replaces the goals.
    pub given_goal: Option<Arc<Source>>,
    pub maximizers: Vec<Keyed<'a, ast::Selection>>,
    pub constraints: Vec<&'a ast::Expr>,
    pub requirements: Vec<&'a ast::Expr>,
    /// Rules and operators.
    pub rules: Vec<&'a Declaration>,
    pub heuristics: Vec<Keyed<'a, ast::Measure>>,
    pub objective: Option<Keyed<'a, ast::Measure>>,
    pub payoff: Option<Keyed<'a, ast::Measure>>,
    pub show: Option<Keyed<'a, ast::Measure>>,
    pub preferences: Vec<&'a ast::Preference>,
    pub canonical: Option<&'a ast::Expr>,
    /// The first alternative with `,` or `each` that does not give every part a chance.
    pub conjunction: Option<Span>,
    /// The first `with`.
    chance: Option<Span>,
    /// Where a message about the whole file points.
    pub top: Span,
    /// Whether there are rules between named states.
    has_edges: bool,
    broken: Vec<Option<Keyword>>,
}

pub struct Measures<M> {
    pub heuristics: Vec<M>,
    pub objective: Option<(Direction, M)>,
    pub payoff: Option<M>,
    pub show: Option<M>,
}

/// The body of a declaration, with its keyword.
pub struct Keyed<'a, T> {
    pub keyword: Keyword,
    pub keyword_span: Span,
    pub body: &'a T,
}

impl<'a> Outline<'a> {
    /// `graph` has the rules that are not among the declarations.
    pub fn new(checker: &mut Checker, declarations: &'a [Declaration], graph: Option<&GraphBuilder>) -> Self {
        let conjunction = graph.and_then(|graph| graph.conjunction);
        let has_edges = graph.is_some_and(|graph| !graph.edges.is_empty());
        let chance = graph.and_then(|graph| graph.chance);
        let mut outline = Self { conjunction, chance, has_edges, top: checker.file.span(0..0), ..Self::default() };
        declarations.iter().for_each(|declaration| outline.add(checker, declaration));
        outline.kind = match (&outline.payoff, &outline.objective, outline.conjunction) {
            _ if outline.is_broken(Keyword::Payoff) => Kind::Game,
            (Some(_), _, _) => Kind::Game,
            (_, Some(_), _) => Kind::Optimisation,
            _ if outline.chance.is_some() => Kind::Policy,
            (_, _, Some(_)) => Kind::Reduction,
            _ if outline.has_only_constraints() && checker.replacements.goal.is_none() => Kind::Satisfaction,
            _ => Kind::Path,
        };
        outline.given_goal = checker.replacements.goal.clone();
        outline.check_heuristic_names(checker);
        outline.check_against_kind(checker);
        outline.check_completeness(checker);
        outline
    }

    pub fn is_broken(&self, keyword: Keyword) -> bool {
        self.broken.contains(&Some(keyword))
    }

    /// Where the first `prefer` or `canonical` is.
    pub fn first_claim(&self) -> Option<Span> {
        self.preferences.first().map(|preference| &preference.field).or(self.canonical).map(|claim| claim.span)
    }

    /// Whether the candidates of an optimisation are the states that its rules reach from its start.
    fn follows_rules(&self, checker: &Checker) -> bool {
        let has_start = self.start.is_some() || checker.replacements.start.is_some() || self.is_broken(Keyword::Start);
        has_start
            && (self.has_edges || !self.rules.is_empty() || self.has_broken_rule() || self.is_broken(Keyword::Operator))
    }

    fn has_only_constraints(&self) -> bool {
        let has_constraints = !self.constraints.is_empty() || self.is_broken(Keyword::Constraint);
        let may_seek = [Keyword::Goal, Keyword::Terminal, Keyword::Operator, Keyword::Minimize, Keyword::Maximize];
        let may_seek = self.has_broken_rule() || may_seek.into_iter().any(|keyword| self.is_broken(keyword));
        has_constraints && self.goals.is_empty() && self.rules.is_empty() && !self.has_edges && !may_seek
    }

    pub fn has_broken_rule(&self) -> bool {
        self.broken.contains(&None)
    }

    /// Checks each measure.
    pub fn measures<'c, M>(
        &self,
        checker: &mut Checker<'c>,
        mut check: impl FnMut(&mut Checker<'c>, &Keyed<ast::Measure>) -> Checking<M>,
    ) -> Checking<Measures<M>> {
        let heuristics = checker.each(&self.heuristics, &mut check);
        let [objective, payoff, show] = [&self.objective, &self.payoff, &self.show]
            .map(|measure| measure.as_ref().map(|measure| check(checker, measure)).transpose());
        let objective = objective?.filter(|_| self.kind == Kind::Optimisation).map(|it| (self.direction(), it));
        Ok(Measures { heuristics: heuristics?, objective, payoff: payoff?, show: show? })
    }

    fn direction(&self) -> Direction {
        match &self.objective {
            Some(Keyed { keyword: Keyword::Maximize, .. }) => Direction::Maximize,
            _ => Direction::Minimize,
        }
    }

    fn add(&mut self, checker: &mut Checker, declaration: &'a Declaration) {
        let mut once = |what, first: Option<Span>, again| {
            first.map(|first| {
                checker.report(
                    Diagnostic::error("duplicate-declaration", format!("a file has only one {what}"))
                        .at(again)
                        .label(first, "the first is here"),
                )
            })
        };
        match &declaration.kind {
            DeclarationKind::State(ty) => {
                once("`state`", self.state.replace(ty).map(|first| first.span), ty.span);
            }
            DeclarationKind::Start(start) => {
                once("`start`", self.start.replace(start).map(|first| first.span), start.span);
            }
            DeclarationKind::Goal(selection) => self.goals.extend(Keyed::new(declaration, selection)),
            DeclarationKind::Maximizer(selection) => self.maximizers.extend(Keyed::new(declaration, selection)),
            DeclarationKind::Constraint(condition) => self.constraints.push(condition),
            DeclarationKind::Require(condition) => self.requirements.push(condition),
            DeclarationKind::Operator(_) => self.rules.push(declaration),
            DeclarationKind::Rule(rule) => {
                self.conjunction = self.conjunction.or_else(|| conjunction(rule));
                self.chance = self.chance.or_else(|| chance(rule));
                self.rules.push(declaration);
            }
            DeclarationKind::Measure(measure) => {
                let Some(measure) = Keyed::new(declaration, measure) else { return };
                let (what, slot) = match measure.keyword {
                    Keyword::Heuristic => return self.heuristics.push(measure),
                    Keyword::Payoff => ("`payoff`", &mut self.payoff),
                    Keyword::Show => ("`show`", &mut self.show),
                    _ => ("`minimize` or `maximize`", &mut self.objective),
                };
                let again = measure.keyword_span;
                once(what, slot.replace(measure).map(|first| first.keyword_span), again);
            }
            DeclarationKind::Prefer(preferences) => self.preferences.extend(preferences),
            DeclarationKind::Canonical(value) => {
                once("`canonical`", self.canonical.replace(value).map(|first| first.span), value.span);
            }
            DeclarationKind::Broken(_) => self.broken.push(declaration.keyword),
            DeclarationKind::Constant(_)
            | DeclarationKind::Alias(..)
            | DeclarationKind::Enum(..)
            | DeclarationKind::Function(_) => {}
        }
    }

    fn check_heuristic_names(&self, checker: &mut Checker) {
        let mut seen = foldhash::HashMap::default();
        for Keyed { keyword_span, body, .. } in &self.heuristics {
            let (name, span) = body.name.as_ref().map_or(("heuristic", *keyword_span), |name| (&name.text, name.span));
            if name == "none" {
                let message = "a heuristic cannot be called `none`, since `--heuristic none` means no heuristic";
                checker.report(Diagnostic::error("duplicate-name", message).at(span));
            } else if let Some(first) = seen.insert(name, span) {
                let error = duplicate(&format!("the name `{name}`"), span, first);
                checker.report(error.help("give each heuristic its own name: `heuristic simple = …`"));
            }
        }
    }

    fn check_against_kind(&self, checker: &mut Checker) {
        let kind = self.kind;
        let unfit = |what: &str, span| Diagnostic::error("wrong-kind", format!("{what}, but this is {kind}")).at(span);
        let ignored = |measure: &Keyed<ast::Measure>| {
            Diagnostic::warning("unused", format!("`{}` has no effect in {kind}", measure.keyword.text()))
                .at(measure.keyword_span)
        };
        if let (Kind::Optimisation, Some(span)) = (kind, self.chance) {
            let error = unfit("`with` lets chance pick what a move leads to", span);
            checker.report(error.help("chance belongs in a game, or in a problem with goals and costs"));
        } else if let (Some(first), Some(span)) = (self.chance, self.conjunction) {
            let error = Diagnostic::error("missing-chance", "a part of this rule has no chance").at(span);
            let error = if span.start <= first.start && first.end <= span.end {
                error
            } else {
                error.label(first, "this makes the parts of rules outcomes")
            };
            checker.report(error.help("give every part a `with`, or separate a choice of moves with `|`"));
        } else if let (Kind::Optimisation | Kind::Game, Some(span)) = (kind, self.conjunction) {
            checker.report(
                unfit("`,` and `each` split a state into subproblems", span)
                    .help("separate a choice of moves with `|`"),
            );
        }
        if let Some(maximizer) = self.maximizers.first().filter(|_| kind != Kind::Game) {
            checker
                .report(unfit("`maximizer` belongs in a game", maximizer.keyword_span).help("a game has a `payoff`"));
        }
        let follows_rules = self.follows_rules(checker);
        if let Some(span) =
            self.first_claim().filter(|_| kind != Kind::Path && !(kind == Kind::Optimisation && follows_rules))
        {
            let error = unfit("`prefer` and `canonical` shorten a search along moves", span);
            checker.report(error.help("they are for a path problem, or an optimisation with a `start` and rules"));
        }
        match (kind, &self.objective) {
            (Kind::Optimisation, _) if follows_rules => {}
            (Kind::Optimisation, Some(objective)) => {
                let given = checker.replacements.goal.as_ref().map(|goal| goal.whole());
                if let Some(span) = given.or(self.goals.first().map(|goal| goal.keyword_span)) {
                    let error = Diagnostic::error(
                        "wrong-kind",
                        "a goal is reached by moves, but this optimisation has none to follow",
                    )
                    .at(span)
                    .label(objective.keyword_span, "this asks for the best state");
                    checker.report(error.help("add a `start` and rules; or, to restrict the states, use `constraint`"));
                }
                self.heuristics.iter().for_each(|heuristic| _ = checker.report(ignored(heuristic)));
            }
            (_, Some(objective)) => _ = checker.report(ignored(objective)),
            (Kind::Satisfaction, _) => {
                self.heuristics.iter().for_each(|heuristic| _ = checker.report(ignored(heuristic)))
            }
            _ => {}
        }
    }

    fn check_completeness(&self, checker: &mut Checker) {
        let may_hide = |keywords: &[Keyword]| keywords.iter().any(|keyword| self.is_broken(*keyword));
        let may_optimise = self.kind == Kind::Optimisation || may_hide(&[Keyword::Minimize, Keyword::Maximize]);
        if may_optimise || self.kind == Kind::Satisfaction {
            return;
        }
        if self.start.is_none() && checker.replacements.start.is_none() && !may_hide(&[Keyword::Start]) {
            let error = Diagnostic::error("missing-start", "the file does not say where to start").at(self.top);
            checker.report(error.help("add `start` and a state, as in `start A`"));
        }
        let has_goal = !self.goals.is_empty()
            || checker.replacements.goal.is_some()
            || may_hide(&[Keyword::Goal, Keyword::Terminal]);
        if matches!(self.kind, Kind::Path | Kind::Policy) && !has_goal && self.maximizers.is_empty() {
            let error = Diagnostic::error("missing-goal", "the file does not say what to look for").at(self.top);
            checker.report(
                error.help("add a `goal`; or `minimize` or `maximize` for the best state, or `payoff` for a game"),
            );
        }
    }
}

impl<'a, T> Keyed<'a, T> {
    fn new(declaration: &Declaration, body: &'a T) -> Option<Self> {
        let keyword = declaration.keyword?;
        let start = declaration.span.start;
        Some(Self { keyword, keyword_span: Span { start, end: start + keyword.text().len() as u32 }, body })
    }
}

/// The first chance in a rule.
pub fn chance(rule: &ast::Rule) -> Option<Span> {
    rule.alternatives
        .iter()
        .flat_map(|alternative| &alternative.parts)
        .find_map(|part| Some(part.chance.as_ref()?.span))
}

/// The first alternative of a rule that has `,` or `each`, and a part without a chance.
pub fn conjunction(rule: &ast::Rule) -> Option<Span> {
    let splits = |parts: &[ast::Part]| {
        (parts.len() > 1 || parts[0].each.is_some()) && parts.iter().any(|part| part.chance.is_none())
    };
    rule.alternatives.iter().find(|alternative| splits(&alternative.parts)).map(|alternative| alternative.span)
}
