//! The question of an exercise: all that a student needs in order to search by hand, and nothing of the answer.

use std::collections::VecDeque;

use itertools::Itertools;

use super::figure::{Arrangement, Figure, Look, Node, label};
use super::graph::{Graph, chances};
use super::space::unless_empty;
use crate::kind::Kind;
use crate::limits::{Halt, Watch};
use crate::locale::{Language, say};
use crate::report::Amount;
use crate::search::explicit_graph::{ExplicitGraph, Vertex};
use crate::search::{
    Choice, Cost, Game, Lotteries, Options, Player, Position, Problem, Run, Successors, Word, chance_text, lacks,
};

impl Figure {
    /// The graph with its costs and estimates, the AND/OR graph, or the game tree with its players and payoffs. Its
    /// title is left for the caller to set.
    ///
    /// ```
    /// use spacec::picture::Figure;
    /// use spacec::{Language, Model, Watch};
    ///
    /// let model: Model = "start a; goal b; a -> b cost 4; heuristic { a: 3, b: 0 }".parse()?;
    /// let watch = Watch::unlimited();
    /// let figure = Figure::of_question(&mut *model.problem(None, &watch)?, &watch, Language::En)?;
    /// assert!(figure.svg()?.contains("h=3"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_question(problem: &mut dyn Problem, watch: &Watch, language: Language) -> Result<Self, Halt> {
        if problem.facts().kind != Kind::Game {
            return graph(problem, watch, language);
        }
        let root = Position::first(&mut Run::new(problem, &Options::default(), watch, "draw"))?;
        game_tree(problem.as_game().ok_or_else(|| lacks("as_game"))?, root, watch, language)
    }
}

fn graph(problem: &mut dyn Problem, watch: &Watch, language: Language) -> Result<Figure, Halt> {
    let sample = states_to_draw(problem, watch)?;
    let kind = problem.facts().kind;
    let is_priced = sample.rules.list.iter().any(|rule| rule.cost != 1.0);
    let legend = match kind {
        Kind::Path => say!(language, "Double border: goal."),
        Kind::Reduction => say!(language, "An arc joins parts that are all needed. Double border: terminal."),
        Kind::Policy => say!(language, "A dot parts a move into its outcomes. Double border: goal."),
        _ => say!(language, "An arrow leads to a neighbour."),
    };
    let mut graph = Graph::new(legend, language);
    let costs = if is_priced {
        say!(language, "A number on an edge is its cost.")
    } else {
        say!(language, "Every edge costs 1.")
    };
    graph.figure.legend.extend((kind != Kind::Optimisation).then(|| costs.to_owned()));
    let start = problem.start()?;
    for (id, vertex) in sample.ids().zip(&sample.states) {
        let state = sample.state(id);
        let start = (start.as_deref() == Some(state)).then(|| say!(language, "start").to_owned());
        let note = start.into_iter().chain(measure(problem, state)?).join("\n");
        let look = match vertex {
            Vertex::Goal => Look::Goal,
            Vertex::Unvisited => Look::Faint,
            Vertex::Expanded(_) => Look::Normal,
        };
        graph.figure.add(Node { note, look, rank: id.index(), ..Node::of(&problem.describe(state)?) });
    }
    for rule in &sample.rules.list {
        let name = label(&problem.describe_move(sample.state(rule.head), rule.choice())?, 1.0);
        let cost = is_priced.then(|| Amount::from(rule.cost).to_string());
        let label = Some(name).filter(|name| !name.is_empty()).into_iter().chain(cost).join(" · ");
        let chances = chances(problem, sample.state(rule.head), rule.choice())?;
        graph.lottery(rule.head.index(), label, sample.parts(rule).iter().map(|part| part.index()).collect(), &chances);
    }
    Ok(graph.figure.noting_if_partial(!sample.is_whole()))
}

