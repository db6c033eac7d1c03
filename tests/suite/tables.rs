//! Cells and keys that can be read in two ways: each is read rightly, or is named in an error.

use serde_json::{Value as Json, json};
use spacec::{FileSystem, Given, Inputs, Model, Watch};

use crate::support::command::Folder;

/// The column `n` of a table, or else the code and the line of the error.
fn column(fields: &str, name: &str, table: impl AsRef<[u8]>) -> Json {
    let problem = format!(
        "const rows: list of {{ {fields} }} = load({name:?}); state bool; start true
         goal true yields [row.n for row in rows]"
    );
    let folder = Folder::with(&[("p.space", &problem)]);
    folder.write(name, table);
    let result = folder.json("run p.space");
    let error = &result["diagnostics"][0];
    result.get("answer").cloned().unwrap_or_else(|| json!({ error["code"].as_str().unwrap(): error["line"] }))
}

#[test]
fn a_mark_before_three_digits_follows_the_evidence() {
    let unsure = |line: u32| json!({ "ambiguous-number": line });
    for (fields, table, expected) in [
        ("n: int", "n,x\n500,a\n25.000,b", unsure(3)),
        ("n: int", "n,x\n1.125,a", unsure(2)),
        ("n: int", "n;x\n25,000;a", unsure(2)),
        ("n: int, x: float", "n,x\n25.000,0.5", unsure(2)),
        ("n: int", "n,x\n25.000,a\n1.200.000,b", json!([25_000, 1_200_000])),
        ("n: int", "n,x\n25.000,a\n0.000,b", json!([25, 0])),
        ("n: int, x: float", "n;x\n25.000;0,5", json!([25_000])),
        ("n: float", "n,x\n1.200,a\n950,b", unsure(2)),
        ("n: float", "n\tx\n950\ta\n1.726\tb", unsure(3)),
        ("n: float", "n,x\n25.000,a\n120.000,b", unsure(2)),
        ("n: float", "n,x\n1.200,a\n0.300,b", json!([1.2, 0.3])),
        ("n: float", "n,x\n21.028,a\n16.450,b", json!([21.028, 16.45])),
        ("n: float", "n;x\n1,200;a\n3;b", json!([1.2, 3.0])),
        ("n: float, x: float", "n,x\n1.200,0.5\n3,2", json!([1.2, 3.0])),
    ] {
        assert_eq!(column(fields, "t.csv", table), expected, "{table}");
    }
    assert_eq!(column("n: int", "t.json", r#"[{"n": "25.000"}]"#), json!({ "data-mismatch": 1 }));
}

#[test]
fn unicode_text_from_a_spreadsheet_is_a_table() {
    let table: Vec<u8> = "\u{feff}n\tkm\r\nHuế\t365\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(column("n: str, km: int", "roads.txt", table), json!(["Huế"]));
}

#[test]
fn spaces_inside_quotes_belong_to_a_text() {
    let table = "\" n \",x\n\" a \",\" 1 \"\n b ,2\n \" \" ,3\n\"c\r\nd\",4\n";
    assert_eq!(column("n: str, x: int", "t.csv", table), json!([" a ", "b", " ", "c\nd"]));
}

#[test]
fn a_key_that_is_given_twice_is_an_error_wherever_json_is_read() {
    let folder = Folder::with(&[
        ("p.space", "param é = 1; param at = { x: 1 }; state int; start é + at.x; goal _"),
        ("top.json", r#"{"é": 1, "é": 2}"#),
        ("accent.json", r#"{"é": 1, "e\u0301": 2}"#),
        ("nested.json", r#"{"at": {"x": 1, "x": 2}}"#),
        ("path.json", r#"{"path": [0], "path": [2]}"#),
    ]);
    for line in [
        "run p.space --data top.json",
        "run p.space --data accent.json",
        "run p.space --data nested.json",
        "run p.space --instances top.json",
        "verify p.space path.json",
    ] {
        let ran = folder.run(line);
        assert!(ran.code == 2 && (ran.out + &ran.err).contains("is given twice"), "{line}");
    }
}

#[test]
fn files_in_memory_stand_for_the_disk() {
    let problem = "param rows: list of str = load(\"data/../two.txt\"); state int; start len(rows); goal _";
    let files = FileSystem::in_memory([("a/p.space", problem), ("a/two.txt", "1\n2"), ("one.txt", "1")]);
    let watch = Watch::unlimited();
    let model = Model::open_in(&files, "./a/p.space".as_ref(), &Inputs::default(), &watch).unwrap();
    let start = |model: &Model| json!(model.solve("bfs").unwrap())["path"][0]["state"].clone();
    let given = |file: &str| model.with_params(&[("rows".into(), Given::File(file.into()))], &watch);
    assert_eq!(start(&model), 2);
    assert_eq!(start(&given("one.txt").unwrap()), 1);
    assert!(given("Cargo.toml").unwrap_err().to_string().contains("there is no file"));
}
