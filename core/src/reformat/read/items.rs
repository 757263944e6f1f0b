//! Reads the items of `BUILD` and `OVERLAY`.

use super::{
    Read, Reader, field, format_named,
    operands::{Items, Keyed, Operand, Value},
    parse::{name_of, number_of},
};
use crate::{
    findings::catalogue::reformat as say,
    limits::{BUILT_BYTES, CONSTANT_BYTES},
    reformat::program::{Change, Field, Format, Item, Justify, Origin, Parsed, Pattern, Rebuild, Target, What},
};

const TARGETS: &str = "ZD ZDF ZDC PD PDC PDF FS CSF FI BI";
const LONGEST_NUMBER: usize = 44;

impl Reader {
    pub(super) fn items(&mut self, key: &Operand, list: &Operand, parse: Vec<Parsed>) -> Read<Rebuild> {
        let overlay = key.word == "OVERLAY";
        let mut rebuild = Rebuild { spot: key.spot, parse, overlay, items: Vec::new(), length: 0, tail: None };
        let (mut items, mut at) = (Items::of(list)?, 0);
        while !items.rest.is_empty() {
            if let Some(column) = items.next_if(|item| matches!(item.value, Value::Column)) {
                let wanted = column.number(1..=BUILT_BYTES)? - 1;
                if wanted < at && !overlay {
                    return Err(column.fault(say::column_taken(wanted + 1, at)));
                }
                at = wanted;
            }
            // An operand always follows a column, even if it is an empty one.
            let first = &items.rest[0];
            if first.is_number() && items.rest.len() == 1 && !overlay {
                rebuild.tail = Some(Field { at: first.number(1..=BUILT_BYTES)? - 1, length: 0, spot: first.spot });
                rebuild.length = at;
                break;
            }
            let (length, what) = self.item(&mut items, &rebuild.parse)?;
            if at + length > BUILT_BYTES {
                return Err(first.fault(say::too_much(BUILT_BYTES)));
            }
            rebuild.add(Item { at, length, spot: first.spot, what });
            at += length;
            rebuild.length = rebuild.length.max(at);
        }
        Ok(rebuild)
    }

    pub(super) fn spend(&mut self, bytes: usize, operand: &Operand) -> Read<()> {
        self.constant_bytes = self.constant_bytes.saturating_add(bytes);
        if self.constant_bytes > CONSTANT_BYTES { Err(operand.fault(say::too_much(CONSTANT_BYTES))) } else { Ok(()) }
    }

    fn item(&mut self, items: &mut Items, parse: &[Parsed]) -> Read<(usize, What)> {
        let (from, name, taken) = if items.rest[0].is_number() {
            let field = field(items)?;
            (Origin::Record(field), field.name(), field)
        } else {
            let first = items.next(say::an_item())?;
            let Some(name) = number_of(first.bare()).map(name_of) else {
                return self.constant(first).map(|bytes| (bytes.len(), What::Constant(bytes)));
            };
            let index = parse.iter().position(|parsed| parsed.name.as_ref() == Some(&name));
            let index = index.ok_or_else(|| first.fault(say::undefined(&name)))?;
            (Origin::Parsed(index), name, Field { at: 0, length: parse[index].length, spot: first.spot })
        };
        let (length, change) = match items.next_if(|item| format_named(item).is_some()) {
            Some(format) => self.conversion(items, taken, &name, format)?,
            None => match items.pairs("JFY= SQZ=")?.either("JFY SQZ")? {
                Some((key, options)) => self.justify(key, options, taken.length)?,
                None => (taken.length, Change::None),
            },
        };
        Ok((length, What::Taken { from, name, change }))
    }

    fn constant(&mut self, operand: &Operand) -> Read<Vec<u8>> {
        let digits = operand.word.bytes().take_while(u8::is_ascii_digit).count();
        let once = match (&operand.value, &operand.word[digits..]) {
            (Value::Word, "X") => vec![self.encoding.space()],
            (Value::Word, "Z") => vec![0],
            (Value::Quoted(_), _) => operand.repeated_constant(self.encoding)?,
            _ => return Err(operand.unsupported("p,m %nn c: nX nZ nC'…' nX'…'")),
        };
        let times = if digits == 0 { Some(1) } else { operand.word[..digits].parse().ok() };
        let times = times.filter(|times| (1..=BUILT_BYTES / once.len()).contains(times));
        let times: usize = times.ok_or_else(|| operand.instead_of(say::a_number(1, BUILT_BYTES / once.len())))?;
        self.spend(times * once.len(), operand).map(|()| once.repeat(times))
    }

    fn justify(&mut self, key: &Operand, options: &Operand, length: usize) -> Read<(usize, Change)> {
        let squeeze = key.word == "SQZ";
        let known = format!("SHIFT= LEAD= TRAIL= LENGTH= PREBLANK={}", if squeeze { " MID= PAIR=" } else { "" });
        let keyed = Keyed::new(options.list()?, &known)?;
        let shift = keyed.get("SHIFT").ok_or_else(|| key.fault(say::lacks(&key.word, "SHIFT=")))?;
        let bytes = |key| keyed.get(key).map_or(Ok(Vec::new()), |value| value.constant(self.encoding));
        let (lead, mid, trail, preblank) = (bytes("LEAD")?, bytes("MID")?, bytes("TRAIL")?, bytes("PREBLANK")?);
        if let Some(listed @ Operand { value: Value::Quoted(text), .. }) = keyed.get("PREBLANK")
            && preblank.len() > text.chars().count()
        {
            return Err(listed.instead_of(say::single_bytes()));
        }
        let (right, pair) = (shift.choice("LEFT RIGHT")? == 1, self.pair(&keyed)?);
        let length = keyed.number("LENGTH", 1..=BUILT_BYTES)?.unwrap_or(length);
        Ok((length, Change::Justify(Justify { squeeze, right, lead, mid, trail, preblank, pair })))
    }

