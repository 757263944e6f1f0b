//! The encodings that a data file can have: those of `encoding_rs`, and EBCDIC.

use super::ebcdic;
use encoding_rs::{DecoderResult, EncoderResult};
use serde::{Deserialize, Serialize};
use std::{fmt, ops::Range};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Encoding {
    Standard(&'static encoding_rs::Encoding),
    Ebcdic(u8),
}

impl Encoding {
    pub const UTF_8: Encoding = Encoding::Standard(&encoding_rs::UTF_8_INIT);
    pub const CP037: Encoding = Encoding::Ebcdic(0);

    pub fn named(label: &str) -> Option<Encoding> {
        let label = label.trim().to_ascii_lowercase();
        let number = ["cp", "ibm", "ms", "windows"].iter().find_map(|prefix| label.strip_prefix(prefix));
        let number = number.unwrap_or(&label).trim_start_matches(['-', '_', '0']);
        let page = ebcdic::PAGES.iter().position(|(name, _)| name.trim_start_matches(['c', 'p', '0']) == number);
        let label = match number {
            "ebcdic" => return Some(Self::CP037),
            "949" | "uhc" | "euckr" | "euc_kr" => "euc-kr",
            "932" => "shift_jis",
            "936" => "gbk",
            "950" => "big5",
            "euc_jp" | "eucjp" => "euc-jp",
            "latin-1" => "latin1",
            "utf-8-sig" | "65001" => "utf-8",
            _ => &label,
        };
        let standard = || encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::Standard);
        page.map(|page| Encoding::Ebcdic(page as u8)).or_else(standard)
    }

    /// The encodings to offer in a list.
    pub fn choices() -> Vec<&'static str> {
        let common = "UTF-8 EUC-KR Shift_JIS EUC-JP GBK gb18030 Big5 windows-1252 windows-1250 windows-1251 windows-1253 \
            windows-1254 windows-1255 windows-1256 windows-1257 windows-1258 windows-874 ISO-8859-2 ISO-8859-5 \
            ISO-8859-7 ISO-8859-15 KOI8-R IBM866 macintosh ISO-2022-JP UTF-16LE UTF-16BE";
        common.split(' ').chain(ebcdic::PAGES.iter().map(|(name, _)| *name)).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Encoding::Standard(standard) => standard.name(),
            Encoding::Ebcdic(page) => ebcdic::PAGES[usize::from(page)].0,
        }
    }

    #[inline]
    pub fn is_ebcdic(self) -> bool {
        matches!(self, Encoding::Ebcdic(_))
    }

    pub fn is_single_byte(self) -> bool {
        !matches!(self, Encoding::Standard(standard) if !standard.is_single_byte())
    }

    /// The first and last of the lead bytes that make a character with every trail byte from 0xA1 to 0xFE.
    pub fn full_rows(self) -> Option<(u8, u8)> {
        match self.name() {
            "EUC-KR" => Some((0xB0, 0xC8)),
            "GBK" | "gb18030" => Some((0xB0, 0xD6)),
            "EUC-JP" => Some((0xB0, 0xCE)),
            "Big5" => Some((0xA4, 0xC5)),
            _ => None,
        }
    }

    /// Whether bytes can be cut at a line end or a field's edge and decoded there. UTF-16 cannot.
    pub fn can_be_cut(self) -> bool {
        !matches!(self, Encoding::Standard(standard) if !standard.is_ascii_compatible())
    }

    /// Whether this ASCII byte always stands for itself, and never for half a character.
    pub fn keeps(self, byte: u8) -> bool {
        let Encoding::Standard(standard) = self else { return false };
        let never_half = standard.is_single_byte() || [encoding_rs::UTF_8, encoding_rs::EUC_JP].contains(&standard);
        let korean = standard == encoding_rs::EUC_KR && !byte.is_ascii_alphabetic();
        standard.is_ascii_compatible() && (never_half || korean || (byte < 0x40 && !byte.is_ascii_digit()))
    }

    #[inline]
    pub fn space(self) -> u8 {
        if self.is_ebcdic() { 0x40 } else { b' ' }
    }

    #[inline]
    pub fn zero(self) -> u8 {
        if self.is_ebcdic() { 0xF0 } else { b'0' }
    }

    /// A byte of a number as ASCII.
    #[inline]
    pub fn to_ascii(self, byte: u8) -> u8 {
        if self.is_ebcdic() { ebcdic::symbol(byte) } else { byte }
    }

    /// The text, or the first bytes that are not valid. There is never a replacement character.
    pub fn decode(self, bytes: &[u8]) -> Result<String, Range<usize>> {
        let standard = match self {
            Encoding::Standard(standard) => standard,
            Encoding::Ebcdic(page) => return Ok(bytes.iter().map(|&byte| ebcdic::decode(page, byte)).collect()),
        };
        let mut text = String::with_capacity(bytes.len() * 3 + 16);
        match standard.new_decoder_without_bom_handling().decode_to_string_without_replacement(bytes, &mut text, true) {
            (DecoderResult::Malformed(length, after), read) => {
                let end = read - usize::from(after);
                Err(end - usize::from(length)..end)
            }
            _ => Ok(text),
        }
    }

    /// Text for a message, with each bad byte spelled out.
    pub fn show(self, mut bytes: &[u8]) -> String {
        let mut shown = String::new();
        bytes = &bytes[..bytes.len().min(256)];
        loop {
            match self.decode(bytes) {
                Ok(text) => return shown + &text,
                Err(bad) => {
                    shown += &self.decode(&bytes[..bad.start]).unwrap_or_default();
                    shown.extend(bytes[bad.clone()].iter().map(|byte| format!("\\x{byte:02X}")));
                    bytes = &bytes[bad.end..];
                }
            }
        }
    }

    /// The bytes, or the first character that this encoding lacks.
    pub fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        let standard = match self {
            Encoding::Standard(standard) => standard,
            Encoding::Ebcdic(page) => return text.chars().map(|c| ebcdic::encode(page, c).ok_or(c)).collect(),
        };
        let mut encoder = standard.new_encoder();
        let mut bytes = Vec::with_capacity(text.len() * 4 + 16);
        match encoder.encode_from_utf8_to_vec_without_replacement(text, &mut bytes, true) {
            (EncoderResult::Unmappable(character), _) => Err(character),
            _ => Ok(bytes),
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> String {
        encoding.name().to_owned()
    }
}

impl TryFrom<String> for Encoding {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        Encoding::named(&label).ok_or(label)
    }
}
