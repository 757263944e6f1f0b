//! Spells a row's values so that equal values have equal bytes, whatever file they came from.

use super::{Batch, ColumnType, Lines, Origin, Row, Table};
use crate::{
    fields::{
        Unreadable,
        date::{Date, DateForm},
        decimal::{Decimal, Sum},
        is_bare,
        number::short_digits,
        spelling::{DateOrder, DecimalMark, Votes},
        trim_from,
    },
    frame::scan,
    plan::profile::CsvSettings,
};
use serde::{Deserialize, Serialize};

/// Ends each value. UTF-8 never holds this byte or the two below.
pub const END: u8 = 0xFF;
/// Starts a value that cannot be read. Each side has its own, so that such a value equals nothing.
pub const UNREADABLE: [u8; 2] = [0xFD, 0xFE];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum How {
    AsItIs,
    Trimmed,
    /// A number from a typed table.
    Plain {
        scale: u8,
    },
    Formed(DateForm),
    Number(DecimalMark),
    /// A column may also keep the source's own form of digits, such as `DDMMYY`. It is `kept` if most values have it.
    Date {
        order: Option<DateOrder>,
        own: Option<DateForm>,
        kept: bool,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Speller {
    columns: Vec<(usize, How)>,
    unreadable: u8,
    semicolons: bool,
    sheet: bool,
    /// By column, the decimals of the type that it is read as.
    scales: Vec<u8>,
    stated: (Option<DecimalMark>, Option<DateOrder>),
}

/// What the values of each column have shown.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spelling {
    pub columns: Vec<Seen>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Seen {
    pub votes: Votes,
    /// Dates in the source's own form, less those in any other.
    in_own_form: i64,
    pub unreadable: u64,
    /// The first value that could not be read.
    pub example: String,
}

impl Spelling {
    pub fn new(speller: &Speller) -> Self {
        Spelling { columns: vec![Seen::default(); speller.columns.len()] }
    }

    /// The decimal mark of the columns that decide one, if they agree.
    fn mark(&self) -> Option<DecimalMark> {
        let mut marks = self.columns.iter().filter_map(|seen| seen.votes.mark());
        marks.next().filter(|first| marks.all(|other| other == *first))
    }

    pub fn merge(&mut self, later: Spelling) {
        for (own, later) in self.columns.iter_mut().zip(later.columns) {
            own.votes.merge(&later.votes);
            own.in_own_form += later.in_own_form;
            if own.unreadable == 0 {
                own.example = later.example;
            }
            own.unreadable += later.unreadable;
        }
    }
}

impl Speller {
    /// Reads these columns of a table as these types. `trim` is for text that is compared with padded text.
    pub fn new(table: &Table, columns: Vec<(usize, ColumnType)>, settings: &CsvSettings, trim: bool) -> Self {
        // The numbers of a sheet or a document have a point, whatever the profile says of delimited text.
        let decimal = settings.decimal.filter(|_| match &table.rows.origin {
            Origin::Delimited(dialect) => !dialect.sheet,
            origin => matches!(origin, Origin::Records { .. }),
        });
        let how = |(column, wanted): (usize, ColumnType)| {
            let how = match (wanted, &table.columns()[column].kind) {
                (ColumnType::Text, _) => {
                    if trim && !table.rows.is_padded() {
                        How::Trimmed
                    } else {
                        How::AsItIs
                    }
                }
                (ColumnType::Number { .. }, &ColumnType::Number { scale }) => How::Plain { scale },
                (ColumnType::Number { .. }, _) => How::Number(decimal.unwrap_or_default()),
                (ColumnType::Date(_), ColumnType::Date(form)) => How::Formed(form.clone()),
                (ColumnType::Date(form), _) => How::Date {
                    order: settings.dates.or(Some(DateOrder::Ymd)),
                    own: Some(form)
                        .filter(|form| !form.is_plain() && form.as_str().bytes().all(|it| b"YMD".contains(&it))),
                    kept: false,
                },
            };
            (column, how)
        };
        let semicolons = matches!(&table.rows.origin, Origin::Delimited(dialect) if dialect.delimiter == b';');
        let scale = |(_, kind): &(usize, ColumnType)| if let ColumnType::Number { scale } = kind { *scale } else { 0 };
        Speller {
            sheet: matches!(&table.rows.origin, Origin::Delimited(dialect) if dialect.sheet),
            scales: columns.iter().map(scale).collect(),
            columns: columns.into_iter().map(how).collect(),
            unreadable: UNREADABLE[0],
            semicolons,
            stated: (decimal, settings.dates),
        }
    }

    pub fn for_target(self) -> Self {
        Speller { unreadable: UNREADABLE[1], ..self }
    }

    /// Takes the conventions that the values voted for. True means that one changed, so they must be read again.
    pub fn settle(&mut self, spelling: &Spelling) -> bool {
        let before = self.columns.clone();
        // Semicolons are a sign of decimal commas.
        let usual = spelling.mark().unwrap_or(if self.semicolons { DecimalMark::Comma } else { DecimalMark::Point });
        for ((_, how), seen) in self.columns.iter_mut().zip(&spelling.columns) {
            match how {
                // A sheet's numeric cells have a point, whatever its text cells have.
                How::Number(mark) if self.sheet && seen.votes.has_points() => *mark = DecimalMark::Point,
                // Plain digits are the same with either mark, and need no second reading.
                How::Number(_)
                    if seen.votes.mark().is_none()
                        && seen.votes.either() == (false, false)
                        && !seen.votes.has_points() => {}
                How::Number(mark) => *mark = self.stated.0.or(seen.votes.mark()).unwrap_or(usual),
                How::Date { order, kept, .. } => {
                    // Both sides share a profile, and a year that comes first can be read in only one way.
                    let voted = seen.votes.order();
                    *order = voted.filter(|&voted| voted == DateOrder::Ymd).or(self.stated.1).or(voted);
                    *kept = seen.in_own_form > 0;
                }
                _ => {}
            }
        }
        before != self.columns
    }

    /// The decimal mark that had to be assumed for a column, or `Err` if its dates decide no order.
    pub fn doubt(&self, at: usize, spelling: &Spelling) -> Result<Option<DecimalMark>, Unreadable> {
        match self.columns[at].1 {
            How::Number(mark) => {
                let votes = &spelling.columns[at].votes;
                let (points, commas) = votes.either();
                let is_open = self.stated.0.is_none() && votes.mark().is_none() && (commas || (points && !self.sheet));
                Ok(is_open.then_some(mark))
            }
            How::Date { order: None, .. } if spelling.columns[at].unreadable > 0 => Err(Unreadable),
            _ => Ok(None),
        }
    }

    /// Whether an assumed mark is borne out by the other columns, or by the type: only one with three decimals
    /// explains `1.000`, and only one without them `1,000`.
    pub fn is_borne_out(&self, at: usize, spelling: &Spelling) -> bool {
        let has_three = self.scales[at] >= 3;
        spelling.mark().is_some()
            || (!self.semicolons && spelling.columns[at].votes.either() == (has_three, !has_three))
    }

    /// Appends each value and `END`, and gives the number at position `amount`.
    #[inline(always)]
    pub fn spell(
        &self,
        row: &Row,
        out: &mut Vec<u8>,
        spelling: &mut Spelling,
        amount: Option<usize>,
    ) -> Option<Decimal> {
        let mut found = None;
        for (at, seen) in spelling.columns.iter_mut().enumerate() {
            let number = self.spell_cell(row, at, out, seen, amount == Some(at));
            found = if amount == Some(at) { number } else { found };
            out.push(END);
        }
        found
    }

    /// Spells each row of a batch on its line, and gives the sum of the numbers at position `amount`.
    pub fn spell_batch(&self, batch: &Batch, lines: &mut Lines, spelling: &mut Spelling, amount: Option<usize>) -> Sum {
        let mut sum = Sum::default();
        lines.start(batch.count);
        for (at, (&(column, ref how), seen)) in self.columns.iter().zip(&mut spelling.columns).enumerate() {
            let typed = (amount == Some(at) && matches!(how, How::Plain { .. })).then(|| batch.sum(column)).flatten();
            let wanted = amount == Some(at) && typed.is_none();
            let (mut units, mut dates) = (0, 0);
            let plain = &mut |line, out: &mut Vec<u8>| {
                let number = batch.row(line, |row| self.spell_cell(row, at, out, seen, wanted));
                number.filter(|_| wanted).into_iter().for_each(|number| sum.add(number));
            };
            match how {
                How::Plain { .. } if !wanted => batch.put_number(column, true, END, lines, plain),
                How::AsItIs if !wanted => batch.put(column, END, lines),
                How::Formed(form) if form.is_plain() && !wanted && batch.is_streak() => batch.put(column, END, lines),
                How::Trimmed if !wanted => batch.put_if(column, END, lines, |lane, end| is_bare(&lane[..end]), plain),
                How::Number(_) => {
                    let is_whole = |lane: &[u8; 32], length| {
                        let is_whole = scan::significant(lane, length) == Some(0);
                        units += if wanted && is_whole { short_digits(lane, length) } else { 0 };
                        is_whole
                    };
                    batch.put_if(column, END, lines, is_whole, plain);
                }
                How::Date { order: Some(DateOrder::Ymd), own: None, .. } if !wanted => {
                    let is_date =
                        |lane: &[u8; 32], end| end == 8 && Date::parse(&lane[..8]).inspect(|_| dates += 1).is_some();
                    batch.put_if(column, END, lines, is_date, plain);
                }
                _ => lines.add_each(END, plain),
            }
            seen.votes.add_plain_dates(dates);
            sum.merge(typed.unwrap_or(Sum(Some(Decimal::whole(units)))));
        }
        sum
    }

    /// Appends one value. It gives the number that it holds, at least if that is `wanted`.
    #[inline(always)]
    fn spell_cell(&self, row: &Row, at: usize, out: &mut Vec<u8>, seen: &mut Seen, wanted: bool) -> Option<Decimal> {
        let ((column, how), start) = (&self.columns[at], out.len());
        row.put(*column, out);
        let value = &out[start..];
        let clean = match how {
            How::AsItIs | How::Plain { scale: 0 } => true,
            How::Trimmed => is_bare(value),
            How::Formed(form) => form.is_plain(),
            How::Number(_) => {
                matches!(value, [b'1'..=b'9', ..] | [b'0']) && value.len() < 19 && value.iter().all(u8::is_ascii_digit)
            }
            How::Date { order: Some(DateOrder::Ymd), own: None, .. } => {
                Date::parse(value).inspect(|_| seen.votes.add_plain_dates(1)).is_some()
            }
            _ => false,
        };
        if clean { wanted.then(|| Decimal::parse(value))? } else { self.respell(how, out, start, seen) }
    }

    /// Rewrites the value that starts at `start`. Numbers lose trailing zeros, and dates become `YYYYMMDD`.
    fn respell(&self, how: &How, out: &mut Vec<u8>, start: usize, seen: &mut Seen) -> Option<Decimal> {
        trim_from(out, start);
        let text = &out[start..];
        let (number, date) = match how {
            _ if text.is_empty() => return None,
            How::AsItIs | How::Trimmed => return None,
            How::Plain { .. } => (Decimal::parse(text).map(Some).ok_or(Unreadable), None),
            How::Number(mark) => (seen.votes.read_number(text, *mark).map(Some), None),
            How::Formed(form) => (Ok(None), Some(form.read(text))),
            How::Date { order, own, kept } => {
                let (spelled, formed) = (seen.votes.read_date(text, *order), own.as_ref().map(|form| form.read(text)));
                seen.in_own_form += match formed {
                    None | Some(Ok(None)) => 0,
                    Some(Ok(_)) if Date::parse(text).is_none() => 1,
                    _ => -1,
                };
                (Ok(None), Some(formed.filter(|_| *kept).unwrap_or(spelled)))
            }
        };
        let (Ok(number), Ok(date)) = (number, date.unwrap_or(Ok(None))) else {
            if seen.unreadable == 0 {
                seen.example = String::from_utf8_lossy(text).into_owned();
            }
            seen.unreadable += 1;
            out.insert(start, self.unreadable);
            return None;
        };
        out.truncate(start);
        date.inspect(|date| date.write(out));
        number?.write(out);
        if number?.scale > 0 {
            while out.pop_if(|digit| *digit == b'0').is_some() {}
            out.pop_if(|point| *point == b'.');
        }
        number
    }
}
