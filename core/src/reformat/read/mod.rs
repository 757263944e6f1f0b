//! Reads statements into a [`Program`]. What is not supported is refused with its line and column.

mod cards;
mod conditions;
mod items;
mod operands;
mod parse;

use super::program::{Column, Condition, Field, Format, Key, Numeric, Output, Program, Rebuild};
use crate::{
    fields::encoding::Encoding,
    findings::{Finding, Text, catalogue::reformat as say, quoted},
    limits,
    report::data,
};
use cards::Statement;
use operands::{Items, Keyed, Operand};
use serde::{Deserialize, Serialize};

data! {
    /// A place in the statements. Lines and columns count from 1, in characters.
    #[derive(Copy)]
    pub struct Spot {
        /// The line.
        pub line: u32,
        /// The column.
        pub column: u32,
        /// How many characters are meant.
        pub length: u32,
    }
}

/// Why statements cannot be run.
pub struct Fault {
    pub spot: Spot,
    pub finding: Box<Finding>,
}

pub type Read<T> = Result<T, Fault>;

impl Spot {
    pub(super) const START: Spot = Spot { line: 1, column: 1, length: 1 };
}

impl Fault {
    pub fn new(spot: Spot, why: Text) -> Fault {
        Fault { spot, finding: Box::new(say::statement(spot.line, spot.column, why)) }
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Finding {
        *fault.finding
    }
}

const UNNAMED: &str = "reformatted.dat";
const FORMATS: [(&str, Format); 11] = [
    ("CH", Format::Characters),
    ("AC", Format::Ascii),
    ("ZD", Format::Zoned),
    ("PD", Format::Packed),
    ("BI", Format::Unsigned),
    ("FI", Format::Signed),
    ("FS", Format::FloatingSign),
    ("CSF", Format::FloatingSign),
    ("UFF", Format::FreeUnsigned),
    ("SFF", Format::FreeSigned),
    ("SS", Format::Substring),
];

struct Reader {
    encoding: Encoding,
    program: Program,
    /// The numbers of the parsed fields so far.
    defined: Vec<usize>,
    constant_bytes: usize,
    copies: bool,
    /// Operations and options that a run has at most once.
    seen: Vec<String>,
}

pub fn program(text: &str, encoding: Encoding) -> Read<Program> {
    if text.len() > limits::STATEMENT_BYTES {
        return Err(Fault::new(Spot::START, say::too_much(limits::STATEMENT_BYTES)));
    }
    let program = Program::default();
    let mut reader =
        Reader { encoding, program, defined: Vec::new(), constant_bytes: 0, copies: false, seen: Vec::new() };
    for statement in cards::statements(text, &mut reader.program.warnings)? {
        reader.statement(&statement)?;
    }
    let Reader { mut program, copies, .. } = reader;
    if !copies && program.keys.is_empty() {
        return Err(Fault::new(Spot::START, say::no_operation()));
    } else if let Some(key) = program.keys.first().filter(|_| copies) {
        return Err(Fault::new(key.field.spot, say::clash("SORT FIELDS", "OPTION COPY")));
    } else if program.outputs.is_empty() {
        program.outputs.push(Output { files: vec![UNNAMED.to_owned()], ..Output::default() });
    }
    Ok(program)
}

fn format_named(operand: &Operand) -> Option<Format> {
    FORMATS.iter().find(|(name, _)| *name == operand.bare()).map(|(_, format)| *format)
}

fn format(operand: &Operand) -> Read<Format> {
    format_named(operand).ok_or_else(|| operand.unsupported(&FORMATS.map(|(name, _)| name).join(" ")))
}

/// `p,m`.
fn field(items: &mut Items) -> Read<Field> {
    let wanted = || say::a_number(1, limits::BUILT_BYTES);
    let position = items.next(wanted())?;
    let at = position.number(1..=limits::BUILT_BYTES)? - 1;
    Ok(Field { at, length: items.next(wanted())?.number(1..=limits::BUILT_BYTES)?, spot: position.spot })
}

/// `p,m,f`, or `p,m` where the statement has `FORMAT=`.
fn formatted_field(items: &mut Items, common: Option<Format>) -> Read<(Field, Format)> {
    let field = field(items)?;
    Ok(match common.filter(|_| items.rest.first().and_then(format_named).is_none()) {
        Some(common) => (field, common),
        None => (field, format(items.next("CH, ZD, PD")?)?),
    })
}

impl Reader {
    fn statement(&mut self, statement: &Statement) -> Read<()> {
        const KNOWN: &str = "OPTION, SORT, INCLUDE, OMIT, INREC, OUTREC, OUTFIL, RECORD";
        let (operation, spot) = (statement.operation.as_str(), statement.spot);
        if !KNOWN.split(", ").any(|known| known == operation) {
            return Err(Fault::new(spot, say::unsupported(quoted(operation), KNOWN)));
        } else if !matches!(operation, "OPTION" | "OUTFIL") {
            self.once(operation, spot)?;
        }
        let operands = operands::read(statement)?;
        let lacks = |wanted| Fault::new(spot, say::lacks(operation, wanted));
        match operation {
            "OPTION" => self.options(&Keyed::new(&operands, "COPY SKIPREC= STOPAFT= EQUALS NOEQUALS")?)?,
            "SORT" => {
                let keyed = Keyed::new(&operands, "FIELDS= FORMAT= SKIPREC= STOPAFT= EQUALS NOEQUALS")?;
                self.options(&keyed)?;
                self.sort(keyed.get("FIELDS").ok_or_else(|| lacks("FIELDS="))?, keyed.get("FORMAT"))?;
            }
            "INCLUDE" | "OMIT" if self.program.filter.is_some() => {
                return Err(Fault::new(spot, say::clash("INCLUDE", "OMIT")));
            }
            "INCLUDE" | "OMIT" => {
                let keyed = Keyed::new(&operands, "COND= FORMAT=")?;
                let (condition, common) = (keyed.get("COND").ok_or_else(|| lacks("COND="))?, keyed.get("FORMAT"));
                self.program.filter = Some(self.filter(operation, condition, common.map(format).transpose()?)?);
            }
            "INREC" | "OUTREC" => {
                let keyed = Keyed::new(&operands, "PARSE= BUILD= FIELDS= OVERLAY=")?;
                let rebuild = Some(self.rebuild(&keyed)?.ok_or_else(|| lacks("BUILD="))?);
                *if operation == "INREC" { &mut self.program.inrec } else { &mut self.program.outrec } = rebuild;
            }
            "RECORD" => {
                let keyed = Keyed::new(&operands, "TYPE= LENGTH=")?;
                self.program.variable = keyed.get("TYPE").map_or(Ok(0), |kind| kind.choice("F FB V VB"))? >= 2;
                self.program.length = match keyed.get("LENGTH").map(Operand::one_or_more) {
                    Some([_, second, ..]) => return Err(second.instead_of(say::nothing())),
                    Some([length]) => Some(length.number(1..=limits::BUILT_BYTES)?).filter(|_| !self.program.variable),
                    _ => None,
                };
            }
            _ => self.outfil(&operands, spot)?,
        }
        Ok(())
    }

