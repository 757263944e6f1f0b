//! The three envelopes around a transaction: their order, counts and control numbers.

use super::{
    elements::{Values, field},
    log::{Level, Log},
    loops::Walker,
    segments::{Segment, id},
    spec::{DATE, Element, Kind, Set, TIME, code, element, text, whole},
};
use crate::{
    fields::{date::Date, number::digits},
    findings::{
        Finding, Place, Severity,
        catalogue::{drop, fixed, x12 as say},
        quoted,
    },
    limits::CONTROL_NUMBERS,
    report::Agreement,
};
use std::collections::BTreeMap;
use xxhash_rust::xxh3::Xxh3Default;

struct Envelope {
    name: &'static str,
    header: &'static str,
    trailer: &'static str,
    /// The header's element that the trailer repeats.
    control: usize,
    /// What the trailer counts.
    rule: &'static str,
    elements: &'static [Element],
}

const TRANSACTION: usize = 2;
const ISA_WIDTH: usize = 105;

#[rustfmt::skip]
const ENVELOPES: [Envelope; 3] = [
    Envelope { name: "interchange", header: "ISA", trailer: "IEA", control: 13, rule: "count(GS)", elements: &[
        text(2, 2), text(1, 10), text(2, 2), text(1, 10), text(2, 2).required(), text(1, 15).required(),
        text(2, 2).required(), text(1, 15).required(), whole(6, 6).required(), element(Kind::Time, 4, 4).required(),
        text(1, 1), code(&["00501", "00401"]).required(), whole(9, 9), code(&["0", "1"]).required(),
        code(&["P", "T"]).required(), text(1, 1),
    ] },
    Envelope { name: "group", header: "GS", trailer: "GE", control: 6, rule: "count(ST)", elements: &[
        code(&["HP"]).required(), text(2, 15).required(), text(2, 15).required(), DATE.required(), TIME.required(),
        whole(1, 9), code(&["X"]).required(),
        code(&["005010X221A1", "005010X221", "004010X091A1", "004010X091"]).required(),
    ] },
    Envelope { name: "transaction", header: "ST", trailer: "SE", control: 2, rule: "count(ST..SE)", elements: &[
        text(3, 3), text(4, 9), text(1, 35),
    ] },
];

struct Open {
    place: Place,
    control: String,
    /// The envelopes directly inside it.
    inner: u64,
}

pub struct Reader<'a> {
    set: &'static Set,
    pub walker: Walker<'a>,
    pub log: Log,
    values: Values,
    /// One whose header is missing stays `None` while those inside it are open.
    open: [Option<Open>; 3],
    interchanges: u64,
    /// The open transaction is of the set.
    is_ours: bool,
    /// The last segment was already reported as standing outside a transaction.
    adrift: bool,
    has_transaction: bool,
    /// The segment at which each number was first used, for each envelope and then for payments.
    numbers: [BTreeMap<u128, u64>; 4],
    pub date: Option<Date>,
    /// The segment that the file ends inside.
    cut: Option<Place>,
}

/// Control numbers of interchanges and groups are numbers, so their leading zeros do not matter.
fn significant(control: &str, depth: usize) -> &str {
    if depth == TRANSACTION { control } else { control.trim_start_matches('0') }
}

impl<'a> Reader<'a> {
    pub fn new(set: &'static Set, walker: Walker<'a>) -> Self {
        let (log, values, open, numbers) = Default::default();
        let (is_ours, adrift, has_transaction) = (false, false, false);
        Reader {
            set,
            walker,
            log,
            values,
            open,
            interchanges: 0,
            is_ours,
            adrift,
            has_transaction,
            numbers,
            date: None,
            cut: None,
        }
    }

    #[inline]
    pub fn take(&mut self, segment: &Segment) {
        const EDGES: [u32; 6] = [id(b"ISA"), id(b"GS"), id(b"ST"), id(b"IEA"), id(b"GE"), id(b"SE")];
        let edge = EDGES.iter().position(|&edge| edge == segment.id());
        // IEA can do without its terminator, since its control number shows that it is whole.
        if !segment.ended && edge != Some(3) && self.open.iter().any(Option::is_some) {
            self.cut = Some(segment.place);
            return;
        }
        match edge {
            None if self.is_ours => self.walker.take(segment, &mut self.values, &mut self.log),
            None => self.outside(segment),
            Some(depth @ ..3) => self.header(depth, segment),
            Some(edge) => self.trailer(edge - 3, segment),
        }
        if let Some(fault) = segment.fault {
            self.log.add(Level::Integrity, segment.place, (0, 0), || fault.clone());
        }
    }

