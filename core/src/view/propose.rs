//! Proposes a layout from a data file alone: its record types, boundaries and types, and what its trailer's figures are.

use crate::{
    fields::{date::Date, encoding::Encoding},
    frame::content::Content,
    host::{Host, Input, Result, Stage},
    layout::{Draft, DraftField, DraftRecord, Role},
    limits,
};
use std::ops::Range;

const SAMPLE_LINES: usize = 2000;
/// More codes than this among the middle lines are data, not record types.
const MOST_CODES: u64 = 6;
const LONGEST_CODE: usize = 2;
/// The longest record that is looked for in a file with no line ends.
const LONGEST_PERIOD: usize = 4096;

/// How the file's bytes part into records.
#[derive(Clone, Copy)]
struct Cutter {
    encoding: Encoding,
    end: Option<u8>,
    length: usize,
}

impl Cutter {
    fn new(content: &Content, encoding: Encoding) -> Cutter {
        let head = content.window().bytes.trim_ascii_end();
        let ends: &[u8] = if encoding.is_ebcdic() { &[0x15, 0x25] } else { b"\n\r" };
        let end = ends.iter().copied().find(|end| head.contains(end));
        let size = content.blob.size - content.bom() as u64;
        // With no line ends, a record's length divides the file's and makes digits fall under digits.
        let class =
            |byte: u8, spaces: bool| (encoding.to_ascii(byte).is_ascii_digit(), spaces && byte == encoding.space());
        let likeness = |length: usize, spaces: bool| {
            let pairs = head.iter().zip(&head[length..]).take(16 << 10);
            pairs.clone().filter(|(a, b)| class(**a, spaces) == class(**b, spaces)).count() * 100 / pairs.len()
        };
        let periods = || {
            (8..=LONGEST_PERIOD.min(head.len() / 2))
                .filter(|length| end.is_none() && (0..3).any(|idle| (size - idle).is_multiple_of(*length as u64)))
        };
        // Texts of one length can come round every few records, so a part of the best length may do nearly as well.
        let length = periods().rev().max_by_key(|&length| likeness(length, true)).and_then(|best| {
            let is_near = |length, spaces, slack| likeness(length, spaces) + slack >= likeness(best, spaces);
            periods().find(|&length| {
                is_near(length, true, 3)
                    || best.is_multiple_of(length) && is_near(length, false, 3) && is_near(length, true, 20)
            })
        });
        Cutter { encoding, end, length: length.unwrap_or(head.len().clamp(1, LONGEST_PERIOD)) }
    }

    /// Visits each whole record that is not blank, and says how many bytes they took.
    fn each(self, bytes: &[u8], last: bool, mut visit: impl FnMut(&[u8])) -> usize {
        let mut used = 0;
        while used < bytes.len() {
            let rest = &bytes[used..];
            let found = match self.end {
                Some(end) => memchr::memchr(end, rest).map(|at| (at, at + 1)),
                None => (rest.len() >= self.length).then_some((self.length, self.length)),
            };
            let Some((length, next)) =
                found.or((last || rest.len() > limits::RECORD_BYTES).then_some((rest.len(), rest.len())))
            else {
                break;
            };
            let line = rest[..length].strip_suffix(b"\r").filter(|_| self.end.is_some()).unwrap_or(&rest[..length]);
            if !line.iter().all(|byte| b" \r\n\x1A".contains(byte)) {
                visit(line);
            }
            used += next;
        }
        used
    }

    fn ascii(self, line: &[u8]) -> Vec<u8> {
        line.iter().take(LONGEST_PERIOD * 4).map(|&byte| self.encoding.to_ascii(byte)).collect()
    }
}

