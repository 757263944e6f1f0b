//! Reads what a control file or a flag says. There is no standard, so each line is tried against the usual forms.

use super::digest::Algorithm;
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
    /// Six digits after a date, which are a count only if they are the file's.
    CountOrTime(u64),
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
    let squeezed = words::squeeze(text);
    let is = |known: &str| known.split(' ').any(|known| known == squeezed);
    let has = |known| words::has_any(text, known);
    let counts = words::is_count(text)
        || ["processed", "written", "exported", "sent"]
            .iter()
            .any(|done| squeezed.strip_suffix(done).is_some_and(words::is_count));
    Some(match () {
        _ if is("file filename datafile lookupfile name path dataset 파일 파일명") => Key::Name,
        _ if has("md5 sha1 sha256 sha512 sha sha2 checksum digest crc crc32 체크섬")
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
}

impl<'a> Claims<'a> {
    pub fn read(text: &str, data_file: &'a str, ignored: &'a [String]) -> Self {
        let mut claims = Claims { all: Vec::new(), subject: None, data_file, ignored };
        let (mut headings, elements) = (Vec::<&str>::new(), xml_as_lines(text));
        let text = elements.as_deref().unwrap_or(text);
        let lines = text
            .split(['\n', '\r', '\u{85}'])
            .map(|line| line.trim_matches(|c: char| c.is_whitespace() || "\u{1A}\0".contains(c)));
        for line in lines.filter(|line| line.chars().any(char::is_alphanumeric) && !line.starts_with(['#', ';'])) {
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
                None if !ignored
                    && !is_moment(value)
                    && (number().is_some() || Algorithm::read(value, false).is_some()) =>
                {
                    Some(Claim::Unknown(said.clone()))
                }
                _ => Some(Claim::Remark(said.clone())),
            };
            self.push(claim.unwrap_or(Claim::Garbled(said)));
        }
    }

    /// Values with no keys: a name, a date, then a count and a total.
    fn positions(&mut self, line: &str, cells: &[&str]) {
        let name = cells.iter().copied().find(|cell| self.is_ours(cell) || has_extension(cell));
        let (mut claims, mut numbers, mut has_words) = (Vec::new(), Vec::new(), false);
        for &cell in cells.iter().filter(|&&cell| Some(cell) != name && !cell.is_empty()) {
            // A total can look like a date, but it comes after the count.
            let is_own_date = |digits: &str| {
                names::date(self.data_file).is_some_and(|own| Date::parse(digits.as_bytes()) == Some(own))
            };
            let dated = (is_moment(cell)
                && (numbers.len() != 1 || cell.contains(['-', '/', ':']) || is_own_date(cell)))
                || is_own_date(&format!("20{cell}"));
            match (Algorithm::read(cell, false), spelling::number(cell.as_bytes(), DecimalMark::Point).ok()) {
                (Some((algorithm, bytes)), _) => claims.push(Claim::Digest(algorithm, bytes)),
                _ if dated => {}
                (_, Some(number)) => numbers.push(number),
                _ => has_words |= !words::has_any(cell, "t trl trailer eof end ok done success complete completed"),
            }
        }
        let months = "jan feb mar apr may jun jul aug sep oct nov dec january february march april june july august september october november december 년 월";
        let count = |number: &Decimal| u64::try_from(number.units).ok().filter(|_| number.scale == 0);
        let cksum = name.is_some() && cells.last() == name.as_ref() && !line.contains([',', ';', '|', '\t']);
        claims.extend(match &numbers[..] {
            [] if !claims.is_empty() => vec![],
            // Digits inside a word, as in `T0000011`, may be a figure too.
            [] if has_words
                && cells.len() == 1
                && line.bytes().rev().take_while(u8::is_ascii_digit).count() > 3
                && names::date(line).is_none() =>
            {
                vec![Claim::Unknown(line.to_owned())]
            }
            [] if has_words && line.contains(|c: char| c.is_ascii_digit()) && words::is_count(line) => {
                vec![Claim::Unknown(line.to_owned())]
            }
            [] => vec![Claim::Remark(line.to_owned())],
            [only] if matches!(cells, [day, time] if is_moment(day) && time.len() == 6 && *time < "24") => {
                vec![count(only).map_or(Claim::Unknown(line.to_owned()), Claim::CountOrTime)]
            }
            _ if words::has_any(line, months) && name.is_none() => vec![Claim::Remark(line.to_owned())],
            [only] if !has_words && count(only).is_some() => count(only).map(Claim::Count).into_iter().collect(),
            [first, total] if !has_words && !cksum && count(first).is_some() => {
                count(first).map(Claim::Count).into_iter().chain([Claim::Total(String::new(), *total)]).collect()
            }
            _ => vec![Claim::Unknown(line.to_owned())],
        });
        // A sentence may name the program that wrote it.
        let name = name.filter(|_| cells.len() == 1 || !matches!(claims[..], [Claim::Remark(_)]));
        let subject = name.map(str::to_owned).or(self.subject.clone());
        self.all.extend(claims.into_iter().map(|claim| (subject.clone(), claim)));
    }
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

/// Whether a value is a date, a time or a count of seconds since 1970.
fn is_moment(text: &str) -> bool {
    let digits = text.bytes().all(|byte| byte.is_ascii_digit());
    let dated = text.get(..8).and_then(|day| Date::parse(day.as_bytes())).is_some_and(Date::is_recent);
    match text.len() {
        8 | 12 | 14 | 17 if digits => dated,
        10 | 13 if digits => dated || ("15".."22").contains(&&text[..2]),
        _ => {
            text.starts_with(|c: char| c.is_ascii_digit())
                && Decimal::parse(text.as_bytes()).is_none()
                && (dated || text.contains(':') || text.matches(['-', '/', '.']).count() >= 2)
        }
    }
}
