//! Lays values over one record's bytes.

use super::{
    digits,
    encoder::Encoder,
    feed::Feed,
    form::{Form, Otherwise, Slot},
    value,
};
use crate::{
    fields::{
        date::{Date, DateForm},
        decimal::Decimal,
        spelling::{self, DecimalMark},
    },
    findings::{
        Finding,
        catalogue::{fixed, reformat as say},
        quoted,
    },
    frame::{
        Cursor,
        fixed::{Reader, Record},
    },
    layout::{Field, Kind, Role, Rule, Type},
    plan::words::composed,
    table::speller::UNREADABLE,
};

/// Why a value is not in its field. It is worded only if its finding is kept.
#[derive(Clone, Copy)]
pub enum Flaw {
    TooWide(usize),
    DoesNotFit,
    NoRoom,
    Unwritable(char),
    Control,
    BadNumber,
    BadDate,
    NeverBlank,
    Missing,
}

pub struct Composer<'a> {
    reader: &'a Reader<'a>,
    encoder: Encoder,
    pub bytes: Vec<u8>,
    /// Each slot that is at fault, and why.
    pub flaws: Vec<(usize, Flaw)>,
    text: Vec<u8>,
    /// Where widths count characters: the start, width and bytes of each text that takes more bytes than that.
    wide: Vec<(usize, usize, std::ops::Range<usize>)>,
}

/// What the layout's rules have to give at this point in the file.
pub struct Context<'a> {
    pub row: Option<&'a Feed<'a>>,
    pub cursor: &'a Cursor,
    pub sequences: &'a [i128],
}

/// A cell without the mark of one that could not be read.
fn bare(cell: &[u8]) -> &[u8] {
    cell.strip_prefix(&UNREADABLE[..1]).unwrap_or(cell)
}

#[inline]
pub fn number_of(text: &[u8]) -> Option<Decimal> {
    Decimal::parse(text).or_else(|| spelling::number(text, DecimalMark::Point).ok())
}

