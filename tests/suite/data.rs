//! Data files as people save them.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::command::Folder;

const ROADS: &str = include_str!("../../examples/paths/roads.space");

fn roads_from(name: &str, content: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with(&[("roads.space", ROADS)]);
    folder.write(name, content);
    folder
}

#[test]
fn every_spelling_of_a_table_gives_one_answer() {
    let clean = "from,to,length\nHà Nội,Vinh,1291.5\nVinh,Thanh Hóa,140\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings: [(&str, &[u8]); 13] = [
        ("clean.csv", clean.as_bytes()),
        ("wide.csv", &utf16),
        ("windows.CSV", "\u{feff}from,to,length\r\nHà Nội,Vinh,1291.5\r\nVinh,Thanh Hóa,140".as_bytes()),
        ("mac.csv", "from,to,length\rHà Nội,Vinh,1291.5\rVinh,Thanh Hóa,140\r".as_bytes()),
        ("accents.csv", "from,to,length\nHa\u{300}\u{a0}Nội,Vinh,1291.5\nVinh,Thanh Ho\u{301}a,140\n".as_bytes()),
        ("semicolons.csv", "sep=;\nfrom;to;length\nHà Nội;Vinh;1.291,5\nVinh;Thanh Hóa;140,000\n".as_bytes()),
        ("quoted.csv", "from,to,length\nHà Nội,Vinh,\"1,291.5\"\nVinh, \"Thanh Hóa\", 140.000\n".as_bytes()),
        ("comma.csv", "from,to,length\nHà Nội,Vinh,\"1291,5\"\nVinh,Thanh Hóa,140\n".as_bytes()),
        (
            "titled.csv",
            "Roads,,,\n,,,\nLength, TO ,Note,From\n1291.5,Vinh,,Hà Nội\n\n140,Thanh Hóa,x,Vinh,\n".as_bytes(),
        ),
        ("tabs.tsv", "from\tto\tlength\nHà Nội\tVinh\t1 291,5\nVinh\tThanh Hóa\t140\n".as_bytes()),
        ("twice.csv", "from,to,length\nHà Nội,Vinh,1291.5\nfrom,to,length\nVinh,Thanh Hóa,140\n".as_bytes()),
        (
            "list.json",
            "[{\"to\":\u{a0}\"Vinh\", \"from\": \"Hà Nội\", \"length\": 1291.5, \"toll\": [null]},
              {\"from\": \"Vinh\", \"to\": \"Thanh Hóa\", \"length\": 140}]"
                .as_bytes(),
        ),
        (
            "lines.jsonl",
            "{\"from\": \"Hà Nội\", \"to\": \"Vinh\", \"length\": 1291.5}\r\n\r\n\
             {\"from\": \"Vinh\", \"to\": \"Thanh Hóa\", \"length\": 140}"
                .as_bytes(),
        ),
    ];
    for (name, content) in spellings {
        let result = roads_from(name, content).json(&format!("run roads.space --set roads=@{name}"));
        assert_eq!(result["cost"], 1431.5, "{name}: {result}");
    }
}

#[test]
fn a_stray_quote_loses_no_rows_and_moves_no_message() {
    let run = |table: &str| roads_from("t.csv", table).run("run roads.space --set roads=@t.csv");
    let table = |first, second| format!("from,to,length,note\nHà Nội,Vinh,1,{first}\nVinh,Thanh Hóa,2,{second}\n");
    for (first, second) in [
        ("\"two\nlines\"", "x"),
        ("\"a \"\"b\"\"\r\n\"", "x"),
        ("5\" wide", "\"x\""),
        (" \"a, b\" ", "\t\"c,\nd\""),
        ("\"Big\" road", "x"),
    ] {
        assert_eq!(run(&table(first, second)).code, 0, "{first}");
    }
    for (faulty, code, place) in [
        (table("x", " \"open"), "unclosed-quote", "t.csv:3:19"),
        (table("\"open", "x"), "unclosed-quote", "t.csv:2:"),
        (table("\"open", "\"x\""), "unclosed-quote", "t.csv:2:"),
        ("from,to,length,\"note\na,b,1,x\n".into(), "unclosed-quote", "t.csv:1:16"),
        ("from,to,length\n5\" a,b,12 km\nc,d,3\n".into(), "bad-cell", "t.csv:2:8"),
    ] {
        let said = run(&faulty).err;
        assert!(said.contains(code) && said.contains(place), "{faulty}\n{said}");
    }
}

