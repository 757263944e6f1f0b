//! Takes one record through a program, in DFSORT's order. A sort stands between `admit` and `deliver`.

mod build;
mod converter;
mod losses;
mod numbers;
mod parse;

pub use converter::Converter;
pub use losses::Losses;

use super::{
    program::{Condition, Format, Other, Program, Rebuild},
    recipe::{RDW, Recipe},
};
use crate::{
    fields::encoding::Encoding,
    findings::{Place, catalogue::reformat as say},
    frame::scan,
    write::framer::Framer,
};
use build::{Builder, describe};
use losses::Watch;
use std::{cmp::Ordering, mem::take};

pub struct Engine<'p> {
    program: &'p Program,
    watch: Watch<'p>,
    builder: Builder,
    converter: Converter,
    spare: [Vec<u8>; 2],
    /// What `OUTREC` and an `OUTFIL` have built.
    built: [Vec<u8>; 2],
    /// How many records the filter has accepted.
    pub accepted: u64,
    /// By output, its bytes since they were last taken, and its records.
    pub outputs: Vec<(Vec<u8>, u64)>,
    pub held: usize,
}

/// Room for a record as it was read, and as `INREC` has built it.
#[derive(Default)]
pub struct Room([Vec<u8>; 2]);

impl<'p> Engine<'p> {
    pub fn new(program: &'p Program, recipe: &'p Recipe) -> Self {
        Engine {
            program,
            watch: Watch::new(recipe, &program.columns),
            builder: Builder::default(),
            converter: Converter::new(recipe.from, recipe.encoding),
            spare: Default::default(),
            built: Default::default(),
            accepted: 0,
            outputs: vec![Default::default(); program.outputs.len()],
            held: 0,
        }
    }

    pub fn into_losses(self) -> Losses {
        self.watch.losses
    }

    pub fn has_stopped(&self) -> bool {
        self.program.stop.is_some_and(|stop| self.accepted >= stop)
    }

    /// `SKIPREC`, the filter and `INREC`. Gives the record that goes on, if it does.
    #[inline]
    pub fn admit<'r>(&mut self, mut record: &'r [u8], place: Place, room: &'r mut Room) -> Option<&'r [u8]> {
        let (program, recipe, Room([read, rebuilt])) = (self.program, self.watch.recipe, room);
        if place.record <= program.skip {
            return None;
        }
        self.watch.place = place;
        let converts = self.converter.changes(record);
        if converts || recipe.variable || program.blanks_sought > 0 {
            self.prepare(record, converts, read)?;
            record = read;
        }
        if program.filter.as_ref().is_some_and(|filter| !self.holds(filter, record)) {
            return None;
        }
        self.accepted += 1;
        Some(self.rebuilt(&program.inrec, record, None, recipe.variable, rebuilt))
    }

    /// The record as the statements see it: in their encoding, and with its descriptor or its padding.
    fn prepare(&mut self, record: &[u8], converts: bool, out: &mut Vec<u8>) -> Option<()> {
        let recipe = self.watch.recipe;
        out.clear();
        out.resize(self.watch.first, 0);
        if !converts {
            out.extend_from_slice(record);
        } else if let Err(lacking) = self.converter.put(record, out) {
            self.watch.fail("bad-encoding", None, |_| self.converter.explain(record, lacking));
            return None;
        }
        match recipe.variable {
            true => describe(out),
            false => out.resize(out.len() + self.program.blanks_sought, self.watch.blank),
        }
        Some(())
    }

