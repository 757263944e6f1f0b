//! A field's type as layouts name it: a word such as `NUM`, or a COBOL picture with its usage and sign.

use super::Type;
use crate::{
    fields::{
        date::DateForm,
        number::{Float, Number, Storage},
        spelling::DecimalMark,
    },
    findings::{
        Finding,
        catalogue::{drop, layout as say},
        quoted,
    },
    limits,
};

const TEXT: &[&str] = &[
    "",
    "CHAR",
    "CHARACTER",
    "VARCHAR",
    "VARCHAR2",
    "STRING",
    "STR",
    "TEXT",
    "ALPHA",
    "ALPHANUMERIC",
    "ALPHANUM",
    "AN",
    "A/N",
    "A",
    "C",
    "X",
    "H",
    "AH",
    "문자",
    "문자열",
    "문자형",
    "한글",
    "영문",
    "영숫자",
];
const NUMBER: &[&str] = &[
    "NUM",
    "NUMBER",
    "NUMERIC",
    "INT",
    "INTEGER",
    "LONG",
    "DECIMAL",
    "DEC",
    "AMOUNT",
    "N",
    "9",
    "숫자",
    "숫자형",
    "수치",
    "정수",
    "금액",
];
const DATE: &[&str] = &["DATE", "D", "DATETIME", "TIMESTAMP", "날짜", "날짜형", "일자", "일시"];

/// How the machine that wrote the file stores floats and `COMP-5`, and prints decimals.
#[derive(Clone, Copy, Default)]
pub struct Machine {
    pub float: Float,
    pub little_endian: bool,
    /// It settles the pictures that could have either mark, such as `Z.ZZ9`.
    pub decimal_comma: bool,
}

/// The type, the field's length, and the type's name for `layout.csv`.
pub struct Typed {
    pub kind: Type,
    pub length: u32,
    pub name: String,
}

/// Reads the type of a field. `length` is the one that the layout gives, if any; `fallback` is what the next start implies.
pub fn read(
    field: &str,
    text: &str,
    length: Option<u32>,
    fallback: Option<u32>,
    machine: Machine,
) -> Result<Typed, Finding> {
    let upper = text.trim().to_uppercase();
    let bad = || say::bad_type(field, quoted(text));
    let (word, right) = upper.strip_suffix(" RIGHT").map_or((&upper[..], false), |word| (word, true));
    let (word, inside) = word.strip_suffix(')').and_then(|word| word.split_once('(')).unwrap_or((word, ""));
    let word = word.trim();
    let sizes: Option<Vec<u32>> = inside.split_terminator(',').map(|size| size.trim().parse().ok()).collect();
    let is_word = |words: &[&str]| words.contains(&word) && (word != "9" || inside.is_empty());
    let given = |own: Option<u32>| length.or(own).or(fallback).ok_or_else(|| say::no_length(field));
    let exact = |own: u32| match length {
        Some(length) if length != own => Err(say::picture_length(field, length, own)),
        _ => Ok(own),
    };
    if let Some(sizes) = sizes.as_ref().filter(|sizes| sizes.len() < 2 && is_word(TEXT)) {
        let length = sizes.first().map_or_else(|| given(None), |&own| exact(own))?;
        return Ok(Typed {
            kind: Type::Text { right, counted: false },
            length,
            name: if right { "CHAR RIGHT" } else { "CHAR" }.into(),
        });
    }
    if let Some(sizes) = sizes.as_ref().filter(|sizes| sizes.len() < 3 && is_word(NUMBER)) {
        let (length, scale) =
            (given(sizes.first().copied().filter(|&own| own > 0))?, sizes.get(1).copied().unwrap_or(0));
        let (digits, scale) =
            (length.min(limits::DIGITS as u32) as u8, Some(scale).filter(|&s| s <= 38).ok_or_else(bad)?);
        let name = if scale > 0 { format!("NUM({length},{scale})") } else { "NUM".into() };
        let number = Number { storage: Storage::Written, signed: true, digits, scale: scale as i8 };
        return Ok(Typed { kind: Type::Number(number), length, name });
    }
    let named_form =
        if is_word(DATE) { DateForm::new(inside) } else { DateForm::new(upper.trim_start_matches("DATE ")) };
    if let Some(form) = named_form {
        let (length, name) = (exact(form.as_str().len() as u32)?, format!("DATE({})", form.as_str()));
        return Ok(Typed { kind: Type::Date(form), length, name });
    }
    if let Some(sizes) = sizes.filter(|sizes| sizes.len() < 2 && is_word(DATE)) {
        let length = given(sizes.first().copied())?;
        let form = DateForm::for_length(length).ok_or_else(|| say::date_form(field, length))?;
        return Ok(Typed { kind: Type::Date(form), length, name: "DATE".into() });
    }
    let (mut kind, own) = cobol(&upper, machine).ok_or_else(bad)?;
    if own as usize > limits::RECORD_BYTES {
        return Err(drop::limit_record(limits::RECORD_BYTES));
    }
    match &mut kind {
        // Tables often give a signed picture one more byte, for a written sign.
        Type::Number(Number { storage: storage @ Storage::Zoned { .. }, signed: true, .. })
            if length == Some(own + 1) =>
        {
            *storage = Storage::Zoned { leading: false };
            Ok(Typed { kind, length: own + 1, name: upper })
        }
        Type::Number(Number { storage: Storage::Edited(symbols, _), .. })
            if length == Some(own + 1) && symbols.contains(&b'S') =>
        {
            *symbols = [b'+'].into_iter().chain(symbols.iter().map(|&it| if it == b'S' { b'9' } else { it })).collect();
            Ok(Typed { kind, length: own + 1, name: upper })
        }
        _ => Ok(Typed { kind, length: exact(own)?, name: upper }),
    }
}