/// What every record starts with before the byte that tells its type, as the `0` of `01`, `02` and `09`.
fn common_lead(content: &Content, cutter: Cutter) -> Vec<u8> {
    let mut starts = Vec::new();
    cutter.each(content.window().bytes, content.window().last, |line| {
        starts.push(cutter.ascii(&line[..line.len().min(LONGEST_CODE)]));
    });
    let Some((first, rest)) = starts.split_first() else { return Vec::new() };
    let shared = (0..first.len()).find(|&at| rest.iter().any(|start| start.get(at) != first.get(at)));
    first[..shared.unwrap_or(0)].to_vec()
}

/// What one pass over the whole file shows.
struct Census {
    /// By the byte that tells their type: how many records, and the sum of the digits in each of their columns.
    by_code: Vec<(u64, Vec<u64>)>,
    first_lines: Vec<Vec<u8>>,
    last: Vec<u8>,
}

async fn census(host: &dyn Host, content: &Content, cutter: Cutter, code_at: usize) -> Result<Census> {
    host.begin(Stage::Search, &content.name, content.blob.size);
    let mut census = Census { by_code: vec![(0, Vec::new()); 256], first_lines: Vec::new(), last: Vec::new() };
    let (mut input, zero) =
        (Input::onward(host, content.blob, content.bom() as u64..content.blob.size), cutter.encoding.zero());
    while input.more().await? {
        let used = cutter.each(input.window().bytes, input.window().last, |line| {
            let code = line.get(code_at).map_or(0, |&byte| cutter.encoding.to_ascii(byte));
            let (count, sums) = &mut census.by_code[usize::from(code)];
            *count += 1;
            sums.resize(sums.len().max(line.len().min(LONGEST_PERIOD)), 0);
            sums.iter_mut().zip(line).for_each(|(sum, byte)| {
                *sum += u64::from(Some(byte.wrapping_sub(zero)).filter(|&digit| digit < 10).unwrap_or(0))
            });
            census.first_lines.extend((census.first_lines.len() < SAMPLE_LINES).then(|| cutter.ascii(line)));
            line.clone_into(&mut census.last);
        });
        input.consume(used);
    }
    census.last = cutter.ascii(&census.last);
    Ok(census)
}

pub async fn layout(host: &dyn Host, content: &Content, encoding: Encoding) -> Result<Draft> {
    let cutter = Cutter::new(content, encoding);
    let lead = common_lead(content, cutter);
    let Census { by_code, first_lines, last } = census(host, content, cutter, lead.len()).await?;
    let spelled = |code: u8| String::from_utf8_lossy(&[&lead[..], &[code]].concat()).into_owned();
    let count = |code: u8| by_code[usize::from(code)].0;
    let codes: Vec<u8> = (0..=255).filter(|&code| count(code) > 0).collect();
    let all: u64 = codes.iter().map(|&code| count(code)).sum();
    // Where most lines start differently, their first bytes are data.
    let few_codes = all > 2 && codes.len() <= 2 + (all / 3).min(MOST_CODES) as usize;
    let once = |line: Option<&Vec<u8>>| line?.get(lead.len()).copied().filter(|&code| few_codes && count(code) == 1);
    let (header, trailer) = (once(first_lines.first()), once(Some(&last)));
    let lines_of = |code: Option<u8>| {
        first_lines
            .iter()
            .filter(|line| code.is_none_or(|code| line.get(lead.len()) == Some(&code)))
            .map(Vec::as_slice)
            .collect::<Vec<_>>()
    };
    let coded = (header.is_some() || trailer.is_some())
        && codes.iter().chain(&lead).all(|code| code.is_ascii_graphic() && *code != b'"');
    let (mut records, mut figures) = (Vec::new(), vec![(all.to_string(), "count(*)".to_owned())]);
    let kinds: Vec<Option<u8>> = if coded {
        codes.iter().filter(|&&code| Some(code) != trailer).map(|&code| Some(code)).collect()
    } else {
        vec![None]
    };
    for code in kinds {
        let role = if code.is_some() && code == header { Role::Header } else { Role::Data };
        let record = record(role, code.map(spelled), fields(&lines_of(code), code.map_or(0, |_| lead.len() + 1)));
        if let Some(code) = code.filter(|_| role == Role::Data) {
            figures.push((count(code).to_string(), format!("count({})", record.brackets)));
            for field in record.fields.iter().filter(|field| field.kind == "NUM") {
                let columns = by_code[usize::from(code)]
                    .1
                    .iter()
                    .skip(field.start.unwrap_or(1) as usize - 1)
                    .take(field.length.unwrap_or(0) as usize);
                let sum =
                    columns.into_iter().try_fold(0u128, |sum, &column| sum.checked_mul(10)?.checked_add(column.into()));
                figures.extend(
                    sum.filter(|&sum| sum > 0)
                        .map(|sum| (sum.to_string(), format!("sum({}.{})", record.brackets, field.name))),
                );
            }
        }
        records.push(record);
    }
    let data = all - u64::from(header.is_some()) - u64::from(trailer.is_some());
    figures.insert(0, (data.to_string(), "count(data)".to_owned()));
    records.extend(
        trailer
            .filter(|_| coded)
            .map(|code| record(Role::Trailer, Some(spelled(code)), trailer_fields(&last, lead.len() + 1, &figures))),
    );
    records.sort_by_key(|record| record.role as u8);
    Ok(Draft { title: "Layout".to_owned(), records, ..Draft::default() })
}

