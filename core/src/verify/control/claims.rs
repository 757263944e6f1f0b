//! Reads what a control file or a flag says. There is no standard, so each line is tried against the usual forms.

use super::{
    digest::Algorithm,
    moments::{Moments, is_epoch, is_moment, is_time},
};
use crate::{
    fields::{
        date::Date,
        decimal::Decimal,
        spelling::{self, DecimalMark},
    },
    plan::{names, words},
};
use quick_xml::events::Event;

#[derive(Debug, PartialEq)]
pub enum Claim {
    Count(u64),
    /// Six digits after a date, which are a count only if they are the file's, and the number after them.
    CountOrTime(u64, Option<Decimal>),
    /// Eight digits after a count, which are a total only if they are the file's.
    TotalOrDate(Decimal),
    /// With its key, which may name the field.
    Total(String, Decimal),
    Size(u64),
    Digest(Algorithm, Vec<u8>),
    /// A word, date or time.
    Remark(String),
    /// A figure whose meaning is not known.
    Unknown(String),
    /// A known figure that cannot be read.
    Garbled(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Count,
    Total,
    Size,
    Digest,
    Name,
    Remark,
}

fn key(text: &str) -> Option<Key> {
    let text = &text.replace("# of", "number of");
    let squeezed = words::squeeze(text);
    let is = |known: &str| known.split(' ').any(|known| known == squeezed);
    let has = |known| words::has_any(text, known);
    let counts = words::is_count(text)
        || ["processed", "written", "exported", "sent"]
            .iter()
            .any(|done| squeezed.strip_suffix(done).is_some_and(words::is_count));
    Some(match () {
        _ if is("file filename datafile lookupfile name path dataset 파일 파일명") => Key::Name,
        _ if has("md5 sha1 sha224 sha256 sha384 sha512 sha sha2 checksum digest crc crc32 체크섬")
            || is("hash filehash md5sum sha1sum sha256sum") =>
        {
            Key::Digest
        }
        _ if has("date time timestamp dt ts id seq sequence version status 일자 일시 날짜")
            || is(
                "job run batch pid sender receiver created generated algorithm files totalfiles datafiles lookupfiles",
            ) =>
        {
            // `ID_COUNT` and `ID_HASH_TOTAL` are figures, though not known ones.
            return (!counts && !has("total sum") || has("time files") || is("totalfiles")).then_some(Key::Remark);
        }
        // A count of errors or of columns is not the count of records.
        _ if has(
            "error errors reject rejected bad column columns field fields file files batch batches debit credit 오류",
        ) && !has("size bytes length record records row rows") =>
        {
            return None;
        }
        _ if has("size bytes byte 크기") && !has("record") || is("filesize length filelength") => Key::Size,
        _ if counts => Key::Count,
        _ if words::is_total(text) || words::is_amount(text) => Key::Total,
        _ => return None,
    })
}

/// The claims of a control file, each with the name of the file that it is about, if it says.
pub struct Claims<'a> {
    pub all: Vec<(Option<String>, Claim)>,
    /// The latest name that stood on a line of its own.
    subject: Option<String>,
    data_file: &'a str,
    ignored: &'a [String],
    is_flag: bool,
    moments: Moments,
}

impl<'a> Claims<'a> {
    pub fn read(text: &str, data_file: &'a str, ignored: &'a [String], is_flag: bool) -> Self {
        let mut claims =
            Claims { all: Vec::new(), subject: None, data_file, ignored, is_flag, moments: Moments::default() };
        let (mut headings, elements) = (Vec::<&str>::new(), xml_as_lines(text));
        let text = elements.as_deref().unwrap_or(text);
        let lines = text
            .split(['\n', '\r', '\u{85}'])
            .map(|line| line.trim_matches(|c: char| c.is_whitespace() || "\u{1A}\0".contains(c)));
        for line in lines.filter(|line| line.chars().any(char::is_alphanumeric) && !line.starts_with(['#', ';'])) {
            let line = claims.without_comment(line);
            let cells = cells(line);
            let is_heading = cells.iter().filter(|cell| key(cell).is_some()).count() > 1
                && !cells.iter().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
            if is_heading && !line.contains(['=', ':']) && line.contains([',', ';', '|', '\t']) {
                headings = cells;
            } else if headings.len() == cells.len() {
                claims.pairs(headings.iter().copied().zip(cells).collect());
            } else {
                claims.line(line, &cells);
            }
        }
        claims
    }