/// A picture followed by any of its usage and sign clauses.
fn cobol(text: &str, machine: Machine) -> Option<(Type, u32)> {
    let (mut picture, mut usage, mut leading, mut separate, mut signed, mut right) =
        (None, "DISPLAY", false, false, false, false);
    for word in text.split_whitespace() {
        match word {
            "PIC" | "PICTURE" | "IS" | "USAGE" | "SIGN" | "CHARACTER" => {}
            "LEADING" | "TRAILING" => (leading, signed) = (word == "LEADING", true),
            "SEPARATE" => separate = true,
            "RIGHT" => right = true,
            "DISPLAY" | "BINARY" | "PACKED-DECIMAL" => usage = word,
            _ if word.starts_with("COMP") => {
                usage = word.trim_start_matches("COMPUTATIONAL").trim_start_matches("COMP")
            }
            _ if picture.is_none() => picture = Some(expand(word)?),
            _ => return None,
        }
    }
    let picture = match (picture, usage) {
        (None, "-1" | "-2") => return Some((Type::Float(machine.float), if usage == "-1" { 4 } else { 8 })),
        (picture, _) => picture?,
    };
    let mark =
        decimal_mark(&picture).unwrap_or(if machine.decimal_comma { DecimalMark::Comma } else { DecimalMark::Point });
    let picture: Vec<u8> = picture.into_iter().map(|symbol| mark.swap(symbol)).collect();
    let count = |symbols: &[u8]| picture.iter().filter(|symbol| symbols.contains(symbol)).count();
    if count(b"XA") > 0 {
        let text = usage == "DISPLAY" && !signed && count(b"XA9B0/") == picture.len();
        return text.then_some((Type::Text { right, counted: false }, picture.len() as u32));
    }
    let stored: Vec<u8> = picture.iter().copied().filter(|symbol| !b"SVP".contains(symbol)).collect();
    let edited = count(b"9") < stored.len();
    let is_digit = |at: usize| {
        b"9Z*".contains(&picture[at]) || (b"+-$".contains(&picture[at]) && picture[..at].contains(&picture[at]))
    };
    let digits = (0..picture.len().min(256)).filter(|&at| is_digit(at)).count();
    let well_formed =
        count(b"9SVPZ*+-$,.B0/CRD") == picture.len() && count(b"V.") <= 1 && !picture[1..].contains(&b'S');
    if !well_formed || digits == 0 || digits + count(b"P") > limits::DIGITS || picture.len() > 256 {
        return None;
    }
    let first_digit = (0..picture.len()).find(|&at| is_digit(at))?;
    let scale = match picture.iter().position(|symbol| b"V.".contains(symbol)) {
        _ if picture[first_digit..].contains(&b'P') => -(count(b"P") as i8),
        _ if count(b"P") > 0 => (digits + count(b"P")) as i8,
        point => point.map_or(0, |point| (point..picture.len()).filter(|&at| is_digit(at)).count()) as i8,
    };
    signed |= count(b"S+-CD") > 0;
    let (storage, length) = match usage {
        "DISPLAY" if edited => {
            let mut symbols = stored;
            if separate {
                symbols.insert(if leading { 0 } else { symbols.len() }, b'+');
            } else if picture[0] == b'S' {
                // `S` takes no byte. It stays as the symbol of the digit that the sign is punched over.
                let mut nines = symbols.iter_mut().filter(|symbol| **symbol == b'9');
                *if leading { nines.next() } else { nines.last() }? = b'S';
            }
            let length = symbols.len();
            (Storage::Edited(symbols, mark), length)
        }
        "DISPLAY" if separate => (Storage::Separate { leading }, digits + 1),
        "DISPLAY" if signed => (Storage::Zoned { leading }, digits),
        "DISPLAY" => (Storage::Written, digits),
        _ if edited || separate => return None,
        "-3" | "PACKED-DECIMAL" => (Storage::Packed, digits / 2 + 1),
        "" | "-0" | "-4" | "-5" | "BINARY" => {
            let length = match digits {
                ..=4 => 2,
                5..=9 => 4,
                10..=18 => 8,
                _ => (10u128.pow(digits as u32).ilog2() as usize + 2).div_ceil(8),
            };
            (Storage::Binary { little_endian: usage == "-5" && machine.little_endian }, length)
        }
        _ => return None,
    };
    Some((Type::Number(Number { storage, signed, digits: digits as u8, scale }), length as u32))
}