impl<'a> Slot<'a> {
    /// The value that a row or the profile has for it.
    #[inline]
    pub fn stated(&self, row: Option<&'a Feed>) -> Option<&'a [u8]> {
        self.cell.zip(row).map(|((cell, _), row)| row.cell(cell)).or(self.given.map(str::as_bytes))
    }

    /// Whether it waits for its group's totals. A figure that may be blank or zero stays so if it is given so.
    pub fn is_computed(&self, row: Option<&'a Feed>) -> bool {
        self.check.is_some_and(|check| {
            let excused = |text: &[u8]| {
                if text.is_empty() {
                    check.or_blank
                } else {
                    check.or_zero && number_of(text) == Some(Decimal::default())
                }
            };
            matches!(check.rule, Rule::Figure { .. }) && !self.stated(row).is_some_and(excused)
        })
    }
}

impl<'a> Composer<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Self {
        let encoder = Encoder::new(reader.shape.encoding);
        Composer { reader, encoder, bytes: Vec::new(), flaws: Vec::new(), text: Vec::new(), wide: Vec::new() }
    }

    #[inline]
    pub fn compose(&mut self, kind: &Kind, form: &Form, context: &Context) {
        self.bytes.clear();
        self.bytes.resize(kind.length as usize, self.encoder.encoding.space());
        self.flaws.clear();
        self.wide.clear();
        self.text.clear();
        for mark in &form.marks {
            // A mark that the encoding lacks shows when the record is told from the others.
            _ = self.put_text(&mark.text, mark.at as usize, None, false);
        }
        for (at, slot) in form.slots.iter().enumerate() {
            if let Err(flaw) = self.fill(slot, context) {
                self.flaws.push((at, flaw));
            }
        }
        for (start, width, text) in self.wide.drain(..).rev() {
            let end = (start + width).min(self.bytes.len());
            self.bytes.splice(start.min(end)..end, self.text[text].iter().copied());
        }
    }

    #[inline]
    fn fill(&mut self, slot: &Slot, context: &Context) -> Result<(), Flaw> {
        let (field, stated, mut buffer) = (slot.field, slot.stated(context.row), itoa::Buffer::new());
        let text = match (stated, slot.check, &slot.otherwise) {
            (_, Some(_), _) if slot.is_computed(context.row) => b"0",
            (Some(text), check, _) if !text.is_empty() || check.is_none_or(|check| check.or_blank) => text,
            (_, Some(check), _) => match check.rule {
                Rule::Repeats { memory, .. } => self.reader.recall(memory, context.cursor),
                Rule::Sequence(run) => buffer.format(context.sequences[run]).as_bytes(),
                _ => b"",
            },
            (_, _, Otherwise::Value(value)) => value.as_bytes(),
            (_, _, Otherwise::Missing) => return Err(Flaw::Missing),
            _ => return Ok(()),
        };
        let (encoding, place) = (self.encoder.encoding, field.start as usize..field.end() as usize);
        let is_counter = || slot.check.is_some_and(|check| !matches!(check.rule, Rule::Repeats { .. }));
        match &field.kind {
            // Banks count a date as a number, and fill an unused number with zeros.
            Type::Date(_) if text.is_empty() && self.reader.layout.builtin => {
                self.bytes[place].fill(encoding.zero());
                Ok(())
            }
            _ if text.is_empty() => {
                if field.kind.is_text() || slot.optional {
                    Ok(())
                } else {
                    Err(Flaw::NeverBlank)
                }
            }
            Type::Text { right, .. } if !is_counter() => {
                let text = simdutf8::basic::from_utf8(text).or(Err(Flaw::Control))?;
                let text = if *right { text.trim_start_matches(' ') } else { text.trim_end_matches(' ') };
                self.put_text(text, place.start, Some(place.len()), *right)
            }
            Type::Text { .. } | Type::Number(_) => {
                let (value, number) = number_of(text).zip(field.figure()).ok_or(Flaw::BadNumber)?;
                value::number(value, number, encoding, &mut self.bytes[place]).ok_or(Flaw::DoesNotFit)
            }
            Type::Date(form) => {
                let typed = slot.cell.and_then(|(_, typed)| typed).zip(context.row).map(|(typed, row)| row.cell(typed));
                let out = &mut self.bytes[place];
                let written = put_date(text, typed, form, self.reader.layout.builtin, out);
                written.inspect(|()| digits::from_ascii(out, encoding))
            }
            Type::Float(float) => {
                let value = str::from_utf8(text).ok().and_then(|text| text.parse().ok()).ok_or(Flaw::BadNumber)?;
                value::float(value, *float, &mut self.bytes[place]).ok_or(Flaw::DoesNotFit)
            }
        }
    }

    /// `room` is the field's width. A mark has none but its own.
    #[inline]
    fn put_text(&mut self, text: &str, at: usize, room: Option<usize>, right: bool) -> Result<(), Flaw> {
        let is_break = |byte: u8| matches!(byte, b'\n' | b'\r' | 0x1A);
        if text.bytes().fold(false, |found, byte| found | is_break(byte))
            || (self.encoder.encoding.is_ebcdic() && text.contains('\u{85}'))
        {
            return Err(Flaw::Control);
        }
        let start = self.text.len();
        let joined = self.encoder.put(text, &mut self.text).map_err(Flaw::Unwritable)?;
        let bytes = &self.text[start..];
        let width = if self.reader.shape.chars { text.chars().count() - joined } else { bytes.len() };
        let spare = room.unwrap_or(width).min(self.bytes.len() - at).checked_sub(width).ok_or(Flaw::TooWide(width))?;
        let at = at + if right { spare } else { 0 };
        match width == bytes.len() {
            true => self.bytes[at..at + width].copy_from_slice(bytes),
            false => self.wide.push((at, width, start..self.text.len())),
        }
        Ok(())
    }

    /// Where fields share bytes or can be left out, each value must read back as it was given.
    pub fn lost(&self, record: &Record, form: &Form, row: Option<&Feed>) -> Vec<(usize, Flaw)> {
        let is_lost = |slot: &Slot| match slot.stated(row).filter(|text| !text.is_empty() && !slot.is_computed(row)) {
            None => false,
            Some(_) if record.field(slot.index).is_empty() => true,
            Some(text) => match slot.field.kind {
                Type::Number(_) => self.reader.number(record, slot.index) != Ok(number_of(text)),
                Type::Text { .. } => {
                    let has = |text: &[u8]| self.reader.has_value(record, slot.index, crate::fields::trim(text));
                    slot.check.is_none() && !has(text) && !has(composed(&String::from_utf8_lossy(text)).as_bytes())
                }
                _ => false,
            },
        };
        form.slots.iter().enumerate().filter(|(_, slot)| is_lost(slot)).map(|(at, _)| (at, Flaw::NoRoom)).collect()
    }
}