/// A stretch of a record, its type, and its rule.
type Stretch = (Range<usize>, &'static str, String);

fn record(role: Role, code: Option<String>, stretches: Vec<Stretch>) -> DraftRecord {
    let field = |(at, (range, kind, check)): (usize, Stretch)| {
        let name = match kind {
            "CODE" => "REC_TYPE".to_owned(),
            "FILLER" => kind.to_owned(),
            _ if check.starts_with("count") => format!("COUNT_{at}"),
            _ if check.starts_with("sum") => format!("TOTAL_{at}"),
            _ => format!("{}_{}", if kind == "CHAR" { "TEXT" } else { kind }, at + usize::from(code.is_none())),
        };
        let kind = if ["CODE", "FILLER"].contains(&kind) { "CHAR" } else { kind }.to_owned();
        DraftField {
            name,
            start: Some(range.start as u32 + 1),
            length: Some(range.len() as u32),
            kind,
            check,
            ..DraftField::default()
        }
    };
    let brackets =
        code.clone().map(|code| if code.chars().all(char::is_alphanumeric) { code } else { format!("\"{code}\"") });
    DraftRecord {
        depth: 2,
        role,
        brackets: brackets.unwrap_or_default(),
        fields: stretches.into_iter().enumerate().map(field).collect(),
        ..DraftRecord::default()
    }
}

fn fields(lines: &[&[u8]], code_length: usize) -> Vec<Stretch> {
    let width = lines.iter().map(|line| line.len()).max().unwrap_or(0).max(1);
    let byte = |line: &[u8], at: usize| line.get(at).copied().unwrap_or(b' ');
    let share =
        |test: &dyn Fn(&[u8]) -> bool| lines.iter().filter(|line| test(line)).count() * 100 / lines.len().max(1);
    let always = |at: usize, test: fn(&u8) -> bool| at < width && lines.iter().all(|line| test(&byte(line, at)));
    let (is_digit, is_zero, is_blank) = (
        |at| always(at, u8::is_ascii_digit),
        |at| always(at, |byte| *byte == b'0'),
        |at| always(at, |byte| *byte == b' '),
    );
    let is_date =
        |at: usize| lines.iter().all(|line| line.get(at..at + 8).and_then(Date::parse).is_some_and(Date::is_recent));
    let digits_end = |from: usize| {
        // Zeros after other digits are the padding of the next number, unless they end the run.
        let pads = |at: usize| {
            is_zero(at)
                && !is_zero(at - 1)
                && is_digit((at..).find(|&at| !is_zero(at)).unwrap_or(at))
                && (lines.len() > 2 || is_zero(at + 2) && is_zero(at + 1))
        };
        (from + 1..width).find(|&at| !is_digit(at) || is_date(at) || pads(at)).unwrap_or(width)
    };
    // A number that is padded with spaces on the left ends in a digit on every line.
    let spaced_number = |from: usize| {
        let end = (from..width)
            .find(|&at| !always(at, |byte| b" -+".contains(byte) || byte.is_ascii_digit()) || is_digit(at))
            .filter(|&at| at > from && is_digit(at))?;
        lines
            .iter()
            .all(|line| crate::fields::decimal::Decimal::parse(line[from..=end].trim_ascii_start()).is_some())
            .then(|| digits_end(end))
    };
    let (mut stretches, mut at) = (Vec::new(), code_length);
    stretches.extend((at > 0).then(|| (0..at, "CODE", String::new())));
    while at < width {
        let (end, kind) = match spaced_number(at) {
            _ if !lines.is_empty() && is_date(at) => (at + 8, "DATE"),
            _ if (at..width).all(is_blank) => (width, "FILLER"),
            _ if is_digit(at) => {
                Some(digits_end(at)).map_or((width, "CHAR"), |end| (end, if end - at <= 18 { "NUM" } else { "CHAR" }))
            }
            Some(end) => (end, "NUM"),
            None => {
                let after_padding = |next: usize| {
                    share(&|line| byte(line, next) != b' ') >= 90 && share(&|line| byte(line, next - 1) == b' ') >= 50
                };
                // A short prefix and the digits after it are one code.
                let digits = |next: usize| {
                    is_digit(next)
                        && if is_digit(next - 1) {
                            digits_end(next - 1) == next && !is_zero(next - 1) && next - at > 3
                        } else {
                            next - at > 3 && is_digit(next + 1)
                        }
                };
                let ends_text = |&next: &usize| {
                    after_padding(next)
                        || is_date(next)
                        || digits(next)
                        || (is_digit(next - 1)
                            && !is_digit(next)
                            && !is_blank(next)
                            && next - at > 3
                            && lines.len() > 2)
                };
                ((at + 1..width).find(ends_text).unwrap_or(width), "CHAR")
            }
        };
        stretches.push((at..end, kind, String::new()));
        at = end;
    }
    stretches
}

/// Finds the figures, each as its digits and its rule, in the trailer. Digits that none explains get no rule.
fn trailer_fields(line: &[u8], code_length: usize, figures: &[(String, String)]) -> Vec<Stretch> {
    let (mut stretches, mut at) = (vec![(0..code_length, "CODE", String::new())], code_length);
    while at < line.len() {
        let run = |from: usize, test: fn(&u8) -> bool| from + line[from..].iter().take_while(|byte| test(byte)).count();
        let first = run(run(at, |byte| *byte == b' '), |byte| *byte == b'0');
        let figure = figures
            .iter()
            .filter(|(digits, _)| line[first..].starts_with(digits.as_bytes()))
            .max_by_key(|(digits, rule)| (digits.len(), !rule.contains(['*']) && rule != "count(data)"));
        let (end, kind, rule) = match figure {
            _ if line.get(at..at + 8).and_then(Date::parse).is_some_and(Date::is_recent) && figure.is_none() => {
                (at + 8, "DATE", String::new())
            }
            Some((digits, rule)) => (first + digits.len(), "NUM", rule.clone()),
            None if run(at, |byte| *byte == b' ') == line.len() => (line.len(), "FILLER", String::new()),
            None if line[first - 1] == b'0' && first > at || line.get(first).is_some_and(u8::is_ascii_digit) => {
                (run(first, u8::is_ascii_digit), "NUM", String::new())
            }
            None => (run(at, |byte| !byte.is_ascii_digit()), "CHAR", String::new()),
        };
        stretches.push((at..end, kind, rule));
        at = end;
    }
    stretches
}
