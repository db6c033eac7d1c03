//! `spacec lsp` over standard input and output, and `spacec fmt`.

use std::io::BufReader;
use std::process::{Child, ChildStdout};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::command::Folder;
use crate::support::mutate::mutants;
use crate::support::rounds;

const URI: &str = "file:///problem.space";

const JUG: &str = "\
param sức_chứa = 4
state { lít: 0..sức_chứa }
start { lít: 0 }
goal { lít: 2 }
fn spare(extra: int) = sức_chứa - lít + extra
operator fill when \"😀\" != \"\" and spare(0) > 0 { let step = 1; lít += step }
";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    text: String,
}

impl Editor {
    fn open(text: &str) -> (Self, Value) {
        let mut server = Folder::examples().command("lsp").spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, replies, text: text.into() };
        editor.ask("initialize", json!({ "capabilities": {} })).unwrap();
        editor.tell("initialized", json!({}));
        let document = json!({ "uri": URI, "languageId": "space", "version": 1, "text": text });
        editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
        let diagnostics = editor.diagnostics();
        (editor, diagnostics)
    }

    fn change(&mut self, text: &str) -> Value {
        self.text = text.into();
        let change = json!({ "textDocument": { "uri": URI, "version": 2 }, "contentChanges": [{ "text": text }] });
        self.tell("textDocument/didChange", change);
        self.diagnostics()
    }

    /// Asks about the place just after the first `before` in the text.
    fn ask_at(&mut self, method: &str, before: &str, mut params: Value) -> Result<Value, String> {
        let head = &self.text[..self.text.find(before).unwrap() + before.len()];
        let character = head.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] = json!({ "line": head.matches('\n').count(), "character": character });
        params["range"] = json!({ "start": params["position"], "end": params["position"] });
        params["textDocument"] = json!({ "uri": URI });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn renamed(&mut self, before: &str, name: &str) -> Result<String, String> {
        let change = self.ask_at("rename", before, json!({ "newName": name }))?;
        Ok(self.applied(&change["changes"][URI]))
    }

    fn applied(&self, edits: &Value) -> String {
        let mut units: Vec<_> = self.text.encode_utf16().collect();
        let offset = |position: &Value| {
            let lines = self.text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            lines.flat_map(str::encode_utf16).count() + position["character"].as_u64().unwrap() as usize
        };
        for edit in edits.as_array().unwrap().iter().rev() {
            let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.send(Request::new(1.into(), method.into(), params).into());
        let Some(Message::Response(response)) = Message::read(&mut self.replies).unwrap() else {
            panic!("no response")
        };
        response.response_result.map_err(|error| error.message)
    }

    fn diagnostics(&mut self) -> Value {
        let Some(Message::Notification(mut news)) = Message::read(&mut self.replies).unwrap() else {
            panic!("no news")
        };
        news.params["diagnostics"].take()
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn quit(mut self) {
        self.ask("shutdown", Value::Null).unwrap();
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn column(items: &Value, key: &str) -> Vec<String> {
    items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().into()).collect()
}

#[test]
fn a_mistake_is_shown_and_its_quick_fix_mends_it() {
    let (mut editor, diagnostics) = Editor::open(&JUG.replace("and spare", "and spera"));
    assert_eq!(column(&diagnostics, "code"), ["unknown-function"]);
    assert_eq!(diagnostics[0]["range"]["start"], json!({ "line": 5, "character": 34 }));
    let actions = editor.ask_at("codeAction", "and spe", json!({ "context": { "diagnostics": [] } })).unwrap();
    assert_eq!(editor.applied(&actions[0]["edit"]["changes"][URI]), JUG);
    assert_eq!(editor.change(JUG), json!([]));
    editor.quit();
}

#[test]
fn hover_definition_references_and_outline() {
    let (mut editor, _) = Editor::open(JUG);
    for (before, signature) in [
        ("and spa", "fn spare(extra: int): int"),
        ("; lí", "lít: 0..sức_chứa"),
        ("+= st", "step: int"),
        ("0..sứ", "param sức_chứa: int"),
    ] {
        let hover = editor.ask_at("hover", before, json!({})).unwrap();
        assert_eq!(hover["contents"]["value"], format!("```space\n{signature}\n```"));
    }
    let definition = editor.ask_at("definition", "; lí", json!({})).unwrap();
    assert_eq!(definition["range"]["start"], json!({ "line": 1, "character": 8 }));
    let uses = editor.ask_at("references", "param s", json!({ "context": { "includeDeclaration": false } })).unwrap();
    assert_eq!(uses.as_array().unwrap().len(), 2);
    let outline = editor.ask_at("documentSymbol", "", json!({})).unwrap();
    assert_eq!(column(&outline, "name"), ["sức_chứa", "state", "start", "goal", "spare", "fill"]);
    editor.quit();
}

#[test]
fn renaming_changes_every_mention_and_never_the_meaning() {
    let (mut editor, _) = Editor::open(JUG);
    assert_eq!(editor.renamed("; lí", "litres").unwrap(), JUG.replace("lít", "litres"));
    assert_eq!(editor.renamed("let st", "by").unwrap(), JUG.replace("step", "by"));
    assert_eq!(editor.renamed("+ ext", "sức_chứa").unwrap_err(), "`sức_chứa` already means something else");
    assert_eq!(editor.renamed("let st", "cost").unwrap_err(), "`cost` cannot be a name");

    let graph = "start A\ngoal Huế\nA -> \"Huế\"\nheuristic { A: 1, Huế: 0 }\n";
    editor.change(graph);
    let renamed = "start A\ngoal \"Đà Nẵng\"\nA -> \"Đà Nẵng\"\nheuristic { A: 1, \"Đà Nẵng\": 0 }\n";
    assert_eq!(editor.renamed("goal H", "Đà Nẵng").unwrap(), renamed);
    assert!(editor.renamed("goal H", "A").is_err());
    editor.quit();
}

#[test]
fn completion_works_in_a_half_typed_line() {
    let (mut editor, _) = Editor::open(&format!("{JUG}operator pour(share in 1..2) when max(s, state."));
    let words = column(&editor.ask_at("completion", "max(s", json!({})).unwrap()["items"], "label");
    assert!(["sức_chứa", "spare", "share", "sum"].iter().all(|word| words.contains(&word.to_string())), "{words:?}");
    assert_eq!(column(&editor.ask_at("completion", "state.", json!({})).unwrap()["items"], "label"), ["lít"]);
    editor.quit();
}

#[test]
fn no_text_and_no_request_stalls_the_server() {
    let (mut editor, diagnostics) = Editor::open("fn spin(): int { while true { } }\nstate int\nstart spin()\ngoal 1");
    assert_eq!(diagnostics, json!([]));
    for (end, _) in JUG.char_indices().step_by(3) {
        editor.change(&JUG[..end]);
        editor.ask_at("completion", &JUG[..end], json!({})).unwrap();
    }
    assert!(editor.ask("textDocument/hover", json!({ "textDocument": { "uri": URI } })).is_err());
    assert!(editor.ask("unknown/method", Value::Null).is_err());
    editor.change("start  a\ngoal a");
    let edits = editor.ask_at("formatting", "", json!({})).unwrap();
    assert_eq!(editor.applied(&edits), "start a\ngoal a\n");
    editor.quit();
}

#[test]
fn a_mutated_file_is_answered_at_any_place() {
    let (mut editor, _) = Editor::open("");
    for (round, text) in mutants(4).take(rounds(100)).enumerate() {
        editor.change(&text);
        for step in 0..5 {
            let before = &text[..text.floor_char_boundary(text.len() * step / 5 + round % 50)];
            for method in ["hover", "definition", "references", "codeAction"] {
                let context = json!({ "context": { "includeDeclaration": true, "diagnostics": [] } });
                assert!(editor.ask_at(method, before, context).is_ok(), "{method} after {before}");
            }
        }
    }
    editor.quit();
}

#[test]
fn fmt_rewrites_what_it_can_and_check_changes_nothing() {
    let folder = Folder::with(&[("tidy.space", "a -> b\n"), ("untidy.space", "a->b"), ("broken.space", "a->(b")]);
    let checked = folder.run("fmt --check tidy.space untidy.space");
    assert_eq!((checked.code, &*checked.out, &*folder.read("untidy.space")), (1, "untidy.space\n", "a->b"));
    assert_eq!(folder.run("fmt broken.space untidy.space").code, 2);
    assert_eq!([folder.read("broken.space"), folder.read("untidy.space")], ["a->(b", "a -> b\n"]);
    assert_eq!(folder.run_with_input("fmt -", "a->b|c").out, "a -> b | c\n");
}

#[test]
fn an_exit_with_no_shutdown_has_the_code_one() {
    let (mut editor, _) = Editor::open(JUG);
    editor.tell("exit", json!(null));
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn edits_that_pile_up_are_checked_once() {
    const LAST: i32 = 31;
    let (mut editor, _) = Editor::open(&"start  A  # a long file\n".repeat(20_000));
    // Nobody reads this reply, which is larger than a pipe, so the server waits while the edits arrive.
    let formatting = json!({ "textDocument": { "uri": URI } });
    editor.send(Request::new(2.into(), "textDocument/formatting".into(), formatting).into());
    for version in 2..=LAST {
        // The last edit outgrows the pipe too, so that writing it ends only after all the others have been read.
        let text = format!("start A; goal A #{}", "x".repeat(if version == LAST { 1 << 20 } else { 1 }));
        let change =
            json!({ "textDocument": { "uri": URI, "version": version }, "contentChanges": [{ "text": text }] });
        editor.tell("textDocument/didChange", change);
    }
    let mut checked = Vec::new();
    while checked.last() != Some(&json!(LAST)) {
        if let Some(Message::Notification(mut news)) = Message::read(&mut editor.replies).unwrap() {
            checked.push(news.params["version"].take());
        }
    }
    assert!(checked.len() <= 3, "{checked:?}");
    editor.quit();
}

#[test]
fn a_uri_comes_back_as_the_editor_wrote_it() {
    let (mut editor, _) = Editor::open("start A; goal A");
    for uri in ["file:///week[1]/a.space", "file:///bài tập/a|b^.space", "untitled:Untitled-1"] {
        let document = json!({ "uri": uri, "languageId": "space", "version": 1, "text": "start A; goal B; A -> B" });
        editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
        let Some(Message::Notification(news)) = Message::read(&mut editor.replies).unwrap() else { panic!("no news") };
        assert_eq!(news.params["uri"], uri);
        let at = json!({ "textDocument": { "uri": uri }, "position": { "line": 0, "character": 6 }, "newName": "C" });
        assert_eq!(editor.ask("textDocument/definition", at.clone()).unwrap()["uri"], uri);
        assert_eq!(column(&editor.ask("textDocument/rename", at).unwrap()["changes"][uri], "newText"), ["C", "C"]);
    }
    editor.quit();
}

#[test]
fn after_shutdown_requests_are_refused_until_exit() {
    let (mut editor, _) = Editor::open(JUG);
    editor.ask("shutdown", Value::Null).unwrap();
    editor.tell("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    assert_eq!(editor.ask_at("hover", "spare", json!({})), Err("the server has shut down".into()));
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}
