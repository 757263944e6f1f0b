//! Checks a delimited file or a sheet: the width, quoting and encoding of every row.

use super::{
    Body, Verified, in_encoding,
    ranges::{self, Fed, Walk},
};
use crate::{
    fields::{codec::Codec, encoding::Encoding},
    findings::{
        Findings, Place,
        catalogue::{delimited as say, drop, fixed},
        hex, quoted,
    },
    frame::{
        Cursor, Next,
        content::Content,
        dialect::{Dialect, Header},
        rows::{Flaw, Row},
        workbook,
    },
    host::{Attempt, Blob, Host, Stage, Window},
    limits,
    plan::profile::Profile,
    report::Reading,
    table::Table,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub async fn verify(host: &dyn Host, content: &mut Content, profile: &Profile) -> Attempt<Verified> {
    let stated = profile.csv().encoding();
    if [&b"PK\x03\x04"[..], b"\xD0\xCF\x11\xE0"].iter().any(|start| content.head.starts_with(start)) {
        return Err(fixed::not_text().into());
    }
    content.convert_utf16(host).await?;
    if let Some(ebcdic) = stated.filter(|stated| stated.is_ebcdic() && content.converted.is_none()) {
        content.convert(host, ebcdic).await?;
    }
    in_encoding(host, content, stated, async |content, encoding| read(host, content, profile, encoding, false).await)
        .await
}

pub async fn verify_workbook(host: &dyn Host, content: &mut Content, profile: &Profile) -> Attempt<Verified> {
    if content.blob.size > limits::WORKBOOK_BYTES {
        return Err(drop::limit_size(&content.name, limits::WORKBOOK_BYTES).into());
    }
    host.begin(Stage::Unpack, &content.name, content.blob.size);
    let (mut input, mut bytes) = (content.input(host), Vec::with_capacity(content.blob.size as usize));
    while let Some(chunk) = input.chunk().await? {
        bytes.extend_from_slice(chunk);
    }
    let converted = workbook::to_csv(host, &bytes, profile.records().sheet.as_deref()).await?;
    content.replace(host, input, converted.blob).await?;
    let mut verified = read(host, content, profile, Encoding::UTF_8, true).await?;
    verified.findings.extend(converted.doubt);
    verified.reading = Reading {
        format: "Excel".to_owned(),
        header: verified.reading.header,
        sheet: Some(converted.sheet.clone()),
        ..Reading::default()
    };
    Ok(Verified {
        counted: say::counted_in_sheet(verified.counted, quoted(&converted.sheet)),
        csvcheck: None,
        text: None,
        ..verified
    })
}

async fn read(
    host: &dyn Host,
    content: &mut Content,
    profile: &Profile,
    mut encoding: Encoding,
    sheet: bool,
) -> Attempt<Verified> {
    let (dialect, tail) = loop {
        let tail = content.tail(host, 2).await?;
        let end = content.blob.size - u64::from(tail.ends_with(&[0x1A]));
        match Dialect::find(content.window(), content.blob, end, encoding, &profile.csv(), sheet) {
            // In Shift_JIS, GBK and Big5 a pipe can be half a character.
            Some(dialect) if !encoding.keeps(dialect.delimiter) => {
                content.convert(host, encoding).await?;
                encoding = Encoding::UTF_8;
            }
            Some(dialect) => break (Arc::new(dialect), tail),
            None if content.head.len() > 2 * limits::ROW_BYTES => return Err(drop::limit_row(limits::ROW_BYTES).into()),
            None => _ = content.widen_head(host, content.head.len() * 12).await?,
        }
    };
    if dialect.names.is_empty() {
        return Err(drop::empty_file().into());
    } else if dialect.names.len() > limits::FIELDS {
        return Err(drop::limit_fields(limits::FIELDS).into());
    }
    host.begin(Stage::Verify, &content.name, content.blob.size);
    let (state, parts) = ranges::walk(host, &Walker(dialect.clone()), State::new()).await?;
    let (records, mut findings) = (state.cursor.counts[0], state.findings.into_list());
    let doubtful_header = dialect.header == Header::Doubtful;
    findings.extend(doubtful_header.then(|| say::header_doubtful(quoted(&dialect.names.join(", ")))));
    findings.extend((content.bom() > 0).then(drop::bom));
    findings.extend(dialect.sep_line.then(drop::sep_line));
    findings.extend((dialect.titles > 0).then(|| drop::title_rows(dialect.titles)));
    findings.extend((state.empty > 0).then(|| drop::empty_rows(state.empty)));
    Ok(Verified {
        findings,
        reading: Reading::delimited(&dialect),
        records,
        all_records: records + u64::from(dialect.header != Header::Absent),
        counted: if dialect.header == Header::Absent { say::counted_rows() } else { say::counted_below_header() },
        doubtful_header,
        open_end: !matches!(tail[..], [.., b'\n' | b'\r'] | [b'\n' | b'\r', 0x1A]),
        csvcheck: Some(format!("rows={records} fields={} bad={}\n", dialect.names.len(), state.bad)),
        tables: vec![Table::of_rows(&dialect, &parts, records)],
        extents: parts.iter().map(|part| part.extent).collect(),
        text: Some(encoding),
        body: Body::Delimited(dialect, parts),
        ..Verified::default()
    })
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Walker(Arc<Dialect>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    cursor: Cursor,
    empty: u64,
    bad: u64,
    findings: Findings,
}

impl State {
    fn new() -> State {
        State { cursor: Cursor { counts: vec![0], ..Cursor::default() }, ..State::default() }
    }

    #[cold]
    fn fault(&mut self, dialect: &Dialect, row: &Row, place: Place) {
        let width = dialect.names.len();
        self.bad += u64::from(row.fields != width);
        match row.flaw {
            Flaw::TooLong => self.findings.push(drop::limit_row(limits::ROW_BYTES).at(place)),
            Flaw::UnclosedQuote => self.findings.push(say::unclosed_quote().at(place)),
            Flaw::BadQuote(column) => {
                self.findings.push_with("csv-bad-quote", None, || say::bad_quote(column).at(place))
            }
            Flaw::None => self.findings.push_with("csv-ragged", None, || say::ragged(row.fields, width).at(place)),
        }
    }
}

impl Walk for Walker {
    const NAME: &'static str = "delimited";
    type State = State;

    fn blob(&self) -> Blob {
        self.0.blob
    }

    fn cursor(state: &State) -> &Cursor {
        &state.cursor
    }

    fn fork(&self, state: &State) -> Option<State> {
        (state.cursor.counts[0] > 0).then(State::new)
    }

    /// A line end may be inside a quoted value, so a start must be followed by a few sound rows.
    fn seeker(&self, _: &State) -> impl FnMut(Window) -> Fed {
        const PROOF: usize = 3;
        const TRIES: usize = 32;
        let (mut splitter, mut tries) = (self.0.splitter(), 0);
        move |window| {
            for end in memchr::memchr2_iter(b'\n', b'\r', window.bytes)
                .filter(|&end| !window.bytes[end..].starts_with(b"\r\n"))
            {
                let (mut rest, mut sound) = (window.skip(end + 1), 0);
                while sound < PROOF {
                    match splitter.next::<false>(rest) {
                        Next::Found(row)
                            if row.flaw == Flaw::None && (row.empty || row.fields == self.0.names.len()) =>
                        {
                            (rest, sound) = (rest.skip(row.next), sound + 1);
                        }
                        Next::More if !window.last && window.bytes.len() - end < 1 << 17 => return Fed::Hungry(end),
                        _ => break,
                    }
                }
                tries += 1;
                if sound == PROOF || tries == TRIES {
                    return Fed::Stopped(end + 1);
                }
            }
            Fed::Hungry(window.bytes.len())
        }
    }

    fn feeder(&self, state: &mut State, until: u64, _: Option<u64>) -> impl FnMut(Window) -> Fed {
        let dialect = &*self.0;
        let (mut splitter, codec) = (dialect.splitter(), Codec::new(dialect.encoding));
        let valid_length = move |bytes: &[u8]| match dialect.encoding == Encoding::UTF_8 {
            true => simdutf8::compat::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len),
            false => encoding_rs::Encoding::ascii_valid_up_to(bytes),
        };
        move |window| {
            let (mut at, mut valid) = (0, valid_length(window.bytes));
            while window.offset + (at as u64) < until {
                let rest = window.skip(at);
                let row = match dialect.next_row::<false>(&mut splitter, rest) {
                    Next::Found(row) => row,
                    Next::Skip(count) => return Fed::Hungry(at + count),
                    Next::More => return Fed::Hungry(at),
                };
                state.cursor.records += 1;
                let place = Place { record: state.cursor.records, offset: rest.offset, length: row.length as u32 };
                let is_data = !row.empty && rest.offset >= dialect.start;
                state.cursor.counts[0] += u64::from(is_data);
                state.empty += u64::from(row.empty);
                if row.flaw != Flaw::None || (is_data && row.fields != dialect.names.len() && !dialect.sheet) {
                    state.fault(dialect, &row, place);
                }
                if row.flaw == Flaw::TooLong {
                    return Fed::Halted;
                }
                at += row.next;
                if at > valid {
                    let bytes = &rest.bytes[..row.length];
                    if !codec.is_valid_line(bytes) {
                        state.findings.push_with("bad-encoding", None, || {
                            let bad = dialect.encoding.decode(bytes).err().unwrap_or(0..0);
                            fixed::undecodable_text(dialect.encoding, hex(&bytes[bad.clone()]))
                                .at(place.within(bad.start as u32, bad.len() as u32))
                        });
                    }
                    valid = at + valid_length(&window.bytes[at..]);
                }
            }
            Fed::Stopped(at)
        }
    }

    fn join(&self, state: &mut State, leap: State, _: u64) -> bool {
        state.findings.append(leap.findings, state.cursor.records);
        state.cursor.append(leap.cursor);
        (state.empty, state.bad) = (state.empty + leap.empty, state.bad + leap.bad);
        true
    }
}
