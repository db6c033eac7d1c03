//! `spacec new --from`: a graph is read as it was meant, or the message says how to choose.

use insta::assert_snapshot;
use itertools::Itertools;

use crate::support::command::Folder;

/// The rules that a file is turned into, or else the message.
fn rules(file: &str, options: &str) -> String {
    let ran = Folder::with(&[("g", file)]).run(&format!("new --from g {options}"));
    if ran.code == 0 { ran.out.lines().skip(4).join("; ") } else { ran.err }
}

#[test]
fn headings_say_what_the_columns_are() {
    let priced = "A -> B cost 5; B -> C cost 7";
    for (file, expected) in [
        ("From,To,Road,Distance (km)\nA,B,QL1,5\nB,C,QL2,7", priced),
        ("edge_id,travel_time_min,ToNodeId,FromNodeId,lanes\n1,5,B,A,2\n2,7,C,B,2", priced),
        ("STT;Điểm đi;Điểm đến;Khoảng cách (km)\n1;A;B;5\n2;B;C;7", priced),
        ("#,from,to,cost\n1,A,B,5\n2,B,C,7", priced),
        (",source,target,weight\n0,A,B,5\n1,B,C,7", priced),
        ("# to from cost\nB A 5\nC B 7", priced),
        ("# from A to C\nA B 5\n# B C 1\nB C 7", priced),
        ("u v w\nA B 5\nB C 7", priced),
        ("City A,City B,Miles\nA,B,5\nB,C,7", priced),
        ("from,to,cost\nA,B,5\nfrom,to,cost\nB,C,7", priced),
        ("3 2\nA B 5\nB C 7", priced),
        ("Road map\nA B 5\nB C 7", priced),
        ("A B 2,5\nB C 7,5", "A -> B cost 2.5; B -> C cost 7.5"),
        ("id,from,to\n101,A,B\n102,B,C", "A -> B; B -> C"),
        ("id,left,right\n101,1,2\n102,2,3", "1 -> 2; 2 -> 3"),
        ("from,to,note\nA,B,wet\nB,C,dry", "A -> B; B -> C"),
        ("u,v\nA,B\nB,C", "A -> B; B -> C"),
        ("left,right\n1,2\n2,3", "1 -> 2; 2 -> 3"),
        ("s u\nu v\nv t", "s -> u; u -> v; v -> t"),
        ("s,u,1\nu,v,2", "s -> u cost 1; u -> v cost 2"),
        ("from,to,cost\nhome,#tea,1\n#tea,shop,2", "home -> \"#tea\" cost 1; \"#tea\" -> shop cost 2"),
        ("from,to\n\"#1\",\" A\"", "\"#1\" -> \" A\""),
        ("Source,Target,Type,Weight\nA,B,Undirected,5\nB,C,Directed,7", "A <-> B cost 5; B -> C cost 7"),
        ("from,to,oneway\nA,B,0\nB,C,1", "A <-> B; B -> C"),
    ] {
        assert_eq!(rules(file, ""), expected, "{file}");
    }
}

#[test]
fn matrices_and_published_formats_are_read() {
    for (file, expected) in [
        ("A,B,C\n0,4,0\n0,0,2\n0,0,0", "A -> B cost 4; B -> C cost 2"),
        (",B,A,C\nA,4,0,0\nB,0,0,2\nC,0,0,0", "B -> C cost 2; A -> B cost 4"),
        ("1 2\n1 3\n2 3", "1 -> 2; 1 -> 3; 2 -> 3"),
        ("1 2 3\n2 3 5\n3 1 4", "1 -> 2 cost 3; 2 -> 3 cost 5; 3 -> 1 cost 4"),
        ("A,0,4,0\nB,0,0,2\nC,0,0,0", "A -> B cost 4; B -> C cost 2"),
        ("Roads of 2024\nA B C\nA 0 4 -\nB - 0 2\nC - - 0", "A -> B cost 4; B -> C cost 2"),
        ("0 1 0\n0 1 1\n0 0 0", "1 -> 2; 2 -> 2; 2 -> 3"),
        ("c roads\np sp 3 2\na 1 2 4\nc free\na 2 3 0\n", "1 -> 2 cost 4; 2 -> 3 cost 0"),
        ("p edge 3 4\r\ne 1 2\r\ne 2 1\r\ne 2 3\r\ne 3 2\r\n", "1 <-> 2; 2 <-> 3"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n% a chain\n3 3 2\n2 1\n3 2\n", "2 <-> 1; 3 <-> 2"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1.200\n2 3 0\n", "1 -> 2 cost 1.2; 2 -> 3 cost 0"),
        ("%%MatrixMarket matrix array integer general\n2 2\n0\n3\n4\n0\n", "2 -> 1 cost 3; 1 -> 2 cost 4"),
        ("%%MatrixMarket matrix array real symmetric\n3 3\n0\n4\n0\n0\n2e1\n0\n", "2 <-> 1 cost 4; 3 <-> 2 cost 20"),
    ] {
        assert_eq!(rules(file, ""), expected, "{file}");
    }
}

