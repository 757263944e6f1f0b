//! Puts records into an output with their line ends or descriptors.

use crate::{
    fields::encoding::Encoding,
    frame::scan,
    plan::profile::{ByteOrder, Framing, Profile},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Framer {
    Lines(u8),
    Bare,
    /// Each record of a blocked file has a block to itself.
    Descriptors {
        blocked: bool,
        little_endian: bool,
        counts_itself: bool,
    },
}

impl Framer {
    /// Lines by default, but records that may hold any byte run end to end.
    pub fn of(profile: &Profile, encoding: Encoding, binary: bool) -> Framer {
        let records = profile.records();
        match profile.framing {
            Some(framing @ (Framing::Rdw | Framing::Bdw)) => Framer::Descriptors {
                blocked: framing == Framing::Bdw,
                little_endian: records.rdw_order == Some(ByteOrder::Little),
                counts_itself: records.rdw_counts_itself.unwrap_or(true),
            },
            Some(Framing::Fixed | Framing::Field | Framing::Counters) => Framer::Bare,
            None if binary => Framer::Bare,
            None | Some(Framing::Lines) => Framer::Lines(if encoding.is_ebcdic() { 0x25 } else { b'\n' }),
        }
    }

    /// Appends a record, padded to `length`. The error is the most that a descriptor can state.
    #[inline(always)]
    pub fn put(self, record: &[u8], length: usize, blank: u8, out: &mut Vec<u8>) -> Result<(), usize> {
        if let Framer::Descriptors { blocked, little_endian, counts_itself } = self {
            for inner in [4, 0].into_iter().skip(usize::from(!blocked)) {
                let stated =
                    u16::try_from(length + inner + if counts_itself { 4 } else { 0 }).or(Err(usize::from(u16::MAX)))?;
                out.extend(if little_endian { stated.to_le_bytes() } else { stated.to_be_bytes() });
                out.extend([0, 0]);
            }
        }
        scan::extend(out, record);
        if length > record.len() {
            out.resize(out.len() + length - record.len(), blank);
        }
        if let Framer::Lines(end) = self {
            out.push(end);
        }
        Ok(())
    }
}
