//! A copybook's text as sentences of words, in fixed or free source form.

use crate::findings::{Finding, catalogue::layout as say};

#[derive(Clone)]
pub struct Word {
    /// In upper case, unless it is a quoted literal, which keeps its opening quote.
    pub text: String,
    pub line: usize,
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('*') || line.trim().is_empty()
}

/// In fixed form, columns 1 to 6 are a sequence number and column 7 an indicator.
fn is_fixed(lines: &[Vec<char>]) -> bool {
    lines.iter().all(|line| {
        let area: String = line.iter().take(6).collect();
        let is_level = area.split_whitespace().next().is_some_and(|word| word.len() <= 2 && word.parse::<u8>().is_ok());
        let has_level = line.iter().skip(7).find(|c| **c != ' ').is_some_and(char::is_ascii_digit);
        is_comment(&line.iter().collect::<String>())
            || line.get(6).is_none_or(|c| "*/".contains(*c) || (" -".contains(*c) && (!is_level || has_level)))
    })
}

fn expand_tabs(line: &str) -> Vec<char> {
    line.chars().fold(Vec::new(), |mut columns, c| {
        columns.resize(
            if c == '\t' { (columns.len() / 8 + 1) * 8 } else { columns.len() + 1 },
            if c == '\t' { ' ' } else { c },
        );
        columns
    })
}

/// Whether an entry ends past column 72. An identifier such as `CUST.001` has no full stop, and follows an ended entry.
fn runs_on(line: &[char]) -> bool {
    let [code, rest] = [&line[..72], &line[72..]].map(String::from_iter);
    let has_ended = code.ends_with(' ') && code.trim_end().ends_with('.');
    !has_ended && rest.split_whitespace().any(|word| word.ends_with('.'))
}

/// The lines of code with their numbers, continuations joined.
fn code(text: &str) -> Vec<(usize, String)> {
    let lines: Vec<Vec<char>> =
        text.trim_end_matches('\u{1A}').replace("\r\n", "\n").split(['\n', '\r']).map(expand_tabs).collect();
    let (fixed, mut code) = (is_fixed(&lines), Vec::<(usize, String)>::new());
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !is_comment(&line.iter().collect::<String>())) {
        // Columns 73 to 80 identify the line, unless an entry plainly runs on into them.
        let end = if line.len() > 72 && !runs_on(line) { 72 } else { line.len() };
        let text: String =
            if fixed { line.get(7..end).unwrap_or_default().iter().collect() } else { line.iter().collect() };
        match (line.get(6).filter(|_| fixed), code.last_mut()) {
            (Some('*' | '/'), _) => {}
            (Some('-'), Some((_, before))) => {
                *before = before.trim_end().to_owned() + text.trim_start().trim_start_matches(['"', '\''])
            }
            _ => code.push((at + 1, text)),
        }
    }
    code
}

/// Where the literal that opens at `open` closes. A doubled quote is part of it.
fn literal_end(text: &str, open: usize) -> Option<usize> {
    let (quote, mut from) = (&text[open..=open], open + 1);
    loop {
        let close = from + text[from..].find(quote)?;
        if !text[close + 1..].starts_with(quote) {
            return Some(close);
        }
        from = close + 2;
    }
}

pub fn sentences(text: &str) -> Result<Vec<Vec<Word>>, Finding> {
    let (mut sentences, mut words) = (Vec::new(), Vec::new());
    for (line, code) in code(text) {
        let mut rest = code.trim_start();
        while !rest.is_empty() && !rest.starts_with("*>") {
            let space = rest.find(char::is_whitespace).unwrap_or(rest.len());
            let (text, end) = match rest[..space].find(['"', '\'']) {
                Some(open) => {
                    let quote = &rest[open..=open];
                    let close = literal_end(rest, open)
                        .ok_or_else(|| say::copybook(line, say::expected(quote, say::the_end())))?;
                    (rest[..=open].to_owned() + &rest[open + 1..close].replace(&quote.repeat(2), quote), close + 1)
                }
                None => {
                    let word = &rest[..space];
                    let word = word.strip_suffix(['.', ',', ';']).unwrap_or(word);
                    (word.to_uppercase(), word.len())
                }
            };
            if !["", "EJECT", "SKIP1", "SKIP2", "SKIP3"].contains(&text.as_str()) {
                words.push(Word { text, line });
            }
            rest = &rest[end..];
            if rest.starts_with('.') && !words.is_empty() {
                sentences.push(std::mem::take(&mut words));
            }
            rest = rest.strip_prefix(['.', ',', ';']).unwrap_or(rest).trim_start();
        }
    }
    sentences.extend(Some(words).filter(|words| !words.is_empty()));
    Ok(sentences)
}