/// The decimal mark that a picture shows by itself. A lone mark before three digits may as well group thousands.
fn decimal_mark(picture: &[u8]) -> Option<DecimalMark> {
    let last = picture.iter().rposition(|symbol| b".,V".contains(symbol))?;
    let (before, symbol) = (&picture[..last], picture[last]);
    let is_digit = |it: &&u8| b"9Z*".contains(it) || (b"+-$".contains(it) && before.contains(it));
    let is_comma = match symbol {
        b'V' => before.contains(&b'.'),
        _ if before.contains(&symbol) => symbol == b'.',
        _ if before.iter().any(|other| b".,".contains(other))
            || picture[last..].iter().filter(is_digit).count() != 3 =>
        {
            symbol == b','
        }
        _ => return None,
    };
    Some(if is_comma { DecimalMark::Comma } else { DecimalMark::Point })
}

/// Whether a type can only have been written under `DECIMAL-POINT IS COMMA`.
pub fn shows_decimal_comma(text: &str) -> bool {
    let number = text.contains([',', '.']).then(|| cobol(&text.to_uppercase(), Machine::default())).flatten();
    matches!(number, Some((Type::Number(Number { storage: Storage::Edited(_, DecimalMark::Comma), .. }), _)))
}

/// The type that a word such as `N` and a picture or form in a column of its own make together.
pub fn joined(word: &str, picture: &str) -> String {
    let (upper, both) = (word.to_uppercase(), format!("{picture} {word}"));
    let number = |text: &str| match cobol(&text.to_uppercase(), Machine::default()) {
        Some((Type::Number(number), _)) => Some(number),
        _ => None,
    };
    // Plain digits add nothing to `NUM`, which also takes a sign.
    let says_more = |number: Number| number.storage != Storage::Written || number.scale != 0;
    match () {
        _ if word.is_empty() => picture.to_owned(),
        _ if DATE.contains(&&upper[..]) && DateForm::new(picture).is_some() => format!("DATE({picture})"),
        _ if NUMBER.contains(&&upper[..]) && number(picture).is_some_and(says_more) => picture.to_owned(),
        _ if number(picture).is_some() && number(&both).is_some() => both,
        _ => word.to_owned(),
    }
}

/// A type with the decimals that a column of their own gives it.
pub fn with_decimals(field: &str, text: &str, length: Option<u32>, decimals: u32) -> Result<String, Finding> {
    let text = if text.is_empty() { "NUM" } else { text };
    let typed = read(field, text, length, Some(u16::MAX.into()), Machine::default())?;
    let length = if typed.length == u32::from(u16::MAX) { 0 } else { typed.length };
    let number = if let Type::Number(number) = typed.kind { Some(number) } else { None };
    let nines = |count: u32| if count > 0 { format!("9({count})") } else { String::new() };
    let whole = number.as_ref().filter(|number| number.scale == 0).map(|number| u32::from(number.digits));
    match (number, whole) {
        (Some(number), _) if i64::from(number.scale) == i64::from(decimals) => Ok(text.to_owned()),
        (_, Some(_)) if typed.name == "NUM" => Ok(format!("NUM({length},{decimals})")),
        (_, Some(digits)) if digits >= decimals && text.contains(&nines(digits)) => {
            Ok(text.replacen(&nines(digits), &format!("{}V{}", nines(digits - decimals), nines(decimals)), 1))
        }
        _ => Err(say::other_decimals(field, quoted(text), decimals)),
    }
}

/// `9(3)V9` as `999V9`.
fn expand(picture: &str) -> Option<Vec<u8>> {
    let (mut symbols, mut rest) = (Vec::new(), picture);
    while let Some((plain, after)) = rest.split_once('(') {
        let (count, after) = after.split_once(')')?;
        let count = count.parse::<usize>().ok().filter(|&count| count > 0)?;
        symbols.extend(plain.bytes());
        // One past the limit is enough for the caller to refuse it.
        symbols.resize(
            (symbols.len() - 1.min(symbols.len())).saturating_add(count).min(limits::RECORD_BYTES + 1),
            *plain.as_bytes().last()?,
        );
        rest = after;
    }
    symbols.extend(rest.bytes());
    Some(symbols)
}
