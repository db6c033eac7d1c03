use std::rc::Rc;

use pathfinding::prelude::bfs;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Tree(Option<Rc<(Tree, Tree)>>);

const LEAF: Tree = Tree(None);
const FORKS: usize = 12;

pub fn solve() -> u32 {
    let start = (0..FORKS).fold(LEAF, |tree, _| fork(&tree, &LEAF));
    let wanted = (0..FORKS).fold(LEAF, |tree, _| fork(&LEAF, &tree));
    let rotations = |tree: &Tree| {
        let mut rotations = Vec::with_capacity(FORKS);
        add_rotations(tree, &mut rotations);
        rotations
    };
    super::steps(bfs(&start, rotations, |tree| *tree == wanted))
}

fn fork(left: &Tree, right: &Tree) -> Tree {
    Tree(Some(Rc::new((left.clone(), right.clone()))))
}

fn add_rotations(tree: &Tree, out: &mut Vec<Tree>) {
    let Some((left, right)) = tree.0.as_deref() else { return };
    out.extend(left.0.as_deref().map(|(a, b)| fork(a, &fork(b, right))));
    let first = out.len();
    add_rotations(left, out);
    out[first..].iter_mut().for_each(|rotated| *rotated = fork(rotated, right));
    let first = out.len();
    add_rotations(right, out);
    out[first..].iter_mut().for_each(|rotated| *rotated = fork(left, rotated));
}
