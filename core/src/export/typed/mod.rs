//! Tables whose numbers are numbers and whose dates are dates: Parquet and Excel.

mod package;
mod parquet;
mod xlsx;

pub use parquet::{Encoding, parquet};
pub use xlsx::xlsx;

use super::text::{PARENT, RECORD, ROW, distinct_names};
use crate::{
    fields::{date::Date, decimal::Decimal},
    table::{ColumnType, Row},
};

/// A cell as its column's type.
pub enum Typed<'a> {
    Blank,
    Text(&'a [u8]),
    /// With its plain spelling.
    Number(Decimal, &'a [u8]),
    Date(Date),
    /// It is not of its column's type, as an impossible date that only drew a warning.
    Unreadable(&'a [u8]),
}

impl<'a> Typed<'a> {
    #[inline]
    pub fn of(row: &Row, column: usize, kind: &ColumnType, buffer: &'a mut Vec<u8>) -> Typed<'a> {
        buffer.clear();
        row.put(column, buffer);
        let text = &buffer[..];
        let typed = match kind {
            _ if text.is_empty() => Some(Typed::Blank),
            ColumnType::Text => Some(Typed::Text(text)),
            &ColumnType::Number { scale } => Decimal::parse(text)
                .and_then(|number| if number.scale == scale { Some(number) } else { number.at_scale(scale) })
                .map(|number| Typed::Number(number, text)),
            ColumnType::Date(form) => match Date::parse(text).filter(|_| form.is_plain()) {
                Some(date) => Some(Typed::Date(date)),
                None => form.read(text).ok().map(|date| date.map_or(Typed::Blank, Typed::Date)),
            },
        };
        typed.unwrap_or(Typed::Unreadable(text))
    }
}

/// Days since 1 January 1970.
fn days(Date { year, month, day }: Date) -> i32 {
    // A year that starts in March has its leap day last.
    let (year, month) = (i32::from(year) - i32::from(month < 3), (i32::from(month) + 9) % 12);
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i32::from(day) - 719_469
}

/// The columns that say where a row came from.
fn origin_names(has_parent: bool) -> &'static [&'static str] {
    &[ROW, RECORD, PARENT][..2 + usize::from(has_parent)]
}

fn origin(row: &Row) -> [Option<u64>; 3] {
    [Some(row.number), Some(row.record), row.parent()]
}
