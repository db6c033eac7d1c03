//! Looks in a sample for two states that show `prefer` or `canonical` to be false.

use super::pruning::Classes;
use super::resources::ResourceReader;
use super::sample::Sample;
use crate::limits::{Halt, Watch};
use crate::search::store::StateId;
use crate::search::{Assumption, Claims, Cost, Problem, State, is_cheaper, slack};

/// The claim lets one state be dropped for another, though the other does not do as well.
pub struct Counterexample {
    pub claim: Assumption,
    pub kept: StateId,
    pub dropped: StateId,
    /// Whether the trouble is that the best way on from the one leads through the other.
    pub is_on_the_way: bool,
}

/// One claim, as a relation among the states of a sample.
struct Relation<'a> {
    claim: Assumption,
    sample: &'a Sample,
    /// What stands for each state: itself, or the first of its class.
    states: Vec<State>,
    reader: ResourceReader,
}

impl Sample {
    pub fn counterexample(
        &self,
        problem: &dyn Problem,
        claim: Assumption,
        watch: &Watch,
    ) -> Result<Option<Counterexample>, Halt> {
        let mut claims = problem.claims().keeping(&[claim]);
        let mut states: Vec<State> = self.graph.ids().map(|id| self.graph.state(id).into()).collect();
        if let Some(mut classes) = claims.classifier.take().map(Classes::new) {
            states.iter_mut().try_for_each(|state| classes.represent(state, watch))?;
            claims = Claims::default();
        }
        let reader = ResourceReader::new(&claims, problem.facts().width, 2);
        let mut relation = Relation { claim, sample: self, states, reader };
        Ok(relation.worse_prospect(watch)?.or_else(|| self.graph.ids().find_map(|id| relation.blocked_way(id))))
    }
}

impl Relation<'_> {
    /// A worse prospect is made one more resource, so that a state which it dominates is a counterexample.
    fn worse_prospect(&mut self, watch: &Watch) -> Result<Option<Counterexample>, Halt> {
        let Sample { graph, least, most, .. } = self.sample;
        let mut table = self.reader.table(watch);
        let mut admitted = Vec::new();
        for id in graph.ids() {
            watch.poll()?;
            let given = [self.distance(id), -self.total(id, least)];
            let (key, resources) = self.reader.read(&self.states[id.index()], &given);
            admitted.extend(table.admit(key, resources)?.then_some(id));
        }
        for dropped in graph.ids().filter(|id| most[id.index()] < Cost::INFINITY) {
            watch.poll()?;
            let total = self.total(dropped, most);
            let given = [self.distance(dropped), -(total + slack(total)).next_up()];
            let (key, resources) = self.reader.read(&self.states[dropped.index()], &given);
            if let Some(point) = table.dominator(key, resources) {
                return Ok(Some(Counterexample {
                    claim: self.claim,
                    kept: admitted[point],
                    dropped,
                    is_on_the_way: false,
                }));
            }
        }
        Ok(None)
    }

    /// A state that dominates every successor by which it might reach its prospect.
    fn blocked_way(&mut self, kept: StateId) -> Option<Counterexample> {
        let sample = self.sample;
        let prospect = sample.most[kept.index()];
        let may_be_best =
            |(next, cost): &(StateId, Cost)| *next != kept && !is_cheaper(prospect, cost + sample.least[next.index()]);
        let moves = sample.moves(kept).iter().map(|rule| (sample.target(rule), sample.counted(rule.cost)));
        let mut ways = moves.filter(may_be_best).map(|(next, _)| next).peekable();
        let dropped = *ways.peek().filter(|_| is_cheaper(prospect, sample.stopping[kept.index()]))?;
        ways.all(|next| self.dominates(kept, next)).then_some(Counterexample {
            claim: self.claim,
            kept,
            dropped,
            is_on_the_way: true,
        })
    }

    fn dominates(&mut self, ours: StateId, theirs: StateId) -> bool {
        let [ours, theirs] = [ours, theirs].map(|id| {
            let given = [self.distance(id), 0.0];
            let (key, resources) = self.reader.read(&self.states[id.index()], &given);
            (State::from(key), State::from(resources))
        });
        ours.0 == theirs.0 && self.reader.form().dominates(&ours.1, &theirs.1)
    }

    /// Interchangeable states are so whatever it cost to reach them.
    fn distance(&self, id: StateId) -> Cost {
        if self.claim == Assumption::Prefer { self.sample.distances[id.index()] } else { 0.0 }
    }

    fn total(&self, id: StateId, prospects: &[Cost]) -> Cost {
        self.sample.counted(self.distance(id)) + prospects[id.index()]
    }
}

impl Counterexample {
    /// What is wrong, as the end of a sentence about the claim.
    pub fn reason(&self, sample: &Sample, problem: &mut dyn Problem) -> Result<String, Halt> {
        let kept = problem.describe(sample.graph.state(self.kept))?.value.brief();
        let dropped = problem.describe(sample.graph.state(self.dropped))?.value.brief();
        let better = sample.most[self.dropped.index()];
        let why = match (sample.least[self.kept.index()], sample.sign) {
            _ if self.is_on_the_way => "the best way on from the second leads through the first".into(),
            (Cost::INFINITY, _) => "only the first leads to a goal".into(),
            (worse, None) => format!("the rest costs {better} from the first, and at least {worse} from the second"),
            (worse, Some(sign)) => format!(
                "the first leads to the value {}, and the second at best to {}",
                sign * better + 0.0,
                sign * worse + 0.0
            ),
        };
        Ok(format!("it drops {dropped} for {kept}, but {why}"))
    }
}