    fn once(&mut self, name: &str, spot: Spot) -> Read<()> {
        if self.seen.iter().any(|seen| seen == name) {
            return Err(Fault::new(spot, say::twice(name)));
        }
        self.seen.push(name.to_owned());
        Ok(())
    }

    /// Sorting is always stable, so `EQUALS` and `NOEQUALS` both hold as they are.
    fn options(&mut self, keyed: &Keyed) -> Read<()> {
        self.copies |= keyed.get("COPY").is_some();
        for (key, value) in keyed.all("SKIPREC STOPAFT") {
            self.once(&key.word, key.spot)?;
            match &key.word[..] {
                "SKIPREC" => self.program.skip = value.number(0..=u32::MAX as usize)? as u64,
                _ => self.program.stop = Some(value.number(1..=u32::MAX as usize)? as u64),
            }
        }
        Ok(())
    }

    fn sort(&mut self, fields: &Operand, common: Option<&Operand>) -> Read<()> {
        if matches!(fields.one_or_more(), [only] if only.bare() == "COPY") {
            self.copies = true;
            return Ok(());
        }
        let (mut items, common, mut width) = (Items::of(fields)?, common.map(format).transpose()?, 0);
        while !items.rest.is_empty() {
            let (field, format) = formatted_field(&mut items, common)?;
            let numeric = match format {
                Format::Characters | Format::Ascii | Format::Unsigned => None,
                _ => Some(self.numeric(field, field.name(), format, false)?),
            };
            let descending = items.next("A, D")?.choice("A D")? == 1;
            self.program.keys.push(Key { field, ascii: format == Format::Ascii, numeric, descending });
            width += field.length;
            if width > limits::SORT_KEY_BYTES {
                return Err(Fault::new(field.spot, say::too_much(limits::SORT_KEY_BYTES)));
            }
        }
        Ok(())
    }

