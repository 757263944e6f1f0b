//! What a layout's headings and prose say: a record's role, name and code, and its stated length.

use crate::layout::{DraftRecord, Role};

fn role(word: &str) -> Option<Role> {
    Some(match word.to_lowercase().trim_end_matches("레코드").trim_end_matches('부') {
        "header" | "head" | "헤더" | "표제" => Role::Header,
        "data" | "detail" | "details" | "body" | "데이터" | "데이타" | "본문" | "상세" | "바디" => {
            Role::Data
        }
        "trailer" | "footer" | "tail" | "트레일러" | "트레일" | "테일" | "종료" => Role::Trailer,
        "filler" | "필러" => Role::Filler,
        "group" | "그룹" => Role::Group,
        _ => return None,
    })
}

/// The heading's words without numbering and the word "record", and what stands in its brackets.
fn parts(text: &str) -> (Vec<&str>, &str) {
    let (words, rest) = text.split_once(['(', '[', '（']).unwrap_or((text, ""));
    let brackets = rest.rfind([')', ']', '）']).map_or(rest, |end| &rest[..end]);
    let idle = |word: &&str| {
        ["record", "records", "layout", "레코드"].contains(&word.to_lowercase().as_str())
            || !word.chars().any(char::is_alphabetic)
    };
    (words.split([' ', ':', '\t', '\u{a0}']).filter(|word| !idle(word)).collect(), brackets.trim())
}

/// Whether a line is a record's heading and nothing more, where no `#` says so.
pub fn is_plain(text: &str) -> bool {
    let (words, brackets) = parts(text);
    let most = if brackets.is_empty() { 1 } else { 2 };
    words.len() <= most && words.iter().any(|word| role(word).is_some_and(|role| role != Role::Filler || most == 2))
}

pub fn read(depth: u8, text: &str) -> Option<DraftRecord> {
    let (words, brackets) = parts(text);
    let first = role(words.first()?);
    let role = first.or_else(|| words.iter().rev().filter_map(|word| role(word)).find(|&role| role != Role::Group))?;
    let name = words[usize::from(first.is_some())..].join("_");
    Some(DraftRecord { depth, role, name, brackets: brackets.to_owned(), ..DraftRecord::default() })
}

/// The record length that a sentence states, and whether it is about every record.
pub fn stated_length(prose: &str) -> Option<(u32, bool)> {
    let prose = prose.to_lowercase();
    // "65 bytes including the line feed" is not the length of the fields.
    if ["includ", "포함"].iter().any(|word| prose.contains(word)) {
        return None;
    }
    let squeezed: String = prose.chars().filter(|c| c.is_alphanumeric() || *c == '.').collect();
    let every = ["everyrecord", "allrecords", "모든"].iter().any(|word| squeezed.contains(word));
    let number = |text: &str| {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        Some((text[..text.len() - rest.len()].parse::<u32>().ok()?, rest.to_owned()))
    };
    let after = |lead: &str| {
        number(
            squeezed
                .split_once(lead)?
                .1
                .trim_start_matches(['은', '는'])
                .trim_start_matches("is")
                .trim_start_matches("exactly"),
        )
    };
    let in_units =
        |(_, rest): &(u32, String)| ["byte", "char", "바이트", "자"].iter().any(|unit| rest.starts_with(unit));
    let named = ["recordlength", "recordsize", "lrecl", "레코드길이", "레코드크기"].into_iter().find_map(after);
    let said =
        || ["recordis", "recordsare", "recordhas", "레코드"].into_iter().find_map(|lead| after(lead).filter(in_units));
    named.or_else(said).map(|(length, _)| (length, every))
}
