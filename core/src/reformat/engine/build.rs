//! Runs `BUILD` and `OVERLAY`.

use super::{losses::Watch, numbers, parse};
use crate::{
    findings::catalogue::reformat as say,
    frame::scan,
    reformat::{
        program::{Change, Format, Item, Justify, Origin, Rebuild, What},
        recipe::RDW,
    },
};
use std::ops::Range;

/// Room that is used again for each record.
#[derive(Default)]
pub struct Builder {
    values: Vec<Range<usize>>,
    spare: Vec<u8>,
    text: Vec<u8>,
    /// The field of an overlay, which may be written over itself.
    held: Vec<u8>,
}

impl Builder {
    /// Builds a record in `out`. `fill` stands for the bytes that a short record lacks.
    #[inline]
    pub fn build(&mut self, rebuild: &Rebuild, record: &[u8], fill: Option<u8>, out: &mut Vec<u8>, watch: &mut Watch) {
        parse::values(&rebuild.parse, record, &mut self.values, watch);
        out.clear();
        if rebuild.overlay {
            out.extend_from_slice(record);
            return rebuild.items.iter().for_each(|item| self.overlay(rebuild, item, record, out, watch));
        }
        out.resize(rebuild.length, watch.blank);
        for item in &rebuild.items {
            self.put(rebuild, item, [record; 2], fill, &mut out[item.at..item.at + item.length], watch);
        }
        if let Some(tail) = rebuild.tail.filter(|tail| tail.at < record.len()) {
            let kept = watch.whole_characters(record, tail.at..record.len(), itoa::Buffer::new().format(tail.at + 1));
            out.resize(out.len() + kept.start - tail.at, watch.blank);
            out.extend_from_slice(&record[kept]);
        }
    }

    /// Fields come from the record as earlier items have left it, and parsed values from the one that was parsed.
    fn overlay(&mut self, rebuild: &Rebuild, item: &Item, parsed: &[u8], out: &mut Vec<u8>, watch: &mut Watch) {
        let (mut held, end) = (std::mem::take(&mut self.held), item.at + item.length);
        held.clear();
        held.resize(item.length, watch.blank);
        self.put(rebuild, item, [out, parsed], None, &mut held, watch);
        out.resize(out.len().max(end), watch.blank);
        for edge in [item.at, end] {
            let Some(split) = watch.split_at(out, edge) else { continue };
            let name = format!("{}:", item.at + 1);
            watch.lose(&name, |watch| say::splits(&name, watch.show(&out[split.clone()])));
            out[split].fill(watch.blank);
        }
        out[item.at..end].copy_from_slice(&held);
        self.held = held;
    }

    /// Writes an item over `out`, which is blank.
    #[inline(always)]
    fn put(
        &mut self,
        rebuild: &Rebuild,
        item: &Item,
        [record, parsed]: [&[u8]; 2],
        fill: Option<u8>,
        out: &mut [u8],
        watch: &mut Watch,
    ) {
        let (from, name, change) = match &item.what {
            What::Constant(bytes) => return scan::copy(out, bytes),
            What::Taken { from, name, change } => (*from, name, change),
        };
        let (bytes, indent) = match (from, change) {
            (Origin::Record(field), Change::Convert(..)) => (watch.field(record, field, fill, &mut self.spare), 0),
            (Origin::Record(field), _) => {
                let kept = watch.whole_characters(record, field.at..field.end(), name);
                let kept = kept.start - field.at..kept.end - field.at;
                (&watch.field(record, field, fill, &mut self.spare)[kept.clone()], kept.start)
            }
            (Origin::Parsed(index), Change::Convert(numeric, _))
                if !matches!(numeric.format, Format::FreeUnsigned | Format::FreeSigned) =>
            {
                self.spare.clear();
                self.spare.extend_from_slice(&parsed[self.values[index].clone()]);
                self.spare.resize(rebuild.parse[index].length, watch.blank);
                (&self.spare[..], 0)
            }
            (Origin::Parsed(index), _) => (&parsed[self.values[index].clone()], 0),
        };
        match change {
            Change::None => scan::copy(&mut out[indent..], bytes),
            Change::Justify(justify) => {
                arrange(justify, bytes, &mut self.text, watch);
                shift(&self.text, justify.right, name, out, watch);
            }
            Change::Convert(numeric, target) => numbers::convert(bytes, *numeric, target, out, watch),
        }
    }
}

/// Gives a variable-length record the descriptor of its length.
pub fn describe(record: &mut [u8]) {
    let [high, low] = u16::try_from(record.len()).unwrap_or(u16::MAX).to_be_bytes();
    record[..RDW].copy_from_slice(&[high, low, 0, 0]);
}

/// The text of `JFY` or `SQZ`, before it is shifted.
fn arrange(justify: &Justify, bytes: &[u8], text: &mut Vec<u8>, watch: &Watch) {
    let is_blank = |at: &usize| {
        bytes[*at] == watch.blank || (justify.preblank.contains(&bytes[*at]) && watch.split_at(bytes, *at).is_none())
    };
    text.clear();
    text.extend_from_slice(&justify.lead);
    if justify.squeeze {
        let (mut inside, mut gap) = (false, false);
        for (at, &byte) in bytes.iter().enumerate() {
            let is_mark = Some(byte) == justify.pair;
            if !inside && !is_mark && is_blank(&at) {
                gap = text.len() > justify.lead.len();
                continue;
            }
            if std::mem::take(&mut gap) {
                text.extend_from_slice(&justify.mid);
            }
            text.push(byte);
            inside ^= is_mark;
        }
        // A mark with no partner does not make padding part of the value.
        text.truncate(watch.trimmed(text).len().max(justify.lead.len()));
    } else if let Some(first) = (0..bytes.len()).find(|at| !is_blank(at)) {
        text.extend_from_slice(&bytes[first..=(first..bytes.len()).rfind(|at| !is_blank(at)).unwrap_or(first)]);
    }
    text.extend_from_slice(&justify.trail);
}

fn shift(text: &[u8], right: bool, name: &str, out: &mut [u8], watch: &mut Watch) {
    let (room, mut kept) = (out.len(), 0..text.len());
    if text.len() > room {
        let edge = if right { text.len() - room } else { room };
        let split = watch.split_at(text, edge).unwrap_or(edge..edge);
        let lost = if right { &text[..edge] } else { &text[edge..] };
        if !watch.trimmed(lost).is_empty() {
            watch.lose(name, |watch| say::cut(name, watch.show(text), text.len(), "LENGTH", room));
        }
        kept = if right { split.end..text.len() } else { 0..split.start };
    }
    let start = if right { room - kept.len() } else { 0 };
    out[start..start + kept.len()].copy_from_slice(&text[kept]);
}
