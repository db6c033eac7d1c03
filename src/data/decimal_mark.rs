//! Decides whether the mark in a number such as `1.200` comes before a fraction or between thousands.

use super::{Mark, Number};

/// What the numbers of a column, or of a whole table, show about how they are written.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    has_decimal_point: bool,
    has_decimal_comma: bool,
    /// Whether some number has no mark at all, as `950` has none.
    has_unmarked: bool,
    /// Whether the last digit of some ambiguous number is not 0. Prices and distances in thousands are mostly round.
    has_unrounded: bool,
}

/// The evidence that bears on the numbers of one column.
#[derive(Clone, Copy)]
pub struct Notation {
    pub column: Evidence,
    pub table: Evidence,
    pub separator: u8,
}

impl Evidence {
    pub fn with(mut self, cell: &str) -> Self {
        match Number::read(cell) {
            Some(Number::Marked(Mark::Point, _)) => self.has_decimal_point = true,
            Some(Number::Marked(Mark::Comma, _)) => self.has_decimal_comma = true,
            Some(Number::Unmarked(number)) => self.has_unmarked |= number != 0.0 && number.is_finite(),
            Some(Number::Ambiguous { .. }) => self.has_unrounded |= !cell.ends_with('0'),
            None => {}
        }
        self
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            has_decimal_point: self.has_decimal_point || other.has_decimal_point,
            has_decimal_comma: self.has_decimal_comma || other.has_decimal_comma,
            has_unmarked: self.has_unmarked || other.has_unmarked,
            has_unrounded: self.has_unrounded || other.has_unrounded,
        }
    }

    fn proved_mark(self) -> Option<Mark> {
        match (self.has_decimal_point, self.has_decimal_comma) {
            (true, false) => Some(Mark::Point),
            (false, true) => Some(Mark::Comma),
            _ => None,
        }
    }
}

impl Notation {
    /// The decimal mark for an ambiguous cell in a column that may have fractions.
    pub fn mark_for_float(self, cell: &str) -> Option<Mark> {
        if self.table.has_decimal_point || self.table.has_decimal_comma {
            return self.column.proved_mark().or(self.table.proved_mark());
        }
        let has_three_decimals_throughout = self.column.has_unrounded && !self.column.has_unmarked;
        match (self.separator, mark_in(cell)) {
            // A spreadsheet parts cells by semicolons only where the comma is the decimal mark.
            (b';', Mark::Comma) => Some(Mark::Comma),
            (b';', Mark::Point) | (_, Mark::Comma) => None,
            (_, Mark::Point) => has_three_decimals_throughout.then_some(Mark::Point),
        }
    }

    /// The decimal mark in a column of whole numbers. Only the column itself can show that `25.000` has a fraction.
    pub fn mark_for_int(self, cell: &str) -> Option<Mark> {
        self.column.proved_mark().or(self.table.proved_mark().filter(|&mark| mark != mark_in(cell)))
    }
}

fn mark_in(cell: &str) -> Mark {
    if cell.contains(',') { Mark::Comma } else { Mark::Point }
}
