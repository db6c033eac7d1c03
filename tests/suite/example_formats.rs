//! The examples that read a public format solve the problem that the file states, or refuse it.

use serde_json::Value as Json;

use crate::support::command::Folder;

fn run(example: &str, param: &str, file: &str, options: &str) -> Json {
    let folder = Folder::with(&[("p.space", &Folder::examples().read(example)), ("data", file)]);
    folder.json(&format!("run p.space --set {param}=@data {options}"))
}

fn assert_refused(result: &Json, cause: &str) {
    let error = &result["diagnostics"][0];
    assert!(error["code"] == "requirement" && error.to_string().contains(cause), "{result}");
}

#[test]
fn a_tour_is_measured_as_its_file_says() {
    let tour = |head: &str, cities: &str| {
        run("optimisation/tour.space", "file", &format!("{head}\nNODE_COORD_SECTION\n{cities}\nEOF\n"), "")
    };
    let corner = "1 0 0\n2 10 0\n3 0 10";
    assert_eq!(tour("EDGE_WEIGHT_TYPE : EUC_2D", corner)["value"], 10 + 10 + 14);
    assert_eq!(tour("EDGE_WEIGHT_TYPE: CEIL_2D", corner)["value"], 10 + 10 + 15);
    assert_eq!(tour("EDGE_WEIGHT_TYPE:ATT", corner)["value"], 4 + 4 + 5);
    // One degree and thirty minutes of the equator are 166.99 km.
    assert_eq!(tour("EDGE_WEIGHT_TYPE: GEO", "1 0.00 -1.30\n2 0.00 0.00")["value"], 2 * 167);
    assert_refused(&tour("EDGE_WEIGHT_TYPE: EXPLICIT", corner), "EXPLICIT");
    assert_refused(&tour("TYPE: CVRP", corner), "CVRP");
    assert_refused(&tour("DIMENSION: 4", corner), "dimension is 4");
    assert_refused(&tour("FIXED_EDGES_SECTION\n1 2\n-1", corner), "has_fixed_edges is true");
}

#[test]
fn one_level_is_taken_from_a_sokoban_collection() {
    let levels = "; 1\n\n#####\n#@$.#\n#####\n\nLevel #2\n######\n#@-$.#\n######\nAuthor: A. Person\n";
    let solve = |levels, options| run("paths/sokoban.space", "level", levels, options);
    assert_refused(&solve(levels, ""), "levels is 2");
    assert_eq!(solve(levels, "--set number=1")["cost"], 1);
    assert_eq!(solve(levels, "--set number=2")["cost"], 2);
    assert_refused(&solve("#####\n#@$.#\n#####\n#@$.#\n#####", ""), "players");
}

#[test]
fn a_map_must_agree_with_its_header() {
    let solve = |map: &str| run("paths/maze.space", "map", map, "");
    assert_eq!(solve("type octile\r\nheight 1\r\nwidth 4\r\nmap\r\n....\r\n")["cost"], 3.0);
    assert_refused(&solve(&"....\n".repeat(6)), "header");
    assert_refused(&solve("type octile\nheight 2\nwidth 4\nmap\n....\n"), "height is 1");
}

#[test]
fn a_knapsack_must_have_the_items_that_it_counts() {
    let solve = |file| run("optimisation/knapsack.space", "file", file, "");
    assert_eq!(solve("3 5\n\n4 3\n5 4\n3 2\n1 0 1\n")["value"], 7);
    assert_refused(&solve("2 5\n4 3\n5 4\n3 2\n"), "item_rows is 3");
    assert_refused(&solve("2 5\n1 4 3\n2 5 4\n"), "widths");
}

#[test]
fn a_rush_hour_board_has_no_signs_but_cars_and_dots() {
    let result = Folder::examples().json("run paths/rush_hour.space --set 'board=oooo AAoo oooo oooo'");
    assert_refused(&result, "names");
}
