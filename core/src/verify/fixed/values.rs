//! Checks every number, date and text of a record.
//! `report` is the plain reading of the rules. `is_clean` only says, quickly, that it would find nothing.

use crate::{
    fields::date::Date,
    findings::{Findings, Place, Severity, catalogue::fixed as say, hex, quoted},
    frame::{
        fixed::{Reader, Record, Shape},
        scan::{self, Block},
    },
    layout::{Field, Kind, Type},
};

pub struct Values {
    kinds: Vec<Plan>,
    binary: bool,
}

#[derive(Default)]
struct Plan {
    lanes: Vec<Lane>,
    /// The starts of dates of the form `YYYYMMDD`, each with its field.
    dates: Vec<(usize, usize)>,
    /// Fields that have no shortcut.
    others: Vec<usize>,
}

/// 64 bytes of a record.
#[derive(Clone, Default)]
struct Lane {
    /// The bytes of numbers that are valid when they are all digits, and of text.
    digits: u64,
    text: u64,
    numbers: Vec<(u64, usize)>,
    /// With whether the field lies in this lane alone.
    texts: Vec<(u64, usize, bool)>,
}

/// Filler between binary fields may hold anything.
pub fn is_checked(field: &Field, binary: bool) -> bool {
    !field.filler || !binary
}

impl Values {
    pub fn new(shape: &Shape) -> Self {
        let binary = shape.layout.has_binary_fields();
        Values {
            kinds: shape.layout.kinds.iter().map(|kind| Plan::new(kind, binary, shape.encoding.is_ebcdic())).collect(),
            binary,
        }
    }

    #[inline(always)]
    pub fn is_clean(&self, reader: &Reader, record: &Record) -> bool {
        if !record.regular {
            let mut fields = record.kind.fields.iter().enumerate();
            return fields.all(|(at, field)| !is_checked(field, self.binary) || is_valid(reader, record, at));
        }
        let (plan, zero) = (&self.kinds[record.index], reader.shape.encoding.zero());
        let mut spanning = usize::MAX;
        for (index, lane) in plan.lanes.iter().enumerate() {
            let bytes = &record.bytes[index * 64..];
            let block = Block::load(bytes, 0);
            let odd = !block.between(zero, zero + 9) & lane.digits;
            if odd != 0 && !lane.numbers.iter().all(|&(mask, field)| odd & mask == 0 || is_valid(reader, record, field))
            {
                return false;
            }
            let high = block.high() & lane.text;
            if high == 0 {
                continue;
            }
            for &(mask, field, alone) in lane.texts.iter().filter(|(mask, ..)| high & mask != 0) {
                let valid = if alone {
                    // A character starts at the first high byte, and none goes more than a byte past the last.
                    let wanted = (high & mask | (high & mask) << 1) & mask;
                    reader
                        .codec
                        .is_valid(&bytes[wanted.trailing_zeros() as usize..64 - wanted.leading_zeros() as usize])
                } else {
                    std::mem::replace(&mut spanning, field) == field || reader.codec.is_valid_line(record.field(field))
                };
                if !valid {
                    return false;
                }
            }
        }
        plan.dates.iter().all(|&(start, field)| {
            Date::from_digits(&record.bytes[start..start + 8], zero).is_some() || is_valid(reader, record, field)
        }) && plan.others.iter().all(|&field| is_valid(reader, record, field))
    }
}

impl Plan {
    fn new(kind: &Kind, binary: bool, ebcdic: bool) -> Plan {
        let mut plan = Plan { lanes: vec![Lane::default(); (kind.length as usize).div_ceil(64)], ..Plan::default() };
        for (at, field) in kind.fields.iter().enumerate().filter(|(_, field)| is_checked(field, binary)) {
            let (start, end) = (field.start as usize, field.end() as usize);
            let lanes = (start / 64..end.div_ceil(64))
                .map(|lane| (lane, scan::first(end - lane * 64) & !scan::first(start.saturating_sub(lane * 64))));
            match (&field.kind, field.figure()) {
                (_, Some(number)) if number.takes_plain_digits() && number.scale >= 0 && field.length <= 38 => {
                    for (lane, mask) in lanes {
                        plan.lanes[lane].digits |= mask;
                        plan.lanes[lane].numbers.push((mask, at));
                    }
                }
                // Every EBCDIC byte is a character.
                (Type::Text { .. }, None) if ebcdic => {}
                (Type::Text { .. }, None) => {
                    for (lane, mask) in lanes {
                        plan.lanes[lane].text |= mask;
                        plan.lanes[lane].texts.push((mask, at, mask.count_ones() == field.length));
                    }
                }
                (Type::Date(form), _) if form.is_plain() => plan.dates.push((start, at)),
                _ => plan.others.push(at),
            }
        }
        while plan.lanes.pop_if(|lane| lane.digits | lane.text == 0).is_some() {}
        plan
    }
}

#[inline]
pub fn is_valid(reader: &Reader, record: &Record, at: usize) -> bool {
    let (field, bytes, encoding) = (&record.kind.fields[at], record.field(at), reader.shape.encoding);
    match (&field.kind, field.figure()) {
        (_, Some(number)) => number.read(bytes, encoding).is_ok(),
        (Type::Date(form), _) if form.is_plain() && Date::from_digits(bytes, encoding.zero()).is_some() => true,
        (Type::Date(form), _) => {
            let mut text = [0; 32];
            text.iter_mut().zip(bytes).for_each(|(to, &from)| *to = encoding.to_ascii(from));
            form.read(crate::fields::trim(&text)).is_ok()
        }
        (Type::Float(float), _) => bytes.is_empty() || float.read(bytes).is_ok(),
        _ => encoding.is_ebcdic() || bytes.is_ascii() || reader.codec.is_valid_line(bytes),
    }
}

#[cold]
pub fn report(reader: &Reader, record: &Record, place: Place, findings: &mut Findings) {
    let encoding = reader.shape.encoding;
    for (at, field) in record.kind.fields.iter().enumerate() {
        if is_valid(reader, record, at) || !is_checked(field, field.filler && reader.layout.has_binary_fields()) {
            continue;
        }
        let (bytes, place, name) = (record.field(at), place.of(record.spans[at]), Some(field.name.as_str()));
        let found = || if field.kind.is_text() { quoted(&encoding.show(bytes)) } else { hex(bytes) };
        match &field.kind {
            // Banks fill dates that they do not use with anything.
            Type::Date(form) if reader.layout.builtin => {
                findings.push(say::bad_date(&field.name, found(), form.as_str()).at(place).severity(Severity::Warning))
            }
            Type::Date(form) => {
                findings.push_with("bad-date", name, || say::bad_date(&field.name, found(), form.as_str()).at(place))
            }
            Type::Text { counted: false, .. } => findings.push_with("bad-encoding", name, || {
                let bad = encoding.decode(bytes).err().unwrap_or(0..bytes.len());
                let at_end = bytes[bad.end..].iter().all(|&byte| byte == b' ') && !encoding.is_single_byte();
                let word = if at_end { say::half_character } else { say::undecodable };
                word(&field.name, encoding, hex(&bytes[bad.clone()]))
                    .at(place.within(bad.start as u32, bad.len() as u32))
            }),
            _ => findings.push_with("bad-number", name, || {
                say::bad_number(&field.name, found(), if field.number().is_some() { &field.type_name } else { "NUM" })
                    .at(place)
            }),
        }
    }
}