    #[inline(always)]
    fn rebuilt<'r>(
        &mut self,
        rebuild: &Option<Rebuild>,
        record: &'r [u8],
        fill: Option<u8>,
        variable: bool,
        out: &'r mut Vec<u8>,
    ) -> &'r [u8] {
        let Some(rebuild) = rebuild else { return record };
        self.builder.build(rebuild, record, fill, out, &mut self.watch);
        if variable {
            describe(out);
        }
        out
    }

    /// Appends bytes that sort as the record's keys do.
    #[inline]
    pub fn key(&mut self, record: &[u8], out: &mut Vec<u8>) {
        for key in &self.program.keys {
            let (start, bytes) = (out.len(), self.watch.field(record, key.field, None, &mut self.spare[0]));
            match key.numeric {
                Some(numeric) => numbers::sortable(numbers::read(bytes, numeric, &mut self.watch).0, key.width(), out),
                None if key.ascii => out.extend(bytes.iter().map(|&byte| self.watch.recipe.encoding.to_ascii(byte))),
                None => scan::extend(out, bytes),
            }
            if key.descending {
                out[start..].iter_mut().for_each(|byte| *byte = !*byte);
            }
        }
    }

    /// `OUTREC` and each `OUTFIL`.
    #[inline]
    pub fn deliver(&mut self, record: &[u8], place: Place) {
        let (program, [mut common, mut own]) = (self.program, take(&mut self.built));
        self.watch.place = place;
        let (record, mut taken) =
            (self.rebuilt(&program.outrec, record, None, self.watch.recipe.variable, &mut common), false);
        for (at, output) in program.outputs.iter().enumerate().filter(|(_, output)| !output.save) {
            if output.filter.as_ref().is_none_or(|filter| self.holds(filter, record)) {
                taken = true;
                self.write(at, record, &mut own);
            }
        }
        for at in (0..program.outputs.len()).filter(|&at| !taken && program.outputs[at].save) {
            self.write(at, record, &mut own);
        }
        self.built = [common, own];
    }

    #[inline(always)]
    fn write(&mut self, at: usize, record: &[u8], room: &mut Vec<u8>) {
        let (output, outlet) = (&self.program.outputs[at], self.watch.recipe.outlets[at]);
        let fill = output.fill.or(output.to_fixed.map(|_| self.watch.blank));
        let record = self.rebuilt(&output.rebuild, record, fill, outlet.length.is_none(), room);
        // Past a fixed length there is only the padding that `prepare` added.
        let (data, length) = outlet.length.map_or_else(
            || (&record[RDW..], record.len() - RDW),
            |length| (&record[..length.min(record.len())], length),
        );
        if matches!(outlet.framer, Framer::Lines(end) if !self.watch.recipe.allow_cut && scan::find(data, end).is_some())
        {
            self.watch.fail("framing-unfit", Some(&output.files[0]), |_| say::holds_line_end(&output.files[0]));
        }
        let (bytes, count) = &mut self.outputs[at];
        (*count, self.held) = (*count + 1, self.held + length + 1);
        if let Err(most) = outlet.framer.put(data, length, self.watch.blank, bytes) {
            self.watch.fail("framing-unfit", None, |_| say::too_long_for_descriptor(most));
        }
    }

    fn holds(&mut self, condition: &Condition, record: &[u8]) -> bool {
        let (watch, [first, second]) = (&mut self.watch, &mut self.spare);
        let (order, accepts) = match condition {
            Condition::All(parts) => return parts.iter().all(|part| self.holds(part, record)),
            Condition::Any(parts) => return parts.iter().any(|part| self.holds(part, record)),
            Condition::Not(inner) => return !self.holds(inner, record),
            Condition::Bytes { field, format, other, accepts } => {
                let other = match other {
                    Other::Field(other) => watch.field(record, *other, None, second),
                    Other::Constant(bytes) => bytes,
                };
                (compare(watch.field(record, *field, None, first), other, *format, watch.recipe.encoding), accepts)
            }
            Condition::Numbers { field, other, accepts } => {
                let mut read =
                    |&(field, numeric)| numbers::read(watch.field(record, field, None, first), numeric, watch).0;
                let other = match other {
                    Other::Field(other) => read(other),
                    Other::Constant(number) => *number,
                };
                (read(field).cmp(&other), accepts)
            }
        };
        accepts[(order as i8 + 1) as usize]
    }
}

/// The shorter of two fields counts as padded.
#[inline]
fn compare(own: &[u8], other: &[u8], format: Format, encoding: Encoding) -> Ordering {
    match format {
        Format::Substring => {
            let (short, long) = if own.len() < other.len() { (own, other) } else { (other, own) };
            if long.windows(short.len()).any(|part| part == short) { Ordering::Equal } else { Ordering::Less }
        }
        Format::Characters | Format::Unsigned if own.len() == other.len() => own.cmp(other),
        _ => {
            let pad = if format == Format::Unsigned { 0 } else { encoding.space() };
            let byte = |bytes: &[u8], at: usize| {
                let byte = bytes.get(at).copied().unwrap_or(pad);
                if format == Format::Ascii { encoding.to_ascii(byte) } else { byte }
            };
            let places = 0..own.len().max(other.len());
            places.clone().map(|at| byte(own, at)).cmp(places.map(|at| byte(other, at)))
        }
    }
}
