//! What a user is told about each file in `tests/faulty`, and about faulty overrides.

use spacec::Diagnostic;

use crate::support::behaviour::messages;
use crate::support::command::Folder;
use crate::support::files::texts_under;

#[test]
fn each_faulty_file_gets_its_messages_on_both_engines() {
    for (path, text) in texts_under("tests/faulty", "space") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let folder = Folder::with(&[("problem.space", &text)]);
        let said = |engine| folder.transcript(&[&format!("run problem.space{engine}")]).replace(engine, "");
        let message = said(" --engine interpreter");
        if cfg!(feature = "native") {
            assert_eq!(said(" --engine native"), message, "{name}");
        }
        insta::with_settings!({ snapshot_path => "../faulty", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, message);
        });
    }
}

#[test]
fn each_offered_fix_removes_its_mistake() {
    for (path, text) in texts_under("tests/faulty", "space") {
        let before = messages(&text);
        for (mistake, fix) in before.iter().filter_map(|found| Some((found, found.fix.as_ref()?))) {
            let mut mended = text.clone();
            mended.replace_range(fix.span.start as usize..fix.span.end as usize, &fix.replacement);
            let count = |all: &[Diagnostic]| all.iter().filter(|found| found.message == mistake.message).count();
            assert!(count(&messages(&mended)) < count(&before), "{}: {}", path.display(), mistake.message);
        }
    }
}

#[test]
fn faulty_overrides() {
    let transcript = Folder::examples().transcript(&[
        "run paths/tiles.space --set sied=4",
        "run paths/tiles.space --set side=4.5",
        "run paths/tiles.space --set tiles=1,2,3",
        "run paths/tiles.space --set side=",
        "run paths/pancakes.space --set n=4",
        "run paths/romania.space --start Arrad",
        "run paths/romania.space --goal 'Rimnicu Vilca'",
        "run paths/jugs.space --goal '(1, 2, 3)'",
        "run optimisation/queens.space --goal _",
        "run optimisation/queens.space --goal 3",
    ]);
    insta::assert_snapshot!(transcript);
}
