//! Whether a file is in a built-in format, judged from its first records.
//! A damaged bank file should be recognised, so that it fails. Other text never should.

use super::{encoding, values::is_valid};
use crate::{
    fields::encoding::Encoding,
    frame::{
        Cursor,
        content::Content,
        fixed::{Reader, Record, Scratch, Shape},
    },
    layout::{Field, Layout, Role, Rule, Type},
    plan::profile::{Profile, Widths},
};
use std::sync::Arc;

const RECORDS: usize = 16;
/// How many of its characters a record's types and rules must confirm, if it has its length and if it is trimmed.
const CONFIRMED: [usize; 2] = [3, 12];

#[derive(Clone, Copy)]
struct Fit {
    kind: usize,
    exact: bool,
    confirmed: usize,
}

impl Fit {
    /// `None` if the record is too long, or breaks a type or a list of allowed values.
    fn of(reader: &Reader, record: &Record, cursor: &Cursor) -> Option<Fit> {
        let space = reader.shape.encoding.space();
        let padding = record.body().iter().rev().take_while(|&&byte| byte == space).count();
        if record.width > record.expected + padding {
            return None;
        }
        let mut confirmed = 0;
        for (at, field) in record.kind.fields.iter().enumerate() {
            let checks = record.kind.checks.iter().filter(|check| check.field == at);
            let allowed = checks.filter_map(|check| if let Rule::Allowed(id) = check.rule { Some(id) } else { None });
            let holds = allowed.map(|id| reader.holds(id, record, cursor)).reduce(|all, holds| all && holds);
            let valid = is_valid(reader, record, at);
            if holds == Some(false) || (field.figure().is_some() && !valid) {
                return None;
            }
            let is_typed = field.figure().is_some() || matches!(field.kind, Type::Date(_));
            if valid && (is_typed || holds.is_some()) && is_filled(field, record.field(at), space) {
                confirmed += field.length as usize;
            }
        }
        Some(Fit { kind: record.index, exact: record.width == record.expected, confirmed })
    }

    fn is_telling(&self) -> bool {
        self.confirmed >= CONFIRMED[usize::from(!self.exact)]
    }
}

/// Blanks are valid in any field, and so show nothing.
fn is_filled(field: &Field, bytes: &[u8], space: u8) -> bool {
    bytes.len() == field.length as usize && !bytes.contains(&space)
}

/// How many characters of a file's first records a layout confirms, or 0 if that could be chance.
pub fn resemblance(head: &Content, layout: &Arc<Layout>, profile: &Profile) -> usize {
    let encoding = encoding::settled_encoding(layout, profile, head).unwrap_or_else(|| head.head_sample().guess());
    match confirmed(head, layout, profile, encoding) {
        // A file that was converted after it was padded still fits by characters.
        0 if head.head_sample().may_be_utf8() => {
            confirmed(head, layout, &Profile { widths: Some(Widths::Chars), ..profile.clone() }, Encoding::UTF_8)
        }
        confirmed => confirmed,
    }
}

fn confirmed(head: &Content, layout: &Arc<Layout>, profile: &Profile, encoding: Encoding) -> usize {
    let tail = if head.is_at_hand() { &head.head[..] } else { &[] };
    let Ok(shape) = Shape::probe(layout, profile, encoding, head, tail, &mut Vec::new()) else { return 0 };
    let (reader, mut fits) = (Reader::new(&shape), Vec::new());
    reader.each(&mut head.window(), &mut shape.cursor(), &mut Scratch::default(), |seen, record, cursor| {
        fits.extend((seen.frame.length > 0).then(|| record.and_then(|record| Fit::of(&reader, record, cursor))));
        fits.len() < RECORDS
    });
    let telling: Vec<Fit> = fits.iter().flatten().copied().filter(Fit::is_telling).collect();
    let header = fits.first().copied().flatten().filter(|first| layout.kinds[first.kind].role == Role::Header);
    let opens = header.is_some_and(|header| {
        let mut others = telling.iter().filter(|fit| fit.kind != header.kind);
        if header.is_telling() { fits.len() <= 2 || others.count() > 0 } else { others.nth(1).is_some() }
    });
    // Without its header, a file must show several kinds of record at their full length.
    let exact: Vec<usize> = telling.iter().filter(|fit| fit.exact).map(|fit| fit.kind).collect();
    let goes_on = exact.iter().any(|kind| *kind != exact[0]) && exact.len() * 2 >= fits.len();
    if opens || goes_on { telling.iter().map(|fit| fit.confirmed).sum() } else { 0 }
}
