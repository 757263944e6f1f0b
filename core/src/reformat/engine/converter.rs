//! Brings records into the encoding of the output, in which the statements count their bytes.

use crate::{
    fields::{codec::Codec, encoding::Encoding},
    findings::{Finding, catalogue::fixed as say, hex, quoted},
    write::encoder::Encoder,
};

pub struct Converter {
    codec: Codec,
    encoder: Encoder,
    same: bool,
    keeps_ascii: bool,
    text: Vec<u8>,
    measured: Vec<u8>,
}

impl Converter {
    pub fn new(from: Encoding, to: Encoding) -> Self {
        let keeps_ascii = !from.is_ebcdic() && !to.is_ebcdic();
        Converter {
            codec: Codec::new(from),
            encoder: Encoder::new(to),
            same: from == to,
            keeps_ascii,
            text: Vec::new(),
            measured: Vec::new(),
        }
    }

    #[inline]
    pub fn changes(&self, record: &[u8]) -> bool {
        !(self.same || (self.keeps_ascii && record.is_ascii()))
    }

    /// The error is the character that the output lacks, or none for bytes that are no text.
    pub fn put(&mut self, record: &[u8], out: &mut Vec<u8>) -> Result<(), Option<char>> {
        self.text.clear();
        self.codec.decode(record, &mut self.text).or(Err(None))?;
        self.encoder.put(simdutf8::basic::from_utf8(&self.text).or(Err(None))?, out).map(drop).map_err(Some)
    }

    /// The bytes that text takes in the output. Text that cannot be converted has its finding when it is read.
    pub fn length(&mut self, text: &[u8]) -> usize {
        let mut bytes = std::mem::take(&mut self.measured);
        bytes.clear();
        let length = if self.changes(text) && self.put(text, &mut bytes).is_ok() { bytes.len() } else { text.len() };
        self.measured = bytes;
        length
    }

    pub fn explain(&self, record: &[u8], lacking: Option<char>) -> Finding {
        let from = self.codec.encoding;
        let Some(lacking) = lacking else {
            return say::undecodable_text(from, hex(&record[from.decode(record).err().unwrap_or_default()]));
        };
        Finding {
            field: None,
            ..say::unwritable(quoted(&from.show(record)), quoted(&lacking.to_string()), self.encoder.encoding)
        }
    }
}