    /// Reports what the file's end leaves open.
    pub fn finish(&mut self, end: Place) {
        let lacking: Vec<_> =
            (0..3).rev().filter(|&at| self.open[at].is_some()).map(|at| ENVELOPES[at].trailer).collect();
        if !lacking.is_empty() {
            let word = if self.cut.is_some() { fixed::ends_inside } else { fixed::ends_early };
            self.log.add(Level::Integrity, self.cut.unwrap_or(end), (0, 0), || word(lacking.join(", ")));
        } else if !self.has_transaction {
            self.log.add(Level::Integrity, end, (0, 0), say::no_set);
        }
        self.abandon();
    }

    /// Writes the rows of a transaction that has no end.
    pub fn abandon(&mut self) {
        if std::mem::take(&mut self.is_ours) {
            self.walker.end(false, &self.values, &mut self.log);
        }
    }

    fn outside(&mut self, segment: &Segment) {
        let acknowledges = segment.get(0) == b"TA1" && self.open[0].is_some() && self.open[1].is_none();
        if self.open[TRANSACTION].is_some() || acknowledges || std::mem::replace(&mut self.adrift, true) {
            return;
        }
        match self.open.iter().any(Option::is_some) {
            true => self.log.add(Level::Integrity, segment.place, (0, 0), || fixed::header_missing("ST")),
            false => {
                self.log.add(Level::Integrity, segment.place, (0, 0), || fixed::after_trailer(quoted(&segment.text(0))))
            }
        }
    }

    /// Closes the envelopes from `depth` inwards, whose trailers should have come by now.
    fn unwind(&mut self, depth: usize, place: Place) {
        self.adrift = false;
        for at in (depth..3).rev() {
            if self.open[at].take().is_some() {
                self.abandon();
                self.log.add(Level::Integrity, place, (0, 0), || fixed::trailer_missing(ENVELOPES[at].trailer));
                self.log.path.pop();
            }
        }
    }

    fn header(&mut self, depth: usize, segment: &Segment) {
        let (envelope, place) = (&ENVELOPES[depth], segment.place);
        self.unwind(depth, place);
        let count = match depth.checked_sub(1).map(|outer| &mut self.open[outer]) {
            None => &mut self.interchanges,
            Some(Some(outer)) => &mut outer.inner,
            Some(None) => {
                let lacking: Vec<_> =
                    (0..depth).filter(|&at| self.open[at].is_none()).map(|at| ENVELOPES[at].header).collect();
                self.log.add(Level::Integrity, place, (0, 0), || fixed::header_missing(lacking.join(", ")));
                &mut 0
            }
        };
        *count += 1;
        self.log.path.push((envelope.name, *count));
        self.values.check(segment, envelope.elements, envelope.elements.len(), &mut self.log);
        let control = segment.text(envelope.control);
        // Senders number their interchanges each on their own.
        let parties = [6, 8].map(|at| if depth == 0 { segment.get(at) } else { &[] });
        let (name, at, subject) = (|| field(segment, envelope.control), segment.place_of(envelope.control), (0, depth));
        if control.is_empty() {
            self.log.add(Level::Integrity, at, subject, || say::element_missing(name()).severity(Severity::Error));
        } else if let Some(first) =
            self.first_use(depth, &[parties[0], parties[1], significant(&control, depth).as_bytes()], place)
        {
            self.log.add(Level::Integrity, at, subject, || say::number_twice(name(), quoted(&control), first));
        }
        self.numbers[depth + 1..3].iter_mut().for_each(BTreeMap::clear);
        self.open[depth] = Some(Open { place, control, inner: 0 });
        match depth {
            0 => {
                self.values.old = segment.get(12).starts_with(b"004");
                if segment.width != ISA_WIDTH {
                    let word = || say::element_length("ISA", segment.width + 1, ISA_WIDTH + 1);
                    self.log.add(Level::Requirement, place, subject, word);
                }
            }
            1 => {
                self.values.old = segment.get(8).starts_with(b"004") || (self.values.old && segment.get(8).is_empty());
                self.date = self.date.or(Date::parse(segment.get(4)));
            }
            _ => self.transaction(segment),
        }
    }

    fn transaction(&mut self, segment: &Segment) {
        (self.has_transaction, self.is_ours) = (true, segment.get(1) == self.set.id.as_bytes());
        if self.is_ours {
            self.walker.begin(segment.place, &self.values);
        } else {
            let word = || say::other_set(quoted(&segment.text(1)), self.set.id);
            self.log.add(Level::Integrity, segment.place_of(1), (0, 0), word);
        }
    }