    fn conversion(&mut self, items: &mut Items, taken: Field, name: &str, word: &Operand) -> Read<(usize, Change)> {
        let format = format_named(word).unwrap_or(Format::Characters);
        let numeric = self.numeric(taken, name.to_owned(), format, true)?;
        let digits = format.digits(taken.length);
        let bare = items.next_if(|item| item.choice(TARGETS).is_ok());
        let keyed = items.pairs(if bare.is_some() { "LENGTH=" } else { "TO= EDIT= SIGNS= LENGTH=" })?;
        keyed.either("TO SIGNS")?;
        let (target, length) = match (bare, keyed.either("TO EDIT")?) {
            (None, None) => {
                let next = items.rest.first().filter(|next| next.bare().starts_with('M'));
                return Err(
                    next.map_or(word.fault(say::lacks(&word.word, "TO=, EDIT=")), |mask| mask.unsupported("TO= EDIT="))
                );
            }
            (None, Some((key, edit))) if key.word == "EDIT" => pattern(edit, keyed.get("SIGNS"))?,
            (Some(to), _) | (_, Some((_, to))) => {
                let to = if let [only] = to.one_or_more() { only } else { to };
                to.choice(TARGETS)?;
                match to.bare() {
                    "ZD" | "ZDF" => (Target::Zoned(0xF), digits),
                    "ZDC" => (Target::Zoned(0xC), digits),
                    "PD" | "PDC" => (Target::Packed(0xC), digits / 2 + 1),
                    "PDF" => (Target::Packed(0xF), digits / 2 + 1),
                    "FI" | "BI" => (Target::Binary { signed: to.word == "FI" }, if digits < 10 { 4 } else { 8 }),
                    _ => {
                        let (body, leading) = ([b"I".repeat(digits - 1), vec![b'T']].concat(), Some(*b" -"));
                        (
                            Target::Edited(Pattern { prefix: Vec::new(), body, leading, trailing: None, places: None }),
                            digits + 1,
                        )
                    }
                }
            }
        };
        Ok((keyed.number("LENGTH", 1..=LONGEST_NUMBER)?.unwrap_or(length), Change::Convert(numeric, target)))
    }
}

/// What stands between the brackets of `EDIT` or `SIGNS`.
fn bracketed(operand: &Operand) -> Read<&str> {
    match &operand.value {
        Value::Quoted(text) if operand.word == "(" && text.is_ascii() => Ok(text),
        Value::Quoted(_) if operand.word == "(" => Err(operand.instead_of("ASCII")),
        _ => Err(operand.instead_of(say::a_list())),
    }
}

fn unquoted(text: &str) -> String {
    text.strip_prefix('\'')
        .and_then(|text| text.strip_suffix('\''))
        .map_or(text.to_owned(), |text| text.replace("''", "'"))
}

fn pattern(edit: &Operand, signs: Option<&Operand>) -> Read<(Target, usize)> {
    let mut marks = *b" - -";
    if let Some(signs) = signs {
        let given: Vec<String> = bracketed(signs)?.split(',').map(unquoted).collect();
        if given.len() > 4 || given.iter().any(|sign| sign.len() > 1) {
            return Err(signs.instead_of("SIGNS=(+,-,+,-)"));
        }
        marks = std::array::from_fn(|at| given.get(at).and_then(|sign| sign.bytes().next()).unwrap_or(b' '));
    }
    let whole = unquoted(bracketed(edit)?);
    let (leading, text) = whole.strip_prefix('S').map_or((None, &whole[..]), |rest| (Some([marks[0], marks[1]]), rest));
    let (trailing, text) = text.strip_suffix('S').map_or((None, text), |rest| (Some([marks[2], marks[3]]), rest));
    let first = text.find(['I', 'T']).ok_or_else(|| edit.fault(say::lacks("EDIT", "I, T")))?;
    if whole.len() > LONGEST_NUMBER {
        return Err(edit.fault(say::too_much(LONGEST_NUMBER)));
    }
    let (prefix, body) = text.split_at(first - usize::from(text[..first].ends_with('.')));
    let places = body.split_once('.').filter(|(_, rest)| !rest.contains(['.', ',']));
    let places = places.map(|(_, rest)| rest.matches(['I', 'T']).count() as u8);
    Ok((Target::Edited(Pattern { prefix: prefix.into(), body: body.into(), leading, trailing, places }), whole.len()))
}

impl Rebuild {
    /// Neighbouring bytes are copied as one field, so that a character may span the two.
    fn add(&mut self, item: Item) {
        if let Some(Item {
            at,
            length,
            what: What::Taken { from: Origin::Record(before), name, change: Change::None },
            ..
        }) = self.items.last_mut()
            && let What::Taken { from: Origin::Record(next), change: Change::None, .. } = item.what
            && !self.overlay
            && (*at + *length, before.end()) == (item.at, next.at)
        {
            (*length, before.length) = (*length + next.length, before.length + next.length);
            *name = before.name();
        } else {
            self.items.push(item);
        }
    }
}