    pub fn is_ours(&self, name: &str) -> bool {
        let [theirs, ours] = [name.rsplit(['/', '\\']).next().unwrap_or(name), names::split_folder(self.data_file).1]
            .map(str::to_lowercase);
        [names::without_gz(&ours), names::stem(&ours)].contains(&names::without_gz(&theirs))
    }

    fn push(&mut self, claim: Claim) {
        self.all.push((self.subject.clone(), claim));
    }

    /// `count=3` of `count=3 # rows`. The `#` of `Total # of rows` or `Batch #7` starts no comment.
    fn without_comment<'l>(&mut self, line: &'l str) -> &'l str {
        let Some((said, comment)) = line.split_once('#') else { return line };
        let has_value = said.contains(|c: char| c.is_ascii_digit()) && said.ends_with([' ', '\t']);
        if !has_value || comment.starts_with(|c: char| c.is_ascii_digit()) {
            return line;
        }
        if self.has_figure(comment) {
            self.push(Claim::Unknown(format!("#{comment}")));
        }
        said.trim_end()
    }

    /// Whether anything but a date or time in the text could be a figure.
    fn has_figure(&self, text: &str) -> bool {
        let text = self.moments.take_out(text);
        let words: Vec<&str> = text.split([' ', '\t', '|', ';', ',']).filter(|word| !word.is_empty()).collect();
        let is_stamp = |at: usize| at > 0 && is_moment(words[at - 1]) && is_time(words[at]);
        (0..words.len()).any(|at| !is_stamp(at) && could_be_figure(words[at]))
    }

    fn line(&mut self, line: &str, cells: &[&str]) {
        // GNU: the digest, then a name that may hold anything. BSD and OpenSSL: `MD5 (name) = digest`.
        let gnu = line
            .trim_start_matches('\\')
            .split_once([' ', '\t'])
            .map(|(digest, name)| (name.trim_start_matches([' ', '*']), digest));
        let bsd = line
            .split_once('(')
            .and_then(|(_, rest)| rest.rsplit_once(')'))
            .and_then(|(name, rest)| Some((name, rest.trim().strip_prefix('=')?.trim())));
        // SFV: the name, then a CRC-32. With no letter in it, it could as well be a count.
        if let [name, crc] = *cells
            && self.is_ours(name)
            && crc.contains(char::is_alphabetic)
            && let Some((algorithm, bytes)) = Algorithm::read(crc, true)
        {
            return self.all.push((Some(name.to_owned()), Claim::Digest(algorithm, bytes)));
        }
        let spaced: String = line.split(' ').collect();
        let forms = [gnu, bsd, Some(("-", spaced.as_str()))].into_iter().flatten();
        if let Some((name, (algorithm, bytes))) =
            forms.into_iter().find_map(|(name, digest)| Some((name, Algorithm::read(digest, false)?)))
        {
            let name = Some(name.to_owned()).filter(|name| !["-", "stdin"].contains(&name.as_str()));
            return self.all.push((name.or(self.subject.clone()), Claim::Digest(algorithm, bytes)));
        }
        let pairs = assignments(line);
        let words_end = line.find(|c: char| c.is_ascii_digit() || "-+".contains(c)).unwrap_or(0);
        match cells {
            _ if !pairs.is_empty() => self.pairs(pairs),
            [first, _, ..]
                if key(first).is_some()
                    && !self.is_ours(first)
                    && line.starts_with(first)
                    && key(cells[1]).is_none() =>
            {
                self.pairs(vec![(first, bare(&line[first.len()..]))]);
            }
            [count, unit] if key(unit) == Some(Key::Count) && !self.is_ours(unit) => self.pairs(vec![(unit, count)]),
            _ if line[..words_end].ends_with(' ')
                && key(&line[..words_end]).is_some()
                && !line[..words_end].contains('.') =>
            {
                self.pairs(vec![(&line[..words_end], &line[words_end..])]);
            }
            _ => self.positions(line, cells),
        }
    }

    fn pairs(&mut self, mut pairs: Vec<(&str, &str)>) {
        pairs.sort_by_key(|(name, _)| key(name) != Some(Key::Name));
        for (name, value) in pairs {
            let said = format!("{name}={value}");
            let figure = without_unit(value).as_bytes();
            let number = || {
                spelling::number(figure, DecimalMark::Point)
                    .or_else(|_| spelling::number(figure, DecimalMark::Comma))
                    .ok()
            };
            // A spreadsheet writes `24.0`, but `1.000` could be one or a thousand.
            let whole = || {
                let number = number().filter(|number| number.scale < 3)?;
                let one = 10i128.pow(number.scale.into());
                u64::try_from(number.units / one).ok().filter(|_| number.units % one == 0)
            };
            let ignored = self.ignored.iter().any(|ignored| words::squeeze(ignored) == words::squeeze(name));
            let claim = match key(name).filter(|_| !ignored) {
                Some(Key::Name) => {
                    // A `path` may be a folder, and a `name` the job's.
                    if words::squeeze(name).contains("file") || has_extension(value) || self.is_ours(value) {
                        self.subject = Some(value.to_owned()).filter(|name| !name.is_empty());
                    }
                    Some(Claim::Remark(said.clone()))
                }
                Some(Key::Count) => whole().map(Claim::Count),
                Some(Key::Size) => whole().map(Claim::Size),
                Some(Key::Total) => number().map(|total| Claim::Total(name.to_owned(), total)),
                // `certutil` names the file on one line and gives its digest on the next.
                Some(Key::Digest) if value.is_empty() && name.contains(' ') || name.contains("CertUtil") => {
                    Some(Claim::Remark(said.clone()))
                }
                Some(Key::Digest) => {
                    // PowerShell puts the path after it.
                    let digest = value.split_whitespace().find_map(|word| Algorithm::read(word, true));
                    digest.map(|(algorithm, bytes)| Claim::Digest(algorithm, bytes))
                }
                None if is_epoch(value) && words::has_any(name, TIME_KEYS) => Some(Claim::Remark(said.clone())),
                None if !ignored && (self.has_figure(value) || Algorithm::read(value, false).is_some()) => {
                    Some(Claim::Unknown(said.clone()))
                }
                // Figures may follow the value of a key that only informs, as in `STATUS|OK|24`.
                Some(Key::Remark) if self.has_more_figures(value) => Some(Claim::Unknown(said.clone())),
                _ => Some(Claim::Remark(said.clone())),
            };
            self.push(claim.unwrap_or(Claim::Garbled(said)));
        }
    }

    fn has_more_figures(&self, value: &str) -> bool {
        let value = self.moments.take_out(value);
        let mut later = value.split(['|', ';', ',', '\t']).skip(1).map(bare);
        later.any(|cell| !is_time(cell) && self.has_figure(cell))
            || (words::has_any(&value, COUNT_UNITS) && self.has_figure(&value))
    }

    /// Values with no keys: a name, a date, then a count and a total.
    fn positions(&mut self, line: &str, written: &[&str]) {
        let name = written.iter().copied().find(|cell| self.is_ours(cell) || has_extension(cell));
        // A sentence between commas can end in a name, and still hold a figure.
        let name = name.and_then(|name| {
            if self.is_ours(name) || line.len() == name.len() { Some(name) } else { name.rsplit(' ').next() }
        });
        let rest = name.map_or(line.to_owned(), |name| line.replacen(name, "", 1));
        let (rest, delimited) = (self.moments.take_out(&rest), line.contains([',', ';', '|', '\t']));
        let is_own_date =
            |digits: &str| names::date(self.data_file).is_some_and(|own| Date::parse(digits.as_bytes()) == Some(own));
        let number = |word: &str| spelling::number(without_unit(word).as_bytes(), DecimalMark::Point).ok();
        let (mut claims, mut numbers) = (Vec::new(), Vec::<(&str, Decimal)>::new());
        let (mut has_words, mut unknown, mut after_date, mut may_be_time) = (false, false, false, false);
        let cells = cells(&rest);
        let words = cells.iter().flat_map(|cell| match number(cell) {
            Some(_) => vec![(0, *cell)],
            None => cell.split_whitespace().enumerate().collect(),
        });
        for (place, word) in words {
            let follows_date = std::mem::take(&mut after_date);
            // A total can look like a date, but it comes after the count.
            let may_be_total = numbers.len() == 1 && number(word).is_some() && !is_own_date(word);
            match (Algorithm::read(word, false), number(word).filter(|_| !is_hex_run(word))) {
                (Some((algorithm, bytes)), _) => claims.push(Claim::Digest(algorithm, bytes)),
                _ if (is_moment(word) && !may_be_total) || is_own_date(&format!("20{word}")) => after_date = true,
                _ if follows_date && is_time(word) && place > 0 => {}
                _ if is_epoch(word) && self.is_flag && !may_be_total => {}
                (_, Some(number)) => {
                    may_be_time |= follows_date && is_time(word) && numbers.is_empty();
                    numbers.push((word, number));
                }
                _ if could_be_figure(word) => unknown = true,
                _ if !numbers.is_empty() && words::has_any(word, COUNT_UNITS) && words::has_only(word, COUNT_UNITS) => {
                }
                _ => has_words |= !words::has_any(word, "t trl trailer eof end ok done success complete completed"),
            }
        }
        // Beside another number, what looks like a date is one.
        if numbers.len() == 3 && is_moment(numbers[1].0) {
            numbers.remove(1);
        }
        let count = |(word, number): &(&str, Decimal)| {
            u64::try_from(number.units).ok().filter(|_| number.scale == 0 && !is_epoch(word))
        };
        let cksum = name.is_some() && written.last() == name.as_ref() && !delimited;
        let second = numbers.get(1).copied();
        claims.extend(match (numbers.first().and_then(count), second) {
            _ if unknown => vec![Claim::Unknown(line.to_owned())],
            _ if numbers.is_empty() && !claims.is_empty() => vec![],
            // Digits inside a word, as in `T0000011`, may be a figure too.
            _ if numbers.is_empty() => {
                let ends_in_digits =
                    written.len() == 1 && line.bytes().rev().take_while(u8::is_ascii_digit).count() > 3;
                let counts = rest.contains(|c: char| c.is_ascii_digit()) && words::is_count(line);
                let may_hold = has_words && (counts || (ends_in_digits && names::date(line).is_none()));
                vec![if may_hold { Claim::Unknown } else { Claim::Remark }(line.to_owned())]
            }
            _ if has_words || numbers.len() > 2 || (cksum && second.is_some()) => vec![Claim::Unknown(line.to_owned())],
            (None, _) => vec![Claim::Unknown(line.to_owned())],
            (Some(count), _) if may_be_time => vec![Claim::CountOrTime(count, second.map(|(_, number)| number))],
            (Some(count), None) => vec![Claim::Count(count)],
            (Some(count), Some((word, total))) if is_moment(word) => {
                vec![Claim::Count(count), Claim::TotalOrDate(total)]
            }
            (Some(count), Some((_, total))) => vec![Claim::Count(count), Claim::Total(String::new(), total)],
        });
        // A sentence may name the program that wrote it.
        let name = name.filter(|_| written.len() == 1 || !matches!(claims[..], [Claim::Remark(_)]));
        let subject = name.map(str::to_owned).or(self.subject.clone());
        self.all.extend(claims.into_iter().map(|claim| (subject.clone(), claim)));
    }
}

