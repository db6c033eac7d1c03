//! Questions and keys as files: pictures, Markdown, LaTeX and CSV.

use std::process::Command;

use insta::assert_snapshot;
use itertools::Itertools;

use crate::support::command::Folder;

const TREE: &str = "start r; r -> x | y; x -> A | B | C; y -> D | E | F; payoff { A: 3, B: 5, C: 4, D: 1, E: 9, F: 2 }";
const AWKWARD: &str = r#"
start "[Đà_Nẵng] & 50%"
goal "ñ ș ♜ $x^2$ -- ..."
"[Đà_Nẵng] & 50%" -> "\\end\{document}" cost 9 | "*a* @b <c>" cost 7
"*a* @b <c>" -> "ñ ș ♜ $x^2$ -- ..." cost 13
"#;

#[test]
fn a_key_ends_with_its_path_its_cost_and_its_rules() {
    assert_snapshot!(Folder::examples().transcript(&[
        "run paths/shortest.space -s astar --convention tuong --trace --format markdown",
        "run reduction.space -s andor --trace --format markdown --lang vi",
        "run games/game_tree.space -s alphabeta --cut strict --trace --format latex",
    ]));
}

#[test]
fn a_csv_file_has_a_byte_order_mark_and_no_formula() {
    let folder = Folder::with(&[("a.space", TREE)]);
    folder.run("run a.space -s alphabeta --trace -o a.csv");
    let file = folder.read("a.csv");
    assert_eq!(file.strip_prefix('\u{feff}'), Some(&*folder.run("run a.space -s alphabeta --trace --format csv").out));
    assert!(file.contains(",−∞,") && !file.contains("-∞"));
}

#[test]
fn a_table_lists_thirty_states_of_the_frontier() {
    let line = "run paths/tiles.space -s bfs --set tiles=[2,1,6,4,0,8,7,5,3] --node-limit 60 --trace";
    let json = Folder::examples().json(line);
    let csv = Folder::examples().run(&format!("{line} --format csv")).out;
    let mut table = csv::Reader::from_reader(csv.as_bytes());
    let column = table.headers().unwrap().iter().position(|heading| heading.starts_with("Frontier")).unwrap();
    let listed = table.records().map(|row| row.unwrap()[column].matches(" / ").count() / 2).collect_vec();
    let kept = json["trace"].as_array().unwrap().iter().map(|step| step["frontier"].as_array().unwrap().len());
    assert_eq!((&listed, listed.iter().max()), (&kept.collect_vec(), Some(&30)));
}

#[test]
fn a_question_shows_nothing_of_the_answer() {
    let folder = Folder::with(&[
        (
            "graph.space",
            "start S; goal G; S -> B cost 1 | A cost 4; A <-> B cost 2; A -> G; X -> G; heuristic { S: 3, A: 1, B: 2, G: 0 }",
        ),
        ("rules.space", "start a; terminal b, c; R1: a -> d, b; R2: a -> b, c"),
        ("tree.space", TREE),
        ("loop.space", "start a; a -> b | c; b -> a; payoff { c: 1 }; heuristic { b: 5 }"),
    ]);
    assert_snapshot!(folder.transcript(&[
        "draw graph.space --format dot --title 'Exercise 1'",
        "draw rules.space --format dot",
        "draw tree.space --format dot",
        "draw loop.space --format dot",
        "draw tree.space -o tree.md",
    ]));
    assert!(Folder::examples().run("draw games/tictactoe.space").out.contains("the dashed ones lead further"));
}

#[test]
fn every_picture_keeps_the_order_of_the_file() {
    let folder = Folder::with(&[
        ("tree.space", TREE),
        ("shared.space", &format!("{TREE}; y -> F cost 2; x -> C cost 2")),
        ("graph.space", "start r; goal g; r -> A | B | C | D | E | F; A -> g; F -> g; C -> h; D -> g; h -> g"),
        ("rules.space", "start r; terminal A, B, C, D, E, F; r -> x, y; x -> A, B, C; y -> D, E, F"),
    ]);
    let commands = ["explore", "draw"].into_iter().cartesian_product(["tree", "shared", "graph", "rules"]);
    let traces =
        [("run -s minimax --trace", "tree"), ("run -s andor --trace", "rules"), ("run -s bfs --trace", "graph")];
    for (command, file) in commands.chain(traces) {
        let svg = folder.run(&format!("{command} {file}.space --format svg")).out;
        let left = |name| {
            let before = svg.split_once(&format!(">{name}</text>")).unwrap().0;
            before.rsplit_once(" x=\"").unwrap().1.split('"').next().unwrap().parse::<f64>().unwrap()
        };
        assert!(["A", "B", "C", "D", "E", "F"].map(left).is_sorted(), "{command} {file}");
    }
}

#[test]
fn names_stay_text_in_a_key() {
    let folder = Folder::with(&[("a.space", AWKWARD)]);
    assert_snapshot!(
        folder.transcript(&["run a.space -s ucs --trace --format markdown", "run a.space --format latex"])
    );
}

#[test]
#[ignore = "needs pandoc and pdfLaTeX with vntex"]
fn pandoc_and_latex_accept_a_key() {
    let folder = Folder::with(&[("a.space", AWKWARD)]);
    let output = |program, arguments: &[&str]| {
        Command::new(program).args(arguments).current_dir(folder.path("")).output().unwrap()
    };
    for file in ["a.md", "a.tex"] {
        folder.run(&format!("run a.space -s ucs --trace --lang vi -o {file}"));
    }
    assert!(output("pdflatex", &["-interaction=batchmode", "a.tex"]).status.success());
    let plain = String::from_utf8(output("pandoc", &["a.md", "--to=plain", "--wrap=none"]).stdout).unwrap();
    assert!(plain.contains("[Đà_Nẵng] & 50% → *a* @b <c> → ñ ș ♜ $x^2$ -- ...") && !plain.contains("97"), "{plain}");
}