#[test]
fn each_doubt_names_the_option_that_settles_it() {
    for (file, option, expected) in [
        ("from,to,km,minutes\nA,B,5,9", "--columns from,to,km", "A -> B cost 5"),
        ("from,to,year\nA,B,1998", "--columns from,to", "A -> B"),
        ("Hanoi,Vinh\nA,B\nB,C", "--header yes", "A -> B; B -> C"),
        ("u,v\nv,w", "--header no", "u -> v; v -> w"),
        ("9 2\n1 2\n2 3", "--header yes", "1 -> 2; 2 -> 3"),
        ("A,B,1.200\nA,C,950", "--decimal comma", "A -> B cost 1200; A -> C cost 950"),
        ("A,B,1.200\nA,C,950", "--decimal point", "A -> B cost 1.2; A -> C cost 950"),
        ("A,B,1\n#A,C,2", "--hash comment", "A -> B cost 1"),
        ("A,B,1\n#A,C,2", "--hash name", "A -> B cost 1; \"#A\" -> C cost 2"),
        (",a,b\na,0,0\nb,inf,0", "--zero free-edge", "a -> b cost 0"),
        (",a,b,c\na,0,0,2\nb,,0,\nc,,,0", "--zero no-edge", "a -> c cost 2"),
        ("2 0 0 0\n0 0 3 0\n0 0 0 0\n0 0 0 0", "--layout matrix", "1 -> 1 cost 2; 2 -> 3 cost 3"),
    ] {
        let message = rules(file, "");
        assert!(message.contains("error[ambiguous-") && message.contains(option), "{file}\n{message}");
        assert_eq!(rules(file, option), expected, "{file}");
    }
    assert_eq!(rules("7 A 5 B\n8 B 6 C", "--columns 4,2,3"), "B -> A cost 5; C -> B cost 6");
    assert!(rules("To,Road,Km\nA,QL1,5", "").contains("any two of the columns"));
    assert_eq!(rules("x,y,z\nA,B,5", "--columns Y,x,z"), "B -> A cost 5");
}

#[test]
fn a_damaged_or_foreign_file_is_refused() {
    for (file, said) in [
        ("from,to,km\nA,B,291,5", "this line has 4 cells"),
        ("A,B,\nB,C,2\nC,D,3", "a cost is a number"),
        ("from,to,type\nA,B,directed\nB,C,directed\nC,D,ferry", "which way"),
        (",a,b\na,0,1,5\nb,2,0", "more cells"),
        ("p sp 3 2\na 1 2 4", "promises 2 edges"),
        ("p sp 3 1\na 1 4 4", "from 1 to 3"),
        ("p sp 3 1\na 1 2 -4", "a cost is a number"),
        ("p max 3 1\na 1 2 4", "`max` is not read"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 1\n1 2 1", "must be square"),
        ("%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 1", "this kind of matrix"),
        ("%%MatrixMarket matrix array real general\n99999999999 99999999999\n1", "but the file has 1"),
    ] {
        let message = rules(file, "");
        assert!(message.contains("not-a-graph") && message.contains(said), "{file}\n{message}");
    }
}

#[test]
fn what_was_read_and_what_was_ignored_is_said() {
    let folder = Folder::with(&[
        ("gephi.csv", "Roads\n# by hand\nSource,Target,Type,Id,Label,Weight\nA,B,Undirected,0,QL1,5\n"),
        ("sparse.gr", "p sp 9 1\na 4 2 3\n"),
        ("both.csv", "from,to,Distance (km),Time (min)\nA,B,5,9\n"),
    ]);
    assert_snapshot!(folder.transcript(&[
        "new --from gephi.csv",
        "new --from sparse.gr",
        "new --from both.csv",
        "new --from both.csv --columns from,to,3",
    ]));
}
