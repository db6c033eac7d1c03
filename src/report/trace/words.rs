//! The words of a trace table, in English and as Vietnamese courses have them.

/// The language of a trace's words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Language {
    /// English
    #[default]
    En,
    /// Tiếng Việt
    Vi,
}

/// In English, then in Vietnamese.
pub type Phrase = [&'static str; 2];

impl Language {
    pub(super) fn say(self, phrase: Phrase) -> &'static str {
        phrase[self as usize]
    }

    /// The name that a strategy gives to its limit or its stage.
    pub(super) fn term(self, term: &'static str) -> &'static str {
        const TERMS: [Phrase; 6] = [
            ["depth", "độ sâu"],
            ["bound", "cận"],
            ["width", "độ rộng"],
            ["temperature", "nhiệt độ"],
            ["generation", "thế hệ"],
            ["climb", "lần leo"],
        ];
        TERMS.into_iter().find(|phrase| phrase[0] == term).map_or(term, |phrase| self.say(phrase))
    }
}

/// The columns, in order. A table has those that its events fill.
#[derive(Clone, Copy)]
pub enum Column {
    Round,
    Step,
    Taken,
    Subproblem,
    Position,
    Stage,
    Successors,
    K,
    G,
    H,
    F,
    Sorted,
    Frontier,
    Closed,
    Dropped,
    Player,
    Alpha,
    Beta,
    Value,
    Best,
    Bound,
    State,
    Remark,
}

pub const HEADINGS: [Phrase; Column::Remark as usize + 1] = [
    ["Round", "Vòng"],
    ["Step", "Bước"],
    ["Expand", "Phát triển TT"],
    ["Subproblem", "Bài toán con"],
    ["Position", "Trạng thái"],
    ["Stage", "Giai đoạn"],
    ["Successors", "Trạng thái kề"],
    ["k", "k"],
    ["g", "g"],
    ["h", "h"],
    ["f", "f"],
    ["Sorted (L1)", "Danh sách L1"],
    ["Frontier (OPEN)", "Danh sách L"],
    ["Closed", "Danh sách Q"],
    ["Repeats", "Bị lặp"],
    ["Player", "Người chơi"],
    ["α", "α"],
    ["β", "β"],
    ["Value", "Giá trị"],
    ["Best", "Tốt nhất"],
    ["Bound", "Cận"],
    ["State", "Trạng thái"],
    ["Remark", "Ghi chú"],
];

pub const GOAL: Phrase = ["goal", "đích"];
pub const PRUNED: Phrase = ["pruned", "bị cắt"];
pub const MORE: Phrase = ["more", "nữa"];
pub const COST: Phrase = ["cost", "giá"];
pub const NO_RULE: Phrase = ["no rule applies", "không có toán tử"];
pub const TRY: Phrase = ["try", "thử"];
pub const TERMINAL: Phrase = ["solvable: terminal", "giải được: đỉnh kết thúc"];
pub const SOLVABLE: Phrase = ["solvable", "giải được"];
pub const BY: Phrase = ["by", "bằng"];
pub const REVISED: Phrase = ["revised", "cập nhật"];
pub const UNSOLVABLE: Phrase = ["unsolvable", "không giải được"];
pub const CYCLE: Phrase = ["fails for now: it is its own ancestor", "tạm thất bại: lặp lại tổ tiên"];
pub const PROVISIONAL: Phrase = ["fails for now", "tạm thất bại"];
pub const CUT_OFF: Phrase = ["fails for now: too deep", "tạm thất bại: quá sâu"];
pub const REMEMBERED: Phrase = ["as found before", "như đã biết"];
pub const LEAF: Phrase = ["leaf", "lá"];
pub const BACKED_UP: Phrase = ["backed up", "truyền lên"];
pub const CUT_MOVES: Phrase = ["cut", "cắt"];
pub const IMPROVED: Phrase = ["best so far", "tốt nhất đến giờ"];
pub const CUT: Phrase =
    ["The trace is cut here; the search went on.", "Bảng bị cắt ở đây; quá trình tìm kiếm vẫn tiếp tục."];
pub const THINNED: Phrase =
    ["The trace is long, so its later steps are a sample.", "Bảng quá dài nên các bước sau chỉ được lấy mẫu."];