const COUNT_UNITS: &str = "record records row rows line lines 건";
const TIME_KEYS: &str = "at on epoch unix created generated modified mtime started finished completed ended sent";

/// A checksum of a kind that is not known here, or a CRC that nothing names.
fn is_hex_run(word: &str) -> bool {
    let word = word.trim_start_matches("0x");
    word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit()) && word.contains(char::is_alphabetic)
}

/// A number with any sign, currency or unit, as in `$35.76`, `USD35.76` or `26KB`, or a checksum. `srv01` is neither.
fn could_be_figure(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let priced = word
        .split_at_checked(3)
        .filter(|(code, rest)| code.bytes().all(|byte| byte.is_ascii_uppercase()) && rest.contains('.'));
    let figure = priced.map_or(word, |(_, rest)| rest).trim_end_matches(char::is_alphabetic);
    let is_number =
        [DecimalMark::Point, DecimalMark::Comma].iter().any(|&mark| spelling::number(figure.as_bytes(), mark).is_ok());
    is_hex_run(word) || (is_number && !is_moment(figure))
}

/// A control file in XML, as a `key=value` line for each attribute and each element with text.
fn xml_as_lines(text: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(Some(text.trim()).filter(|text| text.starts_with('<'))?);
    let (mut lines, mut element) = (String::new(), String::new());
    loop {
        match reader.read_event().ok()? {
            Event::Start(start) | Event::Empty(start) => {
                element = start.local_name().as_ref().to_owned();
                for attribute in start.attributes().with_checks(false) {
                    let attribute = attribute.ok()?;
                    lines += &format!("{}={}\n", attribute.key.as_ref(), attribute.value);
                }
            }
            Event::Text(value) if !value.trim().is_empty() => lines += &format!("{element}={}\n", value.trim()),
            Event::Eof => return Some(lines).filter(|lines| !lines.is_empty()),
            _ => {}
        }
    }
}