#[test]
fn faulty_files_are_named_with_line_and_column() {
    let faulty: [(&str, &[u8]); 14] = [
        ("empty.csv", b""),
        ("no_column.csv", b"from,to,km\na,b,1\n"),
        ("two_columns.csv", b"from,to,Length,LENGTH\na,b,1,2\n"),
        ("no_number.csv", b"from,to,length\r\n\r\n\"a,a\",b,12 km\r\n"),
        ("no_cell.csv", b"from,to,length\na,b\n"),
        ("no_name.csv", b"from,to,length\na,,3\n"),
        ("extra_cell.csv", b"from,to,length\na,b,291,5\n"),
        ("ambiguous.csv", b"from;to;length\na;b;1.234\n"),
        ("latin.csv", b"from,to,length\nH\xe0,b,1\n"),
        ("no_key.json", b"[{\"from\": \"a\", \"to\": \"b\"}]"),
        ("misfit.json", b"[\n  {\"from\": \"a\", \"to\": \"b\", \"length\": null}\n]"),
        ("comma.json", b"[\n  {\"from\": \"a\", \"to\": \"b\", \"length\": 1},\n]"),
        ("broken.jsonl", b"{\"from\": \"a\", \"to\": \"b\", \"length\": 1}\n{\"from\": \"a\"\n"),
        ("roads.txt", b"a b 1\n"),
    ];
    let report =
        |(name, content)| roads_from(name, content).transcript(&[&format!("run roads.space --set roads=@{name}")]);
    assert_snapshot!(faulty.map(report).concat());
}

#[test]
fn json_carries_every_type_in_and_out() {
    let problem = "
        enum Shape { Dot, Pair(int, Shape) }
        type All = { shape: Shape, at: (int, float), seen: set of int, flags: array[1..2] of bool, name: str }
        param given: All
        state All
        start given
        goal when true";
    let given =
        json!({ "shape": { "Pair": [1, "Dot"] }, "at": [2, 0.5], "seen": [1, 3], "flags": [true, false], "name": "é" });
    let folder = Folder::with(&[("all.space", problem), ("all.json", &json!({ "given": given }).to_string())]);
    assert_eq!(folder.json("run all.space --data all.json")["path"][0]["state"], given);
}

#[test]
fn lines_keep_their_spaces_and_lose_their_endings() {
    let problem = "const rows: list of str = load(\"level.txt\")\nstate list of str\nstart rows\ngoal when true";
    let folder = Folder::with(&[("level.space", problem), ("level.txt", "\u{feff} # \r\n\r\n#\r\n\r\n")]);
    assert_eq!(folder.json("run level.space")["path"][0]["state"], json!([" # ", "", "#"]));
}

#[test]
#[cfg(unix)]
fn a_file_reads_nothing_outside_its_folder() {
    let loading = |path: &str| format!("const rows: list of str = load({path:?})\nstate int\nstart len(rows)\ngoal 1");
    let folder = Folder::with(&[("private.txt", "private"), ("inner/data/open.txt", "open")]);
    std::os::unix::fs::symlink("../private.txt", folder.path("inner/link.txt")).unwrap();
    std::os::unix::fs::symlink("..", folder.path("inner/up")).unwrap();
    let absolute = folder.path("private.txt");
    for path in [
        "../private.txt",
        "../absent.txt",
        "data/../../private.txt",
        "link.txt",
        "up/private.txt",
        absolute.to_str().unwrap(),
    ] {
        folder.write("inner/a.space", loading(path));
        assert_eq!(folder.json("run inner/a.space")["diagnostics"][0]["code"], "outside-folder", "{path}");
    }
    folder.write("inner/a.space", loading("data/../data/open.txt"));
    assert_eq!(folder.json("run inner/a.space")["status"], "solved");
}

#[test]
#[cfg(unix)]
fn a_pipe_is_refused_without_waiting_for_it() {
    let folder = Folder::with(&[("roads.space", ROADS)]);
    assert!(std::process::Command::new("mkfifo").arg(folder.path("roads.csv")).status().unwrap().success());
    assert_eq!(folder.json("run roads.space")["diagnostics"][0]["code"], "unreadable-file");
}

#[test]
fn graphs_become_problems() {
    let files = [
        ("list.csv", "Road map\nKm;From;To\n58,5;Hà Nội;Phủ_Lý\n31;Phủ_Lý;cost\n"),
        ("spaces.txt", "3 2\n1  2\n2 3\n"),
        ("arrows.txt", "# made by hand\nA -> B 5\nB -> C 2.5\n"),
        ("named.csv", ",A,B,C\nA,0,4,\nB,4,0,1\nC,∞,1,0\n"),
        ("bare.txt", "3\n0 1 0\n0 0 1\n1 0 0\n"),
        ("negative.csv", "a,b,-3\n"),
        ("ragged.txt", "a b\nb c d e\nc d\n"),
    ];
    let folder = Folder::with(&files);
    let lines = files.map(|(name, _)| format!("new --from {name}"));
    let lines: Vec<&str> =
        lines.iter().map(String::as_str).chain(["new --from named.csv --two-way --start C --goal A"]).collect();
    assert_snapshot!(folder.transcript(&lines));
    for (name, cost) in
        [("list.csv", 89.5), ("spaces.txt", 2.0), ("arrows.txt", 7.5), ("named.csv", 5.0), ("bare.txt", 2.0)]
    {
        folder.run(&format!("new --from {name} --output {name}.space"));
        assert_eq!(folder.json(&format!("run {name}.space"))["cost"], cost, "{name}");
    }
}