/// `spelled` is `YYYYMMDD` where a column's convention could read it. A built-in format lets an impossible date pass.
#[inline]
fn put_date(spelled: &[u8], typed: Option<&[u8]>, form: &DateForm, lenient: bool, out: &mut [u8]) -> Result<(), Flaw> {
    let (day, typed) = (Date::parse(spelled), typed.unwrap_or(bare(spelled)));
    if day.is_some() && form.is_plain() {
        out.copy_from_slice(spelled);
        return Ok(());
    }
    // Digits alone are in the field's own form, unless that makes nonsense of a date that starts with its year.
    let own = form.read(typed).ok().filter(|own| {
        let sensible = own.is_none_or(Date::is_recent) || !day.is_some_and(Date::is_recent);
        day.is_none() || (sensible && typed.iter().all(u8::is_ascii_digit))
    });
    let moment = || day.map(|day| (day, [0; 3])).or_else(|| value::moment(str::from_utf8(typed).ok()?));
    match (own, moment()) {
        (Some(_), _) if typed.len() == out.len() => out.copy_from_slice(typed),
        (Some(None), _) => out.fill(b' '),
        (_, Some(moment)) => value::date(moment, form, out).ok_or(Flaw::DoesNotFit)?,
        _ if lenient && typed.len() == out.len() && typed.iter().all(u8::is_ascii_digit) => out.copy_from_slice(typed),
        _ => return Err(Flaw::BadDate),
    }
    Ok(())
}

impl Flaw {
    pub fn rule(self) -> &'static str {
        match self {
            Flaw::TooWide(_) | Flaw::DoesNotFit | Flaw::NoRoom => "value-cut",
            Flaw::Unwritable(_) => "bad-encoding",
            Flaw::Control => "framing-unfit",
            Flaw::BadNumber => "bad-number",
            Flaw::BadDate => "bad-date",
            Flaw::NeverBlank | Flaw::Missing => "value-missing",
        }
    }

    pub fn word(self, kind: &Kind, field: &Field, value: &[u8], row: Option<&Feed>, reader: &Reader) -> Finding {
        let (name, found, encoding) =
            (&field.name, quoted(&String::from_utf8_lossy(bare(value))), reader.shape.encoding);
        let declared = match &field.kind {
            Type::Date(form) => form.as_str().to_owned(),
            _ if field.type_name.contains('(') => field.type_name.clone(),
            _ => format!("{}({})", field.type_name, field.length),
        };
        match self {
            Flaw::TooWide(width) => say::too_wide(
                name,
                found,
                width,
                if reader.shape.chars { say::characters() } else { say::bytes_in(encoding) },
                field.length,
            ),
            Flaw::DoesNotFit => say::does_not_fit(name, found, declared),
            Flaw::NoRoom => say::no_room(name, found, &kind.name),
            Flaw::Unwritable(lacking) => fixed::unwritable(name, quoted(&lacking.to_string()), encoding),
            Flaw::Control => say::holds_control(name, found),
            Flaw::BadNumber => fixed::bad_number(name, found, declared),
            Flaw::BadDate => fixed::bad_date(name, found, declared),
            Flaw::NeverBlank => say::never_blank(name, declared),
            Flaw::Missing => match row.filter(|_| kind.role == Role::Data) {
                Some(row) => say::no_column(name, row.sheet.columns()),
                None => say::no_value(name, &kind.name),
            },
        }
    }
}
