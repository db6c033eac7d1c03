//! The other rules that a student may have followed.

use itertools::iproduct;

use crate::search::{AtDepth, Cheaper, Convention, Cut, GoalTest, Options, Repeats, Setting, Strategy, Ties};

/// Options that differ from those of the key, and what is typed for them.
pub struct Variant {
    pub typed: String,
    pub options: Options,
}

const TIES: [Ties; 3] = [Ties::First, Ties::Last, Ties::Name];
const REPEATS: [Repeats; 5] = [Repeats::None, Repeats::Parent, Repeats::Path, Repeats::Expanded, Repeats::All];

/// Each convention in the place of the key's rules, and the key's rules with one of them changed.
pub fn simple(strategy: &Strategy, key: &Options) -> Vec<Variant> {
    let unset = Options::default;
    let changes = [
        TIES.map(|it| (typed(Setting::Ties, it), Options { ties: Some(it), ..unset() })).to_vec(),
        REPEATS.map(|it| (typed(Setting::Repeats, it), Options { repeats: Some(it), ..unset() })).to_vec(),
        [Cheaper::Reopen, Cheaper::Replace, Cheaper::Ignore]
            .map(|it| (typed(Setting::Cheaper, it), Options { cheaper: Some(it), ..unset() }))
            .to_vec(),
        [GoalTest::Generated, GoalTest::Expanded]
            .map(|it| (typed(Setting::GoalTest, it), Options { goal_test: Some(it), ..unset() }))
            .to_vec(),
        [AtDepth::Stop, AtDepth::Expand]
            .map(|it| (typed(Setting::AtDepth, it), Options { at_depth: Some(it), ..unset() }))
            .to_vec(),
        [Cut::Equal, Cut::Strict].map(|it| (typed(Setting::Cut, it), Options { cut: Some(it), ..unset() })).to_vec(),
        [true, false].map(|it| (format!("--one-pass={it}"), Options { one_pass: Some(it), ..unset() })).to_vec(),
    ];
    let changes =
        changes.concat().into_iter().filter(|(_, change)| change.given().all(|it| strategy.settings.contains(&it)));
    let changed =
        changes.map(|(typed, change)| Variant { typed, options: without_settings(key).or(change).or(key.clone()) });
    let defaults = Variant { typed: format!("--strategy {}", strategy.name), options: without_rules(key) };
    let followed = Convention::ALL.map(|convention| following(convention, key));
    followed.into_iter().chain([defaults]).chain(changed).collect()
}

/// Each convention with each order of ties.
pub fn compound(strategy: &Strategy, key: &Options) -> Vec<Variant> {
    let pairs = iproduct!(Convention::ALL, TIES).filter(|_| strategy.settings.contains(&Setting::Ties));
    let variant = |(convention, ties)| {
        let Variant { typed: course, options } = following(convention, key);
        Variant {
            typed: format!("{course} {}", typed(Setting::Ties, ties)),
            options: Options { ties: Some(ties), ..options },
        }
    };
    pairs.map(variant).collect()
}

fn following(convention: Convention, key: &Options) -> Variant {
    let options = Options { convention: Some(convention), ..without_rules(key) };
    Variant { typed: format!("--convention {}", convention.name()), options }
}

/// A depth or a width is a part of the question, so it stays.
fn without_rules(key: &Options) -> Options {
    use Setting::{AtDepth, Cheaper, Cut, GoalTest, OnePass, Repeats, Ties};
    let is_rule = |setting| matches!(setting, Repeats | Ties | Cheaper | GoalTest | AtDepth | Cut | OnePass);
    Options { convention: None, ..key.clone() }.keeping(|setting| !is_rule(setting))
}

fn without_settings(key: &Options) -> Options {
    key.clone().keeping(|_| false)
}

fn typed(setting: Setting, value: impl serde::Serialize) -> String {
    format!("{} {}", setting.flag(), serde_json::json!(value).as_str().unwrap_or_default())
}
