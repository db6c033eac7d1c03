//! Monte Carlo tree search by UCT (Kocsis and Szepesvári, 2006): descend by upper confidence bounds, add a node, play on
//! at random, and back up the result.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::position::{CurrentLine, Key, next_player, report};
use super::{GameRun, evaluate};
use crate::limits::Halt;
use crate::search::{Choice, Conclusion, Cost, Event, Lotteries, Optimal, Player, Position, Successors};

/// Without a time limit, it stops after this many games or this many moves listed.
const USUAL_GAMES: u32 = 100_000;
const USUAL_MOVES: u64 = 50_000_000;
/// A random game that lasts this long counts as endless.
const LONGEST_GAME: usize = 2000;

pub fn mcts(run: &mut GameRun) -> Result<Conclusion, Halt> {
    let root = Position::first(run)?;
    let mut tree = Tree::new(run, &root);
    let result = tree.grow(run, &root);
    if tree.nodes[0].games > 0 {
        let plies = if tree.lotteries.is_some() { 1 } else { usize::MAX };
        let line: Vec<_> = tree.likeliest_line().take(plies).collect();
        let choices: Vec<_> = line.iter().map(|node| Choice(node.choice as usize)).collect();
        let value = line.first().unwrap_or(&&tree.nodes[0]).mean;
        run.watch.with_grace(|| report(run, &root, value, &choices))?;
    }
    result.map(|()| Conclusion::Solved(Optimal::Unknown))
}

struct Tree {
    nodes: Vec<Node>,
    /// The least and the greatest result so far, which give the scale of the payoffs.
    low: Cost,
    high: Cost,
    rng: Xoshiro256PlusPlus,
    moves: Successors,
    /// The same moves with their outcomes, in a game with chance. The node of such a move has a child for each outcome.
    lotteries: Option<Lotteries>,
    /// The positions of the current game that lie within the tree.
    line: CurrentLine,
}

/// A node holds no state: each game replays the moves from the root.
#[derive(Default)]
struct Node {
    choice: u32,
    games: u32,
    mean: Cost,
    children: Vec<u32>,
}

impl Tree {
    fn new(run: &mut GameRun, root: &Position) -> Self {
        let lotteries = run.problem.as_chance().map(|_| Lotteries::new(root.state.len()));
        let rng = Xoshiro256PlusPlus::seed_from_u64(run.options.seed);
        let moves = Successors::new(root.state.len());
        let line = CurrentLine::new(root.state.len());
        Self {
            nodes: vec![Node::default()],
            low: Cost::INFINITY,
            high: Cost::NEG_INFINITY,
            rng,
            moves,
            lotteries,
            line,
        }
    }

    fn grow(&mut self, run: &mut GameRun, root: &Position) -> Result<(), Halt> {
        let (games, moves) =
            if run.watch.time_left().is_some() { (u32::MAX, u64::MAX) } else { (USUAL_GAMES, USUAL_MOVES) };
        for game in 1..=games {
            let mut visited = vec![0];
            // An infinite payoff would leave no mean.
            let result = self.play(run, root.clone(), &mut visited)?.clamp(-1e300, 1e300);
            (self.low, self.high) = (self.low.min(result), self.high.max(result));
            for node in visited {
                let node = &mut self.nodes[node];
                node.games += 1;
                node.mean += (result - node.mean) / Cost::from(node.games);
            }
            run.stats.stored = self.nodes.len() as u64;
            if let Some(best) = game.is_power_of_two().then(|| self.likeliest_line().next()).flatten() {
                run.emit(|problem| {
                    let (next, _) = root.after(problem, Choice(best.choice as usize))?;
                    let state = Some(problem.describe(&next.state)?);
                    Ok(Event::Improve { step: game.into(), value: best.mean, state, bound: None })
                })?;
            }
            if run.stats.generated > moves || self.nodes.len() == 1 {
                break;
            }
        }
        Ok(())
    }

    /// One game: within the tree until a node is added, then at random. A repeat is endless play only where the
    /// players chose it, within the tree.
    fn play(&mut self, run: &mut GameRun, mut at: Position, visited: &mut Vec<usize>) -> Result<Cost, Halt> {
        let mut node = Some(0);
        self.line.clear();
        for ply in 0..LONGEST_GAME {
            if ply < visited.len() && self.lotteries.is_none() {
                let key = Key::new(&at.state, at.player);
                if self.line.find(key).is_some() {
                    break;
                }
                self.line.push(key);
            }
            self.moves.clear();
            run.count_expansion()?;
            if !run.problem.is_goal(&at.state)? {
                match &mut self.lotteries {
                    Some(all) => all.list(run.problem, &at.state).map(|()| all.append_likeliest(&mut self.moves))?,
                    None => run.problem.successors(&at.state, &mut self.moves)?,
                }
            }
            run.stats.generated += self.moves.len() as u64;
            if self.moves.is_empty() {
                return run.problem.payoff(&at.state, at.player);
            } else if run.options.depth == Some(ply) {
                return evaluate(run.problem, &at.state, at.player);
            }
            let choice = match node {
                Some(parent) => {
                    let child = self.select(parent, at.player);
                    visited.push(child);
                    node = Some(child).filter(|&child| self.nodes[child].games > 0);
                    self.nodes[child].choice as usize
                }
                None => self.rng.random_range(0..self.moves.len()),
            };
            match self.lotteries.as_ref().map(|all| all.get(choice).pick(self.rng.random())) {
                Some((outcome, state)) => {
                    at.state.copy_from_slice(state);
                    node = node.map(|parent| self.outcome(parent, outcome));
                    visited.extend(node);
                }
                None => at.state.copy_from_slice(self.moves.get(choice).state),
            }
            at.player = next_player(run.problem, &at.state, at.player)?;
        }
        Ok(0.0)
    }

    fn outcome(&mut self, parent: usize, position: usize) -> usize {
        while self.nodes[parent].children.len() <= position {
            let new = self.nodes.len() as u32;
            self.nodes[parent].children.push(new);
            self.nodes.push(Node::default());
        }
        self.nodes[parent].children[position] as usize
    }

    /// A new child while some move is untried, else the one that might be best.
    fn select(&mut self, parent: usize, player: Player) -> usize {
        let tried = self.nodes[parent].children.len();
        let new = self.nodes.len();
        if tried < self.moves.len() {
            self.nodes[parent].children.push(new as u32);
            self.nodes.push(Node { choice: tried as u32, ..Node::default() });
            return new;
        }
        let scale = Some(self.high - self.low).filter(|&spread| spread > 0.0).unwrap_or(1.0);
        let exploration = scale * Cost::from(self.nodes[parent].games).ln().sqrt();
        let upper_bound = |child: &Node| player.worth(child.mean) + exploration / Cost::from(child.games).sqrt();
        let upper_bounds =
            self.nodes[parent].children.iter().map(|&child| (upper_bound(&self.nodes[child as usize]), child as usize));
        upper_bounds.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a position that is not over has a move").1
    }

    /// The most played moves from the root.
    fn likeliest_line(&self) -> impl Iterator<Item = &Node> {
        let favourite = |node: &&Node| {
            let children = node.children.iter().rev().map(|&child| &self.nodes[child as usize]);
            children.filter(|child| child.games > 0).max_by_key(|child| child.games)
        };
        std::iter::successors(Some(&self.nodes[0]), favourite).skip(1)
    }
}
