//! Tables in CSV, for a spreadsheet.

use super::is_number;

pub fn table(headings: &[String], rows: impl Iterator<Item: AsRef<[String]>>) -> String {
    const CANNOT_FAIL: &str = "rows of one length are written to memory as text";
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    let mut write = |row: &[String]| writer.write_record(row.iter().map(|text| cell(text))).expect(CANNOT_FAIL);
    write(headings);
    rows.for_each(|row| write(row.as_ref()));
    String::from_utf8(writer.into_inner().expect(CANNOT_FAIL)).expect(CANNOT_FAIL)
}

/// A spreadsheet would run a cell that starts like a formula. A true minus sign starts none.
fn cell(text: &str) -> String {
    let text = text.strip_prefix("-∞").map_or_else(|| text.to_owned(), |rest| format!("−∞{rest}"));
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(&text);
    if is_formula { format!("'{text}") } else { text }
}