/// A named state is drawn even if nothing leads to it, since that is for the student to find out.
fn states_to_draw(problem: &mut dyn Problem, watch: &Watch) -> Result<ExplicitGraph, Halt> {
    let named = problem.facts().named_states.filter(|&count| count <= Figure::MOST_IN_GRAPH);
    let most = if named.is_some() { usize::MAX } else { Figure::MOST_IN_GRAPH * 2 / 3 };
    let mut sample = ExplicitGraph::around_start(problem, most, watch)?;
    for state in 0..named.unwrap_or(0) as Word {
        let id = sample.add(&[state])?;
        if sample.states[id.index()] == Vertex::Unvisited {
            sample.visit(problem, id)?;
        }
    }
    unless_empty(sample)
}

fn measure(problem: &mut dyn Problem, state: &[Word]) -> Result<Option<String>, Halt> {
    if let Some(optimisation) = problem.as_optimisation() {
        return Ok(if_given(optimisation.objective(state))?.map(|value| value.to_string()));
    }
    if problem.has_heuristic() { estimate(problem.estimate(state)) } else { Ok(None) }
}

fn estimate(h: Result<Cost, Halt>) -> Result<Option<String>, Halt> {
    Ok(if_given(h)?.map(|h| format!("h={h}")))
}

/// A table need have no entry for a state that no search would ask it about.
fn if_given(measure: Result<Cost, Halt>) -> Result<Option<Amount>, Halt> {
    match measure {
        Err(Halt::Error(error)) if error.code == "missing-entry" => Ok(None),
        measure => Ok(Some(measure?.into())),
    }
}

/// Level by level, while there is room. A position that repeats on its own line is not unfolded again.
fn game_tree(game: &mut dyn Game, root: Position, watch: &Watch, language: Language) -> Result<Figure, Halt> {
    let legend = say!(language, ["▲ Max to move, ▼ Min to move. The number at a leaf is its payoff to Max."]);
    let mut figure = Figure::new(Arrangement::Tree, &legend, language);
    let mut waiting = VecDeque::from([(None, String::new(), Vec::new(), root)]);
    let mut is_full = false;
    while let Some((parent, by, line, position)) = waiting.pop_front() {
        watch.poll()?;
        let moves = move_count(game, &position.state)?;
        is_full |= figure.nodes.len() + waiting.len() + moves >= Figure::MOST_IN_TREE;
        let is_unfolded = moves > 0 && !is_full && !line.contains(&position);
        let look = if moves == 0 || is_unfolded { Look::Normal } else { Look::Faint };
        let note = if moves == 0 {
            Amount::from(game.payoff(&position.state, position.player)?).to_string()
        } else {
            turn(game, &position)?
        };
        let index = figure.add_child(parent, by, Node { note, look, ..Node::of(&game.describe(&position.state)?) });
        for choice in (0..moves).filter(|_| is_unfolded).map(Choice) {
            let by = label(&game.describe_move(&position.state, choice)?, 1.0);
            let line = line.iter().chain([&position]).cloned().collect_vec();
            let lotteries = Lotteries::of(game, &position.state)?;
            let lottery = lotteries.get(choice.0);
            let dot = || Node { look: Look::Junction, ..Node::default() };
            let parent = if lottery.is_certain() { index } else { figure.add_child(Some(index), by.clone(), dot()) };
            for (chance, state) in lottery.outcomes() {
                let by = if lottery.is_certain() { by.clone() } else { chance_text(chance) };
                waiting.push_back((Some(parent), by, line.clone(), position.moved_to(game, state)?));
            }
        }
    }
    let is_partial = figure.nodes.iter().any(|node| node.look == Look::Faint);
    Ok(figure.noting_if_partial(is_partial))
}

fn move_count(game: &mut dyn Game, state: &[Word]) -> Result<usize, Halt> {
    let mut moves = Successors::new(state.len());
    if !game.is_goal(state)? {
        game.successors(state, &mut moves)?;
    }
    Ok(moves.len())
}

/// Who is to move, and the heuristic's value, which a search to a limited depth needs.
fn turn(game: &mut dyn Game, Position { state, player }: &Position) -> Result<String, Halt> {
    let sign = if *player == Player::Max { "▲" } else { "▼" };
    let h = game.evaluation().map(|it| estimate(it.evaluate(state, *player))).transpose()?.flatten();
    Ok([sign.to_owned()].into_iter().chain(h).join(" "))
}
