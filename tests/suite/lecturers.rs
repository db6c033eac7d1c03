//! `new exercise` and `mark`.

use insta::assert_snapshot;
use itertools::{Itertools, iproduct};
use serde_json::{Value as Json, json};
use spacec::search::Strategy;

use crate::support::command::Folder;

const BEST_FIRST: &str = include_str!("../../examples/paths/best_first.space");

fn states(steps: &Json, actions: &[&str]) -> Vec<String> {
    let steps = steps
        .as_array()
        .unwrap()
        .iter()
        .filter(|step| actions.is_empty() || actions.iter().any(|it| step["action"] == *it));
    steps.map(|step| step["state"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_exercise_checks_and_its_key_is_marked_right() {
    let folder = Folder::with(&[]);
    let mut written = 0;
    for name in Strategy::all().map(|strategy| strategy.name).unique() {
        let made = folder.run(&format!("new exercise --for {name} --seed 1"));
        if made.code != 0 {
            assert!(made.err.contains("there are no exercises for"), "{}", made.err);
            continue;
        }
        folder.write("a.space", &made.out);
        let options = made.out.lines().next().unwrap().split_once(" for ").unwrap().1;
        let check = folder.json("check a.space");
        assert_eq!(check["diagnostics"], json!([]), "{}", made.out);
        assert!(check["kind"] == "game" || check["heuristics"][0]["admissible"] == true, "{}", made.out);
        let key = folder.json(&format!("run a.space {options} --trace"));
        let order = states(&key["trace"], &["expand", "goal", "evaluate"]).join(" ");
        let cost = key.get("cost").unwrap_or(&key["value"]);
        folder.write("a.csv", format!("student,order,cost\nright,{order},{cost}\nwrong,{order},99\n"));
        let marks = &folder.json(&format!("mark a.space a.csv {options}"))["marks"];
        assert_eq!([&marks[0]["right"], &marks[1]["expected"]], [&json!(true), cost], "{name}");
        written += 1;
    }
    assert_eq!(written, 23);
}

#[test]
fn ties_decide_no_exercise_and_each_makes_its_point() {
    let folder = Folder::with(&[]);
    for (name, seed) in iproduct!(["ucs", "astar", "greedy", "hill", "bnb", "alphabeta", "andor"], 2..5) {
        let text = folder.run(&format!("new exercise --for {name} --seed {seed}")).out;
        folder.write("a.space", &text);
        let run = |options: &str| folder.json(&format!("run a.space -s {name} --trace {options}"));
        let key = run("");
        let steps = key["trace"].as_array().unwrap();
        let makes_its_point = match name {
            "ucs" | "astar" => !steps.iter().flat_map(|step| states(&step["successors"], &[])).all_unique(),
            "greedy" | "hill" => key["cost"].as_f64() > folder.json("run a.space")["cost"].as_f64(),
            "andor" => steps.iter().any(|step| step["mark"] == "unsolvable"),
            _ => steps.iter().any(|step| step["action"] == "prune"),
        };
        let other_way = match name {
            "alphabeta" => "--cut strict",
            "andor" => "",
            _ => "--ties last",
        };
        assert!(makes_its_point && key["trace"] == run(other_way)["trace"], "{text}");
    }
}

#[test]
fn a_seed_always_gives_the_same_exercise() {
    assert_snapshot!(Folder::with(&[]).transcript(&[
        "new exercise --for A* --seed 7",
        "new exercise --for aostar",
        "new exercise --for alphabeta --lang vi",
        "new exercise --for anneal",
        "new exercise",
        "new game --for bfs",
    ]));
}

#[test]
fn marks() {
    let folder = Folder::with(&[
        ("a.space", BEST_FIRST),
        (
            "a.csv",
            "student,order,path,cost\nAn,A D E G B,A E G B,3\nBa,A D I B,A D I B,3\nCam,A D E G,A E G B,3\nDao,A D E G B H,,\n=1+1,A D E G B,A X,3\nGia,A D E G B,A E G B,4\nHa,,,\n",
        ),
        ("dfs.csv", "student,order\n1,A C F B\n2,A E K G H B\n"),
        ("game.space", include_str!("../../examples/games/game_tree.space")),
        (
            "game.csv",
            "name,order,value\nleaves,b1 b2 b3 c1 d1 d2 d3,3\nall,A B b1 b2 b3 C c1 D d1 d2 d3,3\nuncut,b1 b2 b3 c1 c2,3\n",
        ),
        ("none.space", "start A; goal C; A -> B; C -> A"),
        ("none.csv", "id,order,path,cost\n1,A B,none,-\n2,A B,A B,1\n"),
        ("other.csv", "student,answer\n1,A\n"),
        ("commas.csv", "student,order,cost\n1,A,D,E,3\n"),
    ]);
    assert_snapshot!(folder.transcript(&[
        "mark a.space a.csv -s greedy",
        "mark a.space a.csv -s greedy --format csv",
        "mark a.space dfs.csv -s dfs --format json",
        "mark a.space dfs.csv -s dfs --convention tuong",
        "mark game.space game.csv -s alphabeta",
        "mark none.space none.csv -s bfs --format csv",
        "mark a.space other.csv -s bfs",
        "mark a.space commas.csv -s bfs",
        "mark a.space a.csv -s bfs --node-limit 2",
        "mark a.space a.csv -s bfs -o a.csv",
    ]));
}

fn first_wrong_steps(problem: &str, table: &str) -> Vec<u64> {
    let marks = Folder::with(&[("a.space", problem), ("a.csv", table)]).json("mark a.space a.csv -s bfs");
    let marks = marks["marks"].as_array().unwrap_or_else(|| panic!("{marks}"));
    marks
        .iter()
        .map(|mark| mark["first_wrong_step"].as_u64().unwrap_or(u64::from(mark["right"] == false) * 99))
        .collect()
}

#[test]
fn a_list_may_be_written_in_any_way_that_is_clear() {
    let steps = |problem, answers: &[&str]| {
        first_wrong_steps(
            problem,
            &format!("student\tpath\n{}", answers.iter().map(|it| format!("x\t{it}\n")).join("")),
        )
    };
    let letters = ["A B C", "a,b,c", "A->B->C.", "A → B ⇒ C", "[A; B; C]", "A-B-C", "ABC", "A(14) B(7) C(0)"];
    assert_eq!(steps("start A; goal C; A -> B; B -> C", &letters), [0; 8]);
    let towns = r#"start "Hà Nội"; goal Huế; "Hà Nội" -> Thanh_Hóa; Thanh_Hóa -> Huế"#;
    assert_eq!(steps(towns, &["Hà Nội Thanh Hóa Huế", "ha noi, thanh_hoa, HUẾ", "Hà, Nội, Thanh Hóa, Huế"]), [0, 0, 1]);
    assert_eq!(steps("start ab; goal AB; ab -> AB", &["ab AB", "AB ab", "ab Ab"]), [0, 1, 2]);
    let typed = "state (int, int); start (0, 1); goal (-1, 2); (a, b) -> (a - 1, b + 1)";
    assert_eq!(steps(typed, &["(0,1) (-1,2)", "(0, 1) -> (-1, 2)", "(0,1) (1,2)"]), [0, 0, 2]);
}

#[test]
fn a_table_may_come_as_a_spreadsheet_or_a_form_saves_it() {
    let problem = "start A; goal C; A -> B cost 1.5; B -> C cost 1";
    let tables = [
        "\u{feff}Bài tập 1\r\n\r\nSTT;Họ và tên;Thứ tự duyệt;Chi phí\r\n1;An;A, B, C;2,5\r\n;;;\r\n2;Ba;A, C;2,5\r\n",
        "Timestamp,Email Address,Path (use arrows),Path cost\n1/2/27,a@b,A -> B -> C,1.5 + 1 = 2.50\n1/2/27,c@d,A -> C,2.5\n",
        "student,order\n1,A, B, C\n2,A, C\n",
    ];
    for table in tables {
        assert_eq!(first_wrong_steps(problem, table), [0, 2], "{table}");
    }
    assert_eq!(first_wrong_steps(problem, "student;cost\n1;2,5 km\n2;25\n3;2.4\n"), [0, 99, 99]);
}

#[test]
fn descent_with_a_fixed_step_is_the_one_worked_by_hand() {
    let folder = Folder::with(&[("a.space", "state -9.0..9.0; start 3; minimize = state * state")]);
    assert_eq!(folder.json("run a.space -s gradient --step 0.1 --node-limit 2")["best"], 1.92);
    assert!(folder.run("run a.space -s gradient --step 1.5").err.contains("does not converge"));
}