    fn trailer(&mut self, depth: usize, segment: &Segment) {
        let (envelope, place, was_adrift) = (&ENVELOPES[depth], segment.place, self.adrift);
        self.unwind(depth + 1, place);
        let Some(open) = self.open[depth].take() else {
            if !was_adrift {
                self.log.add(Level::Integrity, place, (0, 0), || fixed::header_missing(envelope.header));
            }
            return;
        };
        if std::mem::take(&mut self.is_ours) {
            self.walker.end(true, &self.values, &mut self.log);
            self.payment(open.place);
        }
        let found = if depth == TRANSACTION { place.record - open.place.record + 1 } else { open.inner };
        let (name, text) = (field(segment, 1), segment.text(1));
        let gap =
            digits(text.as_bytes(), b'0').filter(|_| !text.is_empty()).map(|declared| i128::from(found) - declared);
        if gap != Some(0) {
            self.log.add(Level::Integrity, segment.place_of(1), (0, depth), || match gap {
                Some(gap) => fixed::trailer_count(&name, &text, found, format!("{gap:+}")),
                None if text.is_empty() => fixed::blank_count(&name, found),
                None => fixed::trailer_count(&name, quoted(&text), found, "?"),
            });
        }
        let result = if gap == Some(0) { Agreement::Agrees } else { Agreement::Differs };
        self.log.figure(place, &name, envelope.rule, [&text, &found], result);
        let control = segment.text(2);
        if control.is_empty() || significant(&control, depth) != significant(&open.control, depth) {
            self.log.add(Level::Integrity, segment.place_of(2), (0, depth), || {
                let other = format!("{}{:02}", envelope.header, envelope.control);
                if segment.ended {
                    fixed::field_mismatch(field(segment, 2), quoted(&control), other, quoted(&open.control))
                } else {
                    fixed::ends_inside(field(segment, 2))
                }
            });
        }
        // Anything more is the start of what should have been the next segment.
        if (3..segment.spans.len()).any(|at| !segment.get(at).is_empty()) {
            let word = || say::extra_elements(envelope.trailer, segment.spans.len() - 1, 2).severity(Severity::Error);
            self.log.add(Level::Integrity, place, (0, depth), word);
        }
        self.log.path.pop();
    }

    /// Looks for the transaction that just ended among the earlier ones, whatever envelopes they came in.
    fn payment(&mut self, place: Place) {
        let (identity, tables) = (&self.set.identity, &self.walker.tables);
        let values: Vec<Vec<u8>> = identity.columns.iter().map(|column| tables.latest(column).to_vec()).collect();
        let (amount, trace) = (tables.latest(identity.amount).to_vec(), quoted(&String::from_utf8_lossy(&values[0])));
        // Advices that pay nothing often share a stand-in for a trace number, so there the claims must be the same too.
        let is_weak = values[0].is_empty() || !amount.iter().any(|digit| matches!(digit, b'1'..=b'9'));
        let claims = if is_weak { tables.digest } else { 0 }.to_le_bytes();
        let mut key: Vec<&[u8]> = values.iter().map(Vec::as_slice).collect();
        let shares_trace = if is_weak { None } else { self.first_use(3, &key, place) };
        key.extend([&amount[..], &claims]);
        if let Some(first) = self.first_use(3, &key, place) {
            self.log.add(Level::Integrity, place, (0, 0), || say::payment_twice(identity.field, trace, first));
        } else if let Some(first) = shares_trace {
            let word = || say::trace_twice(identity.field, trace, first).severity(Severity::Warning);
            self.log.add(Level::Integrity, place, (0, 0), word);
        }
    }

    /// Remembers a number, and gives the segment that had it before, if any did.
    fn first_use(&mut self, among: usize, key: &[&[u8]], place: Place) -> Option<u64> {
        if self.numbers.iter().map(BTreeMap::len).sum::<usize>() >= CONTROL_NUMBERS {
            self.log.add(Level::Integrity, place, (0, 0), || {
                let text = say::limit_transactions(CONTROL_NUMBERS);
                Finding { message: text.en, message_ko: text.ko, ..drop::limit_record(CONTROL_NUMBERS) }
            });
            return None;
        }
        let mut digest = Xxh3Default::new();
        key.iter().flat_map(|part| [*part, &[0xFF]]).for_each(|part| digest.update(part));
        Some(*self.numbers[among].entry(digest.digest128()).or_insert(place.record))
            .filter(|&first| first != place.record)
    }
}
