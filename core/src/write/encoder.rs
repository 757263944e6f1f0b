//! Encodes millions of short values. Legacy encoders search their tables, so each character's bytes are remembered.

use crate::{fields::encoding::Encoding, plan::words::composed};

pub struct Encoder {
    pub encoding: Encoding,
    /// By character of the basic plane: its bytes, then their count, which is 0 until it is known.
    known: Vec<[u8; 5]>,
}

impl Encoder {
    pub fn new(encoding: Encoding) -> Self {
        Encoder { encoding, known: Vec::new() }
    }

    /// Appends the text and gives how many characters were joined to others, or gives the first that the encoding lacks.
    #[inline]
    pub fn put(&mut self, text: &str, out: &mut Vec<u8>) -> Result<usize, char> {
        let start = out.len();
        if self.put_as_it_is(text, out).is_ok() {
            return Ok(0);
        }
        out.truncate(start);
        let whole = composed(text);
        self.put_as_it_is(&whole, out).map(|()| text.chars().count() - whole.chars().count())
    }

    #[inline]
    fn put_as_it_is(&mut self, text: &str, out: &mut Vec<u8>) -> Result<(), char> {
        let keeps_ascii = !self.encoding.is_ebcdic();
        if self.encoding == Encoding::UTF_8 || (keeps_ascii && text.is_ascii()) {
            out.extend_from_slice(text.as_bytes());
            return Ok(());
        }
        for c in text.chars() {
            match self.known.get(c as usize) {
                _ if keeps_ascii && c.is_ascii() => out.push(c as u8),
                Some(known @ &[.., count]) if count > 0 => {
                    let end = out.len() + usize::from(count);
                    out.extend_from_slice(known);
                    out.truncate(end);
                }
                _ => self.learn(c, out)?,
            }
        }
        Ok(())
    }

    #[cold]
    fn learn(&mut self, c: char, out: &mut Vec<u8>) -> Result<(), char> {
        let text = c.to_string();
        let bytes = self.encoding.encode(&text)?;
        // Japanese encoders put a look-alike for some characters. Only the yen sign and overline are meant that way.
        if !"¥‾".contains(c) && self.encoding.decode(&bytes).ok() != Some(text) {
            return Err(c);
        }
        self.known.resize((c as usize + 1).min(1 << 16).max(self.known.len()), [0; 5]);
        if let Some(known) = self.known.get_mut(c as usize) {
            known[..bytes.len()].copy_from_slice(&bytes);
            known[4] = bytes.len() as u8;
        }
        out.extend_from_slice(&bytes);
        Ok(())
    }
}
