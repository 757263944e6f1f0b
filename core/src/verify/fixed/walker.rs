//! Takes a file's records one by one through the checks of length, order, values and rules.

use super::{columns::Columns, groups::Groups, lengths::Lengths, rules, values::Values};
use crate::{
    fields::date::Date,
    findings::{
        Findings, Place,
        catalogue::{drop, fixed as say},
        hex, list, quoted,
    },
    frame::{
        Cursor, Next,
        fixed::{Finder, Flaw, Frame, Framing, Reader, Record, Scratch, Shape, Streak},
    },
    host::{Blob, Window},
    layout::{Role, Type},
    limits,
    verify::{
        Verified,
        ranges::{Fed, Walk},
    },
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Walker {
    pub shape: Arc<Shape>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub cursor: Cursor,
    groups: Groups,
    lengths: Lengths,
    findings: Findings,
    header_date: Option<Date>,
    /// The last record, when the file ends inside it, and the length that it should have.
    cut: Option<(Place, usize)>,
    open_end: bool,
    halted: bool,
}

impl Walker {
    pub fn start(&self) -> State {
        let layout = &self.shape.layout;
        let (cursor, groups, lengths) = (self.shape.cursor(), Groups::new(layout), Lengths::new(layout));
        State {
            cursor,
            groups,
            lengths,
            findings: Findings::default(),
            header_date: None,
            cut: None,
            open_end: false,
            halted: false,
        }
    }

    /// Closes what is still open. Only now can a trailer be called missing, or a short line be judged.
    pub fn finish(&self, state: State) -> Verified {
        let State { cursor, mut groups, lengths, mut findings, header_date, cut, open_end, halted } = state;
        if !halted {
            let end = Place { record: cursor.records, offset: self.shape.end, length: 0 };
            let missing =
                groups.finish(&self.shape.layout, cut.map_or(end, |(place, _)| place), cut.is_some(), &mut findings);
            // One cause, one finding: a missing trailer says that the file was cut.
            if let Some((place, expected)) = cut.filter(|_| !missing) {
                findings.push(say::cut_record(place.length, expected).at(place));
            }
        }
        let (findings, vouched) = (lengths.judge(findings, &cursor), groups.vouches(&self.shape.layout) && !open_end);
        let (figures, figures_omitted) = (groups.figures.list, groups.figures.omitted);
        Verified { findings, figures, figures_omitted, vouched, open_end, header_date, ..Verified::default() }
    }
}

impl Walk for Walker {
    const NAME: &'static str = "fixed";
    type State = State;

    fn blob(&self) -> Blob {
        self.shape.blob
    }

    fn cursor(state: &State) -> &Cursor {
        &state.cursor
    }

    fn fork(&self, state: &State) -> Option<State> {
        let layout = &self.shape.layout;
        if !matches!(self.shape.framing, Framing::Lines(_)) && self.shape.stride().is_none() {
            return None;
        }
        let mut blank = State { groups: state.groups.fork(layout)?, ..self.start() };
        blank.cursor.memory.clone_from(&state.cursor.memory);
        for kind in layout.kinds.iter().filter(|kind| kind.group > 0 || kind.role != Role::Header) {
            kind.remembers.iter().for_each(|&(memory, _)| blank.cursor.memory[memory] = None);
        }
        Some(blank)
    }

    fn seeker(&self, blank: &State) -> impl FnMut(Window) -> Fed {
        let (reader, mut scratch, mut cursor) = (Reader::new(&self.shape), Scratch::default(), blank.cursor.clone());
        let (entries, mut aligned) = (blank.groups.entries(&self.shape.layout), false);
        move |window| {
            let mut at = 0;
            if !aligned {
                let into = (window.offset + 1).saturating_sub(self.shape.start);
                let next = match (&self.shape.framing, self.shape.stride()) {
                    (Framing::Lines(end), _) => memchr::memchr(*end, window.bytes).map(|at| at + 1),
                    (_, stride) => {
                        stride.map(|stride| (into.next_multiple_of(stride) + self.shape.start - window.offset) as usize)
                    }
                };
                let Some(next) = next.filter(|&next| next <= window.bytes.len()) else {
                    return Fed::Hungry(window.bytes.len());
                };
                (at, aligned) = (next, true);
            }
            loop {
                match reader.next(window.skip(at), &mut cursor, &mut scratch) {
                    Next::Found(frame) if frame.kind.is_some_and(|kind| entries[kind]) => return Fed::Stopped(at),
                    Next::Found(frame) => at += frame.next,
                    Next::Skip(_) => return Fed::Halted,
                    Next::More => return Fed::Hungry(at),
                }
            }
        }
    }

    fn feeder(&self, state: &mut State, until: u64, leap: Option<u64>) -> impl FnMut(Window) -> Fed {
        let (reader, mut scratch) = (Reader::new(&self.shape), Scratch::default());
        let (values, mut columns, mut finder) =
            (Values::new(&self.shape), Columns::new(reader.layout), Finder::default());
        let (entries, exits) = (state.groups.entries(reader.layout), state.groups.exits(reader.layout));
        move |window| {
            let mut at = 0;
            loop {
                let rest = window.skip(at);
                if rest.offset >= until && leap.is_none() {
                    return Fed::Stopped(at);
                }
                let frame = match reader.next(rest, &mut state.cursor, &mut scratch) {
                    Next::Found(frame) => frame,
                    Next::Skip(count) if leap.is_none() => {
                        at += count;
                        continue;
                    }
                    Next::More if leap.is_none() || !rest.last => return Fed::Hungry(at),
                    _ => return state.land(&reader, at, None),
                };
                let place = Place {
                    record: state.cursor.records + 1,
                    offset: rest.offset + frame.start as u64,
                    length: frame.length as u32,
                };
                if let Some(furthest) = leap {
                    let ordinary = matches!(frame.flaw, Flaw::None | Flaw::Broken(_));
                    if ordinary && frame.kind.is_some_and(|kind| exits[kind] || (rest.offset >= until && entries[kind]))
                    {
                        return state.land(&reader, at, Some(place));
                    } else if !ordinary || rest.offset >= furthest {
                        return state.land(&reader, at, None);
                    }
                }
                let bytes = &rest.bytes[frame.start..];
                match frame.kind {
                    Some(kind)
                        if matches!(frame.flaw, Flaw::None | Flaw::Unterminated | Flaw::Cut(_) | Flaw::Broken(_)) =>
                    {
                        let record = reader.lay(kind, bytes, frame.length, &state.cursor, &mut scratch);
                        state.check(&reader, &values, &record, frame.flaw, place);
                    }
                    _ => state.stray(&reader, &bytes[..frame.length], frame, place),
                }
                if state.halted {
                    return Fed::Halted;
                }
                at += frame.next;
                if let Some(streak) = finder.after(&reader, rest, frame, &state.cursor, until) {
                    let (count, size) = (streak.count, streak.size());
                    let next = Place { record: place.record + 1, offset: place.offset + frame.next as u64, ..place };
                    if state.take(&streak, &mut columns, next) { at += size } else { finder.decline(count) }
                }
            }
        }
    }

    fn join(&self, state: &mut State, leap: State, offset: u64) -> bool {
        let before = state.cursor.records;
        let next = Place { record: before + 1, offset, length: 0 };
        if !state.groups.join(&self.shape.layout, leap.groups, next, &mut state.findings) {
            return false;
        }
        state.findings.append(leap.findings, before);
        state.lengths.append(leap.lengths, before);
        state.cursor.append(leap.cursor);
        true
    }
}

impl State {
    /// Ends a leap. It has a summary only if no inner group stays open: `next` is a record that would close them.
    fn land(&mut self, reader: &Reader, used: usize, next: Option<Place>) -> Fed {
        if let Some(next) = next {
            self.groups.close_inner(reader.layout, next, &mut self.findings);
        }
        if self.groups.can_merge() && !reader.needed_earlier.get() { Fed::Stopped(used) } else { Fed::Halted }
    }

    #[inline(always)]
    fn check(&mut self, reader: &Reader, values: &Values, record: &Record, flaw: Flaw, place: Place) {
        let whole = match flaw {
            Flaw::None if record.width == record.expected => self.lengths.exact(reader, record),
            _ => self.odd_length(reader, record, flaw, place),
        };
        let placed = self.groups.enter(reader.layout, record.kind, place, &mut self.findings);
        if whole && !values.is_clean(reader, record) {
            super::values::report(reader, record, place, &mut self.findings);
        }
        self.groups.add(reader, record, whole, &self.cursor);
        if placed && whole && !record.kind.checks.is_empty() {
            rules::apply(reader, record, place, &self.cursor, &mut self.groups, &mut self.findings);
        }
        if place.offset == reader.shape.start && record.kind.role == Role::Header {
            self.header_date = record.kind.fields.iter().enumerate().find_map(|(at, field)| match &field.kind {
                Type::Date(form) if form.as_str().contains('D') => {
                    form.read(reader.show(record, at).as_bytes()).ok().flatten()
                }
                _ => None,
            });
        }
        reader.pass(record, &mut self.cursor);
    }

    /// Does for a streak what `check` would do for each of its records, unless one of them is out of the ordinary.
    #[inline(never)]
    fn take(&mut self, streak: &Streak, columns: &mut Columns, first: Place) -> bool {
        if !self.groups.takes_streak(streak.reader.layout, streak.kind) || !columns.are_clean(streak) {
            return false;
        }
        self.lengths.streak(streak);
        self.groups.add_streak(streak, &self.cursor);
        if !rules::are_met(streak, &self.cursor) {
            for at in 0..streak.count {
                let offset = first.offset + (at * (streak.size() / streak.count)) as u64;
                let (record, place) = (streak.record(at), Place { record: first.record + at as u64, offset, ..first });
                rules::apply(streak.reader, &record, place, &self.cursor, &mut self.groups, &mut self.findings);
            }
        }
        self.cursor.pass(streak.index, streak.count);
        true
    }

    fn odd_length(&mut self, reader: &Reader, record: &Record, flaw: Flaw, place: Place) -> bool {
        let short = record.width < record.expected;
        match flaw {
            Flaw::Broken(at) => {
                let inside = record.kind.fields.iter().find(|field| (field.start..field.end()).contains(&(at as u32)));
                self.findings
                    .push(say::line_break(inside.map_or("", |field| &field.name)).at(place.within(at as u32, 1)));
                false
            }
            Flaw::Cut(expected) => {
                self.cut = Some((place, expected));
                false
            }
            Flaw::Unterminated if short && super::lengths::loses_number(record) => {
                self.cut = Some((place, record.expected));
                false
            }
            _ => {
                self.open_end |= flaw == Flaw::Unterminated && short && record.kind.role == Role::Data;
                self.lengths.inexact(reader, record, place, &mut self.findings)
            }
        }
    }

    /// A record of no kind, or bytes in which no record can be found.
    fn stray(&mut self, reader: &Reader, bytes: &[u8], frame: Frame, place: Place) {
        self.cursor.records += 1;
        self.halted = matches!(frame.flaw, Flaw::TooLong | Flaw::BadLength | Flaw::UnknownLength);
        let encoding = reader.shape.encoding;
        match frame.flaw {
            Flaw::TooLong => self.findings.push(drop::limit_record(limits::RECORD_BYTES).at(place)),
            Flaw::BadLength => self.findings.push(say::bad_descriptor(hex(bytes)).at(place)),
            Flaw::Cut(expected) => self.cut = Some((place, expected)),
            _ if bytes.iter().all(|&byte| byte == encoding.space()) => {
                self.findings.push_with("record-length", None, || say::blank_line().at(place));
            }
            _ => self.findings.push_with("unknown-record", None, || {
                let mut codes: Vec<_> = reader.layout.kinds.iter().map(|kind| kind.label()).collect();
                codes.dedup();
                say::unknown_record(quoted(&encoding.show(bytes).chars().take(16).collect::<String>()), list(codes))
                    .at(place)
            }),
        }
    }
}
