//! Reads the conditions of `INCLUDE` and `OMIT`.

use super::{
    Read, Reader, formatted_field,
    operands::{Items, Operand, Value},
};
use crate::{
    fields::decimal::{Decimal, power_of_ten},
    findings::catalogue::reformat as say,
    reformat::program::{Condition, Field, Format, Other},
};

const OPERATORS: &str = "EQ NE GT GE LT LE";
/// Whether each operator accepts less, equal and greater.
const ACCEPTS: [[bool; 3]; 6] = [
    [false, true, false],
    [true, false, true],
    [false, false, true],
    [false, true, true],
    [true, false, false],
    [true, true, false],
];

impl Reader {
    pub(super) fn condition(&mut self, list: &Operand, common: Option<Format>) -> Read<Condition> {
        match list.one_or_more() {
            [only] if only.bare() == "ALL" => return Ok(Condition::All(Vec::new())),
            [only] if only.bare() == "NONE" => return Ok(Condition::Any(Vec::new())),
            _ => {}
        }
        let (mut items, mut any, mut all) = (Items::of(list)?, Vec::new(), Vec::new());
        loop {
            all.push(match items.next_if(|item| matches!(item.value, Value::List(_))) {
                Some(inner) => self.condition(inner, common)?,
                None => self.comparison(&mut items, common)?,
            });
            let joint = items.next_if(|_| true).map(|joint| joint.choice("AND & OR |")).transpose()?;
            if joint.is_none_or(|joint| joint >= 2) {
                any.push(Condition::All(std::mem::take(&mut all)));
            }
            if joint.is_none() {
                return Ok(Condition::Any(any));
            }
        }
    }

    fn comparison(&mut self, items: &mut Items, common: Option<Format>) -> Read<Condition> {
        let (field, format) = formatted_field(items, common)?;
        let operators = if format == Format::Substring { "EQ NE" } else { OPERATORS };
        let accepts = ACCEPTS[items.next(operators.replace(' ', ", "))?.choice(operators)?];
        let is_text = format.longest_number().is_none();
        if let [first, second, ..] = items.rest
            && first.is_number()
            && second.is_number()
        {
            let (other, other_format) = formatted_field(items, common)?;
            let as_bytes = |format| matches!(format, Format::Characters | Format::Unsigned);
            let both_binary = format == other_format && !is_text && field.length.max(other.length) <= 8;
            if (as_bytes(format) && as_bytes(other_format) && !both_binary)
                || [format, other_format] == [Format::Ascii; 2]
            {
                return Ok(Condition::Bytes { field, format, other: Other::Field(other), accepts });
            } else if is_text || other_format.longest_number().is_none() {
                return Err(first.instead_of(say::a_like_value()));
            }
            let field = (field, self.numeric(field, field.name(), format, false)?);
            let other = Other::Field((other, self.numeric(other, other.name(), other_format, false)?));
            return Ok(Condition::Numbers { field, other, accepts });
        }
        let constant = items.next(say::a_like_value())?;
        if is_text || (format == Format::Unsigned && matches!(constant.value, Value::Quoted(_))) {
            let other = Other::Constant(self.fitted(constant, field, format)?);
            return Ok(Condition::Bytes { field, format, other, accepts });
        }
        let numeric = self.numeric(field, field.name(), format, false)?;
        let number = Decimal::parse(constant.bare().as_bytes()).filter(|_| !constant.word.contains('.'));
        let mut number = number.ok_or_else(|| constant.instead_of(say::a_like_value()))?.units;
        if matches!(format, Format::Zoned | Format::Packed) {
            number %= power_of_ten(format.digits(field.length) as u32).unwrap_or(i128::MAX);
        }
        Ok(Condition::Numbers { field: (field, numeric), other: Other::Constant(number), accepts })
    }

    /// A constant is cut or padded to its field's length.
    fn fitted(&mut self, constant: &Operand, field: Field, format: Format) -> Read<Vec<u8>> {
        let mut bytes = constant.constant(self.encoding)?;
        if format != Format::Substring {
            self.spend(field.length, constant)?;
            bytes.resize(field.length, if constant.word == "X" { 0 } else { self.encoding.space() });
        }
        Ok(bytes)
    }
}
