//! What the heading of a column in an edge list says that the column holds.

use itertools::Itertools;

use super::line::Line;
use crate::text::normal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    From,
    To,
    Cost,
    /// The column numbers or names the edges.
    Id,
    /// A yes in the column means that the edge goes one way.
    OneWay,
    /// A yes in the column means that the edge goes both ways.
    TwoWay,
}

/// The headings of each role, without case, signs and [`FILLERS`].
const ROLES: [(Role, &str); 6] = [
    (Role::From, "from source src origin tail start parent u i 1 từ đầu đi nguồn"),
    (Role::To, "to target dst dest destination head end child v j 2 đến tới cuối đích"),
    (
        Role::Cost,
        "cost weight w length distance dist time duration price fare \
         chiphí trọngsố khoảngcách độdài thờigian giá",
    ),
    (Role::Id, "id no nr number index idx row key name label stt mã tên unnamed0"),
    (Role::OneWay, "oneway directed mộtchiều"),
    (Role::TwoWay, "twoway bothways undirected bidirectional haichiều"),
];
/// Words that add nothing to a heading, such as the last two of `FromNodeId`.
const FILLERS: &str = "id name node vertex state city town station stop edge road \
                       travel total in is đỉnh điểm nơi nút";
const UNITS: &str = "km m mi miles metres meters kilometres kilometers \
                     s sec seconds min mins minutes hours phút giờ";

pub fn role(heading: &str) -> Option<Role> {
    let words = words(heading);
    let (units, others): (Vec<_>, Vec<_>) =
        words.iter().filter(|word| !lists(FILLERS, word)).partition(|word| lists(UNITS, word));
    let role = |name: &str| ROLES.iter().find(|(_, names)| lists(names, name)).map(|(role, _)| *role);
    match others.iter().join("").as_str() {
        "" if units.len() == 1 => Some(Role::Cost),
        // A spreadsheet heads its row numbers with `#`, and pandas with nothing.
        "" if words.is_empty() || words == ["edge"] => Some(Role::Id),
        "" => role(words.last()?),
        // A bare number is a state, and only `node1` and the like are headings.
        "1" | "2" if words.len() == 1 => None,
        name => role(name).filter(|&role| units.is_empty() || role == Role::Cost),
    }
}

pub fn names_both_ends(line: &Line) -> bool {
    [Role::From, Role::To].into_iter().all(|end| line.cells().any(|cell| role(cell) == Some(end)))
}

/// Whether a line that starts with `#` is a header such as `#,from,to` or `# from to cost`, and no sentence.
pub fn is_header_after_hash(line: &Line) -> bool {
    names_both_ends(line) && (line.cell(0) == "#" || line.cells().all(|cell| role(cell).is_some()))
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words before any unit in brackets, in lower case. A capital or a digit after a small letter starts a word.
fn words(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in normal(heading).chars().take_while(|character| !"([".contains(*character)) {
        if (character.is_uppercase() || character.is_ascii_digit()) && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