    fn numeric(&mut self, field: Field, name: String, format: Format, converted: bool) -> Read<Numeric> {
        match format.longest_number() {
            None => Err(Fault::new(field.spot, say::lacks(name, "ZD, PD, BI, FI, FS, UFF, SFF"))),
            Some(most) if field.length > most => Err(Fault::new(field.spot, say::too_much(most))),
            Some(_) => {
                self.program.columns.push(Column { name, converted });
                Ok(Numeric { format, column: self.program.columns.len() - 1 })
            }
        }
    }

    fn filter(&mut self, word: &str, condition: &Operand, common: Option<Format>) -> Read<Condition> {
        let condition = self.condition(condition, common)?;
        Ok(if word == "OMIT" { Condition::Not(Box::new(condition)) } else { condition })
    }

    fn rebuild(&mut self, keyed: &Keyed) -> Read<Option<Rebuild>> {
        let parse = keyed.get("PARSE");
        match keyed.either("BUILD FIELDS OUTREC OVERLAY")? {
            Some((key, list)) => {
                let parse = parse.map_or(Ok(Vec::new()), |parse| self.parse(parse))?;
                self.items(key, list, parse).map(Some)
            }
            None => parse.map_or(Ok(None), |parse| Err(parse.fault(say::lacks("PARSE", "BUILD=")))),
        }
    }

    fn outfil(&mut self, operands: &[Operand], spot: Spot) -> Read<()> {
        let keyed =
            Keyed::new(operands, "FNAMES= INCLUDE= OMIT= SAVE PARSE= BUILD= OUTREC= OVERLAY= VTOF CONVERT VLFILL=")?;
        let mut output = Output { rebuild: self.rebuild(&keyed)?, ..Output::default() };
        match keyed.either("INCLUDE OMIT SAVE")? {
            Some((key, _)) if key.word == "SAVE" => output.save = true,
            Some((key, condition)) => output.filter = Some(self.filter(&key.word, condition, None)?),
            None => {}
        }
        for (key, value) in keyed.all("VTOF CONVERT VLFILL") {
            if output.rebuild.as_ref().is_none_or(|rebuild| rebuild.overlay) {
                return Err(key.fault(say::lacks(&key.word, "BUILD=")));
            } else if key.word != "VLFILL" {
                output.to_fixed = Some(key.spot);
            } else if let [byte] = value.constant(self.encoding)?[..] {
                output.fill = Some(byte);
            } else {
                return Err(value.instead_of(say::a_byte()));
            }
        }
        for name in keyed.get("FNAMES").map_or(&[][..], Operand::one_or_more) {
            let word = name.bare();
            if !(1..=64).contains(&word.len()) || !word.chars().all(|c| c.is_ascii_alphanumeric() || "@#$".contains(c))
            {
                return Err(name.instead_of(say::a_name()));
            }
            // Some file systems would take this one for the unnamed output.
            self.once(&format!("FNAMES={}", if word == "REFORMATTED" { "SORTOUT" } else { word }), name.spot)?;
            output.files.push(format!("{word}.dat"));
        }
        if output.files.is_empty() {
            self.once("FNAMES=SORTOUT", spot)?;
            output.files.push(UNNAMED.to_owned());
        }
        self.program.outputs.push(output);
        Ok(())
    }
}
