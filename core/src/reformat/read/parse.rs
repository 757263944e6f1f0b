//! Reads `PARSE`.

use super::{
    Read, Reader,
    operands::{Keyed, Operand, Value},
};
use crate::{
    findings::catalogue::reformat as say,
    limits::BUILT_BYTES,
    limits::FIELDS,
    reformat::program::{Move, Parsed, Search, Sought},
};

const OPTIONS: &str = "FIXLEN= ENDBEFR=* ENDAT=* STARTAFT=* STARTAT=* PAIR= ABSPOS= ADDPOS= SUBPOS= REPEAT=";
const NAMES: usize = 1_000;

/// `%1`, `%01` and `%001` are one field.
pub fn number_of(word: &str) -> Option<usize> {
    word.strip_prefix('%').filter(|digits| digits.len() <= 3 && !digits.starts_with('+'))?.parse().ok()
}

pub fn name_of(number: usize) -> String {
    format!("%{number:02}")
}

impl Reader {
    pub(super) fn parse(&mut self, list: &Operand) -> Read<Vec<Parsed>> {
        let mut fields: Vec<Parsed> = Vec::new();
        for definition in list.list()? {
            let first = number_of(&definition.word);
            let options = match &definition.value {
                Value::Pair(options) if first.is_some() || definition.word == "%" => options.list()?,
                _ => return Err(definition.instead_of("%00=(…) … %999=(…), %=(…)")),
            };
            let keyed = Keyed::new(options, OPTIONS)?;
            let parsed = self.parsed(&keyed)?;
            if first.is_some() && parsed.length == 0 {
                return Err(definition.fault(say::lacks(&definition.word, "FIXLEN=")));
            }
            for again in 0..keyed.number("REPEAT", 1..=NAMES - first.unwrap_or(0))?.unwrap_or(1) {
                let number = first.map(|first| first + again);
                if let Some(number) = number.filter(|number| self.defined.contains(number)) {
                    return Err(definition.fault(say::twice(name_of(number))));
                } else if fields.len() == FIELDS {
                    return Err(definition.fault(say::too_much(FIELDS)));
                }
                let sought = |search: &Search| if let Sought::Bytes(bytes) = &search.sought { bytes.len() } else { 0 };
                self.spend(
                    parsed.starts.iter().chain(&parsed.ends).map(|search| 64 + sought(search)).sum::<usize>() + 128,
                    definition,
                )?;
                self.defined.extend(number);
                fields.push(Parsed { name: number.map(name_of), ..parsed.clone() });
            }
        }
        if let [.., before, last] = &mut fields[..]
            && last.ends.is_empty()
            && last.starts.is_empty()
            && last.moves.is_none()
        {
            last.implied_ends = before.ends.iter().map(|end| Search { kept: false, ..end.clone() }).collect();
        }
        Ok(fields)
    }

    fn parsed(&mut self, keyed: &Keyed) -> Read<Parsed> {
        let length = keyed.number("FIXLEN", 1..=BUILT_BYTES)?.unwrap_or(0);
        let mut parsed = Parsed { length, pair: self.pair(keyed)?, ..Parsed::default() };
        if let Some((key, value)) = keyed.either("ABSPOS ADDPOS SUBPOS")? {
            let number = value.number(1..=BUILT_BYTES)?;
            parsed.moves = Some(match &key.word[..] {
                "ABSPOS" => Move::To(number - 1),
                "ADDPOS" => Move::By(number as isize),
                _ => Move::By(-(number as isize)),
            });
        }
        for (key, value) in keyed.all("STARTAFT STARTAT ENDBEFR ENDAT") {
            let sought = match value.bare() {
                "BLANKS" => Sought::Blanks,
                "NONBLANK" if key.word == "STARTAT" => Sought::Nonblank,
                "" => Sought::Bytes(value.constant(self.encoding)?),
                _ => return Err(value.unsupported("C'…' X'…' BLANKS STARTAT=NONBLANK")),
            };
            let blanks = match &sought {
                Sought::Bytes(bytes) => bytes.iter().rev().take_while(|&&byte| byte == self.encoding.space()).count(),
                Sought::Blanks => 1,
                Sought::Nonblank => 0,
            };
            self.program.blanks_sought = self.program.blanks_sought.max(blanks);
            let searches = if key.word.starts_with("START") { &mut parsed.starts } else { &mut parsed.ends };
            searches.push(Search { sought, kept: key.word.ends_with("AT") });
        }
        Ok(parsed)
    }

    pub(super) fn pair(&self, keyed: &Keyed) -> Read<Option<u8>> {
        let mark = |value: &Operand| Ok(value.encode(["\"", "'"][value.choice("QUOTE APOST")?], self.encoding)?[0]);
        keyed.get("PAIR").map(mark).transpose()
    }
}
