//! The subcommands on PDDL files.

use crate::support::command::Folder;

pub const DOMAIN: &str = include_str!("../../../examples/planning/domain.pddl");
pub const PROBLEM: &str = include_str!("../../../examples/planning/market_day.pddl");

fn folder() -> Folder {
    Folder::with(&[("domain.pddl", DOMAIN), ("day.pddl", PROBLEM)])
}

#[test]
fn the_files_may_be_given_in_any_way() {
    let folder =
        Folder::with(&[("canal.txt", DOMAIN), ("day.pddl", PROBLEM), ("both.pddl", &[PROBLEM, DOMAIN].concat())]);
    for files in ["day.pddl --domain canal.txt", "day.pddl canal.txt", "canal.txt day.pddl", "both.pddl"] {
        assert_eq!(folder.json(&format!("run {files}"))["cost"], 12, "{files}");
    }
    assert!(folder.run_with_input("run - --domain canal.txt", PROBLEM).out.contains("cost 12"));
}

#[test]
fn the_domain_is_found_beside_the_problem() {
    for name in ["domain.pddl", "p01-big-domain.pddl", "p01-domain.pddl", "domain_p01-big.pddl", "domain-p01-big.pddl"]
    {
        let folder = Folder::with(&[(&format!("tasks/{name}"), DOMAIN), ("tasks/p01-big.pddl", PROBLEM)]);
        assert_eq!(folder.json("run tasks/p01-big.pddl")["cost"], 12, "{name}");
    }
}

#[test]
fn files_and_options_that_do_not_fit() {
    let folder = Folder::with(&[
        ("canal.pddl", DOMAIN),
        ("day.pddl", PROBLEM),
        ("empty.pddl", "; later"),
        ("a.space", "start A; goal A"),
    ]);
    insta::assert_snapshot!(folder.transcript(&[
        "run day.pddl",
        "check canal.pddl",
        "run day.pddl day.pddl",
        "run day.pddl empty.pddl",
        "run day.pddl --domain canl.pddl",
        "run canal.pddl day.pddl --set crates=3",
        "run canal.pddl day.pddl --output canal.pddl --format plan",
        "run a.space --domain canal.pddl",
        "run a.space --format plan",
    ]));
}

#[test]
fn the_other_commands_and_formats_work() {
    let folder = folder();
    insta::assert_snapshot!(folder.transcript(&[
        "check day.pddl",
        "explore day.pddl",
        "run day.pddl --strategy ucs --format csv",
        "run day.pddl --strategy ucs --node-limit 2 --trace",
        "run day.pddl --strategy ucs --node-limit 2 --format plan",
    ]));
    for line in [
        "compare day.pddl",
        "run day.pddl --trace --format svg",
        "run day.pddl --format html",
        "explore day.pddl --format dot",
    ] {
        assert_eq!(folder.run(line).code, 0, "{line}");
    }
    let start = &folder.json("run day.pddl")["path"][0]["state"];
    assert_eq!(*start, serde_json::json!(["(moored farm)", "(on flour mill)", "(on apples farm)"]));
}

#[test]
fn verify_accepts_what_run_writes() {
    let folder = folder();
    for file in ["day.plan", "day.json"] {
        folder.run(&format!("run day.pddl --output {file}"));
        for task in ["day.pddl", "domain.pddl day.pddl", "day.pddl --domain domain.pddl"] {
            assert_eq!(folder.run(&format!("verify {task} {file}")).out, "Valid, at cost 12.\n");
        }
    }
}

#[test]
fn verify_accepts_steps_that_the_search_has_dropped_and_other_planners_numbering() {
    let folder = folder();
    folder.write("day.pddl", PROBLEM.replace("(forall (?c - crate) (on ?c market))", "(moored market)"));
    let plan = "0: (LOAD APPLES FARM) [1]\r\n1: (sail farm market) [1]\r\n";
    assert_eq!(folder.run_with_input("verify day.pddl -", plan).out, "Valid, at cost 7.\n");
}

#[test]
fn verify_names_the_first_wrong_step() {
    let plans = [
        "(sail farm mill)\n(sail mill market)",
        "(load flour farm)",
        "(open-lock weir)",
        "(sial farm mill)",
        "(sail farm mil)",
        "(sail farm)",
        "(sail farm flour)",
        "(load apples farm)\n(sail farm market)\n(unload-all market)",
        "sail farm mill",
    ];
    let folder = folder();
    let said = |plan: &str| {
        folder.write("plan", plan);
        folder.transcript(&["verify day.pddl plan"])
    };
    insta::assert_snapshot!(plans.map(said).concat());
}
