//! Fits a program to one file: the length and framing of each output, and everything else that a job must know.

use super::{
    program::{Change, Condition, Field, Item, Origin, Output, Program, Rebuild, What},
    read::{self, Fault, Read, Spot},
};
use crate::{
    fields::{encoding::Encoding, spelling::DecimalMark},
    findings::catalogue::reformat as say,
    host::Error,
    plan::profile::Profile,
    write::framer::Framer,
};
use serde::{Deserialize, Serialize};

/// The bytes of the descriptor that statements see before a variable-length record.
pub const RDW: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Recipe {
    pub text: String,
    /// Of the input, and of the records as the statements see and write them.
    pub from: Encoding,
    pub encoding: Encoding,
    pub variable: bool,
    /// Some fields are no text, so nothing shows where a character starts.
    pub binary: bool,
    pub allow_cut: bool,
    pub decimal: Option<DecimalMark>,
    pub outlets: Vec<Outlet>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Outlet {
    pub framer: Framer,
    /// Absent for variable-length records.
    pub length: Option<usize>,
}

/// How long the records are at some stage.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Fixed(usize),
    /// Lines, which count as padded without end, with the length of the longest.
    Padded(usize),
    Variable,
}

impl Recipe {
    pub fn program(&self) -> crate::host::Result<Program> {
        read::program(&self.text, self.encoding).map_err(|fault| Error::Host(fault.finding.message))
    }
}

impl Program {
    fn rebuilds<'p>(&'p self, output: &'p Output) -> impl DoubleEndedIterator<Item = &'p Rebuild> {
        [&self.inrec, &self.outrec, &output.rebuild].into_iter().flatten()
    }

    /// Whether an output's length does not depend on the input's.
    pub fn builds(&self, output: &Output) -> bool {
        self.rebuilds(output).any(|rebuild| !rebuild.overlay)
    }

    /// Checks each field against the records that it is taken from, and gives the length of each output.
    pub fn lengths(&self, input: Length) -> Read<Vec<Length>> {
        check_condition(&self.filter, input)?;
        let sorted = after(&self.inrec, input, false)?;
        self.keys.iter().try_for_each(|key| check(key.field, sorted))?;
        let last = after(&self.outrec, sorted, false)?;
        let length = |output: &Output| match output.to_fixed {
            Some(spot) if last != Length::Variable => Err(Fault::new(spot, say::only_variable())),
            to_fixed => {
                check_condition(&output.filter, last).and_then(|()| after(&output.rebuild, last, to_fixed.is_some()))
            }
        };
        self.outputs.iter().map(length).collect()
    }

    /// The length that an output's records are written with.
    pub fn settle(&self, output: &Output, length: Length, profile: &Profile) -> Read<Option<usize>> {
        let lrecl = profile.reformat.as_ref().and_then(|reformat| reformat.lrecl).map(|lrecl| lrecl as usize);
        let last = self.rebuilds(output).next_back();
        let mismatch = |built: usize, lrecl: usize| Fault {
            spot: last.map_or(Spot::START, |rebuild| rebuild.spot),
            finding: Box::new(say::lrecl(&output.files[0], built, lrecl)),
        };
        match (length, lrecl) {
            (Length::Fixed(built), Some(lrecl)) if built != lrecl => Err(mismatch(built, lrecl)),
            (Length::Padded(built), Some(lrecl)) if built > lrecl => Err(mismatch(built, lrecl)),
            (Length::Fixed(built) | Length::Padded(built), _) => Ok(Some(lrecl.unwrap_or(built))),
            // Variable-length records may be shorter than their LRECL.
            (Length::Variable, lrecl) => match last.zip(lrecl).filter(|(last, lrecl)| last.length > *lrecl) {
                Some((last, lrecl)) => Err(mismatch(last.length, lrecl)),
                None => Ok(None),
            },
        }
    }
}

fn check(field: Field, length: Length) -> Read<()> {
    match length {
        Length::Fixed(length) if field.end() > length => {
            Err(Fault::new(field.spot, say::past_end(field.end(), length)))
        }
        _ => Ok(()),
    }
}

fn check_condition(condition: &Option<Condition>, length: Length) -> Read<()> {
    let mut fields = Vec::new();
    condition.iter().for_each(|condition| condition.each_field(&mut |field| fields.push(field)));
    fields.into_iter().try_for_each(|field| check(field, length))
}

fn after(rebuild: &Option<Rebuild>, mut length: Length, to_fixed: bool) -> Read<Length> {
    let Some(rebuild) = rebuild else { return Ok(length) };
    let variable = length == Length::Variable && !to_fixed;
    for item in &rebuild.items {
        if let What::Taken { from: Origin::Record(field), .. } = item.what {
            check(field, length)?;
        }
        match &mut length {
            Length::Variable if rebuild.overlay && item.at < RDW => return Err(Fault::new(item.spot, say::keep_rdw())),
            Length::Fixed(length) | Length::Padded(length) if rebuild.overlay => {
                *length = (item.at + item.length).max(*length)
            }
            _ => {}
        }
    }
    let keeps_rdw = matches!(
        rebuild.items.first(),
        Some(Item {
            at: 0,
            what: What::Taken { from: Origin::Record(Field { at: 0, length: RDW.., .. }), change: Change::None, .. },
            ..
        })
    );
    match rebuild.tail {
        Some(tail) if !variable => Err(Fault::new(tail.spot, say::only_variable())),
        _ if rebuild.overlay => Ok(length),
        _ if variable && !keeps_rdw => Err(Fault::new(rebuild.spot, say::keep_rdw())),
        _ => Ok(if variable { length } else { Length::Fixed(rebuild.length) }),
    }
}
