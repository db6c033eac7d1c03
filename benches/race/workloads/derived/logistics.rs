//! A* with the greatest of six sums: a database of the trucks and four parcels, and the handling of the other parcels.

use itertools::Itertools;
use serde::Deserialize;

use super::patterns::{PatternDatabase, present, shuffles, state_of, with};
use super::search::{Cost, Space, astar};

#[derive(Deserialize)]
pub struct Instance {
    towns: usize,
    roads: Vec<Road>,
    depots: Vec<usize>,
    orders: Vec<Order>,
    handling: Cost,
}

#[derive(Deserialize)]
struct Road {
    a: u8,
    b: u8,
    km: Cost,
}

#[derive(Deserialize)]
struct Order {
    from: usize,
    to: usize,
}

pub fn solve(Instance { towns, roads, depots, orders, handling }: Instance) -> Cost {
    let trucks = depots.len();
    let mut network = Network { exits: vec![Vec::new(); towns], trucks, handling };
    for Road { a, b, km } in roads {
        network.exits[usize::from(a)].push((b, km));
        network.exits[usize::from(b)].push((a, km));
    }
    let start = state_of(depots.iter().copied().chain(orders.iter().map(|order| order.from)));
    let goal = state_of(depots.iter().copied().chain(orders.iter().map(|order| order.to)));
    let split = |mut parcels: Vec<usize>| {
        let others = parcels.split_off(4);
        let pattern = (0..trucks).map(|truck| (truck, towns)).chain(parcels.iter().map(|&p| (p, towns + trucks)));
        (PatternDatabase::new(&network, goal, pattern), others)
    };
    let sums = shuffles(trucks..trucks + orders.len()).take(6).map(split).collect_vec();
    astar(&network, start, goal, |state| {
        let lifts = |&p: &usize| Cost::from(state[p] != goal[p]) * if usize::from(state[p]) < towns { 2 } else { 1 };
        let sums = sums
            .iter()
            .map(|(database, others)| database.distance(state) + handling * others.iter().map(lifts).sum::<Cost>());
        sums.fold(0, Cost::max)
    })
}

struct Network {
    exits: Vec<Vec<(u8, Cost)>>,
    trucks: usize,
    handling: Cost,
}

impl Space for Network {
    /// The place of each truck, and then of each parcel. As places, the trucks are numbered after the towns.
    type State = [u8; 12];

    fn successors(&self, state: Self::State, mut visit: impl FnMut(Self::State, Cost)) {
        for (truck, &town) in state[..self.trucks].iter().enumerate() {
            for &(to, km) in &self.exits[usize::from(town)] {
                visit(with(state, truck, to), km);
            }
            let aboard = (self.exits.len() + truck) as u8;
            for (parcel, place) in present(state).skip(self.trucks) {
                if place == town || place == aboard {
                    visit(with(state, parcel, if place == town { aboard } else { town }), self.handling);
                }
            }
        }
    }
}
