//! What the leader asks of the other members.

use serde::{Deserialize, Serialize};

use super::{Cluster, Member};
use crate::limits::{Halt, Watch};
use crate::search::path::specialised::{BestFirstPlan, SubtreeTask};
use crate::search::{Estimator, Problem, SuccessorGenerator, breadth_first};

/// A search in which every member takes part.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Job {
    BreadthFirst(breadth_first::Plan),
    BestFirst(BestFirstPlan),
}

/// What a rank is told.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub is_blind: bool,
    pub task: Task,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    Search(Job),
    Subtree(SubtreeTask),
}

impl Job {
    pub(super) fn follow(self, member: &mut Member) -> Result<(), Halt> {
        match self {
            Self::BreadthFirst(plan) => plan.follow(member),
            Self::BestFirst(plan) => plan.follow(member),
        }
    }
}

/// Does what the leader orders, on the same problem as the leader's, until it has no more to do.
pub fn serve(cluster: &Cluster, problem: &mut dyn Problem, watch: &Watch) {
    while let Some(Order { is_blind, task }) = cluster.next_order() {
        let heuristic = if is_blind { Estimator::Blind } else { Estimator::Own };
        let mut generator = SuccessorGenerator { problem, heuristic, pruning: None };
        match task {
            // The leader has been told of any halt.
            Task::Search(job) => {
                _ = Member::rank(generator, watch, &mut *cluster.transport()).take_part(|member| job.follow(member));
                watch.recover_memory();
            }
            Task::Subtree(task) => cluster.reply(&task.search(&mut generator, watch)),
        }
    }
}