fn has_extension(text: &str) -> bool {
    let extension = names::extension(text);
    extension.starts_with(char::is_alphabetic) && extension.len() <= 5
}

/// `20` of `20 records`. A unit that scales its number, such as `KB`, stays and makes it unreadable.
fn without_unit(value: &str) -> &str {
    let figure = value.trim_end_matches(char::is_alphabetic);
    let known =
        words::has_any(&value[figure.len()..], "record records row rows line lines byte bytes krw usd eur jpy gbp")
            || ["건", "원", "바이트"].contains(&&value[figure.len()..]);
    if known { figure.trim_end() } else { value }
}

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || ",;|&\"'{}[]".contains(c))
}

fn cells(line: &str) -> Vec<&str> {
    // `1,200` alone is one number.
    let grouped = line.bytes().all(|byte| byte == b',' || byte.is_ascii_digit())
        && spelling::number(line.as_bytes(), DecimalMark::Point).is_ok();
    match ['|', '\t', ';', ','].into_iter().find(|&delimiter| line.contains(delimiter) && !grouped) {
        Some(delimiter) => line.split(delimiter).map(bare).collect(),
        None => line.split_whitespace().collect(),
    }
}

/// Every `key=value` or `key: value` of a line. The colons of a time are not among them.
fn assignments(line: &str) -> Vec<(&str, &str)> {
    let mut keys: Vec<(usize, usize)> = Vec::new();
    // Nor is that of `C:\`.
    for (sign, _) in line.match_indices(['=', ':']).filter(|(at, _)| !line[*at..].starts_with(":\\")) {
        let before = line[..sign].trim_end_matches([' ', '"', '\'']);
        let start = before.rfind([' ', ',', ';', '|', '&', '\t', '{', '=', ':']).map_or(0, |at| at + 1);
        let follows_sign =
            keys.last().is_some_and(|&(_, earlier)| bare(&line[earlier + 1..start.max(earlier + 1)]).is_empty());
        if bare(&before[start..]).starts_with(char::is_alphabetic) && !follows_sign {
            keys.push((if keys.is_empty() { 0 } else { start }, sign));
        }
    }
    let ends = keys.iter().skip(1).map(|&(start, _)| start).chain([line.len()]);
    keys.iter().zip(ends).map(|(&(start, sign), end)| (bare(&line[start..sign]), bare(&line[sign + 1..end]))).collect()
}
