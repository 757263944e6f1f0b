//! Checks a segment's elements against their rules, and reads its numbers.

use super::{
    log::{Level, Log},
    segments::Segment,
    spec::{AMOUNT_SCALE, Element, Kind, Need, QUANTITY_SCALE},
};
use crate::{
    fields::{date::Date, decimal::Decimal, number::digits},
    findings::{
        Finding, Place, Severity,
        catalogue::{fixed, x12 as say},
        quoted,
    },
};

/// More elements than any segment defines.
const ELEMENTS: usize = 32;
const TALLIES: usize = 16;
/// No amount has more digits than 18 and its cents, so no sum over a file can overflow.
const TOO_LARGE: u128 = 10u128.pow(20);

/// A running total over the whole file. A loop's figure is what it gained while the loop was open.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub units: i128,
    /// Amounts that could not be added. Each has a finding, so a balance that spans one is not judged.
    pub unread: u64,
}

#[derive(Default)]
pub struct Values {
    /// The interchange is older than 5010.
    pub old: bool,
    /// Of the latest segment: which elements could be read, and the units of those that are numbers.
    readable: u32,
    units: [i128; ELEMENTS],
    pub tallies: [Tally; TALLIES],
    /// Where each tally's latest amount is.
    pub places: [Place; TALLIES],
}

impl Kind {
    /// The decimals of a number.
    #[inline]
    pub fn scale(self) -> Option<u8> {
        match self {
            Kind::Whole => Some(0),
            Kind::Quantity => Some(QUANTITY_SCALE),
            Kind::Amount => Some(AMOUNT_SCALE),
            _ => None,
        }
    }
}

pub fn field(segment: &Segment, element: usize) -> String {
    format!("{}{element:02}", segment.text(0))
}

/// A number in units of its last decimal, unless that would round it.
#[inline(always)]
fn units(text: &[u8], scale: u8) -> Option<i128> {
    const POWERS: [u64; 5] = [1, 10, 100, 1_000, 10_000];
    let (mut value, mut point) = (0u64, None);
    let short = text.len() < 15
        && text.iter().enumerate().all(|(at, &byte)| match byte {
            b'0'..=b'9' => {
                value = value * 10 + u64::from(byte - b'0');
                true
            }
            _ => byte == b'.' && at > 0 && point.replace(at + 1).is_none(),
        });
    match POWERS.get(usize::from(scale).wrapping_sub(point.map_or(0, |point| text.len() - point))) {
        Some(power) if short => Some((value * power).into()),
        _ => any_units(text, scale),
    }
}

#[inline(never)]
fn any_units(text: &[u8], scale: u8) -> Option<i128> {
    Some(Decimal::parse(text)?.at_scale(scale)?.units).filter(|units| units.unsigned_abs() < TOO_LARGE)
}

fn is_time(text: &[u8]) -> bool {
    let below =
        |at: usize, bound| text.get(at..at + 2).and_then(|pair| digits(pair, b'0')).is_some_and(|it| it < bound);
    digits(text, b'0').is_some() && below(0, 24) && below(2, 60) && (text.len() == 4 || below(4, 60))
}

#[inline(always)]
pub fn same(a: &[u8], b: &[u8]) -> bool {
    // For two or three bytes, a loop beats a call to `memcmp`.
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

impl Values {
    #[inline(always)]
    pub fn is_readable(&self, element: usize) -> bool {
        self.readable >> element & 1 == 1
    }

    #[inline(always)]
    pub fn number(&self, element: usize, scale: u8) -> Decimal {
        Decimal { units: self.units[element], scale }
    }

    /// `always` is how many elements must be looked at even if the segment stops before them.
    #[inline]
    pub fn check(&mut self, segment: &Segment, rules: &[Element], always: usize, log: &mut Log) {
        self.readable = 0;
        // One past the last, which may be the amount that a reason needs.
        for (rule, at) in rules.iter().take(always.max(segment.spans.len())).zip(1..) {
            let value = segment.get(at);
            if value.is_empty() {
                if !matches!(rule.need, Need::Optional) && self.is_needed(segment, rule, at) {
                    self.missing(segment, rule, at, log);
                }
                continue;
            }
            let mut length = value.len();
            let readable = match rule.kind {
                Kind::Text => true,
                Kind::Composite { second } => {
                    length = segment.span(at, 1).of(segment.bytes).len();
                    if second && segment.span(at, 2).of(segment.bytes).is_empty() {
                        let word = || say::element_missing(field(segment, at) + "-2");
                        log.add(Level::Requirement, segment.place_of(at), (segment.id(), at), word);
                    }
                    true
                }
                Kind::Code(codes, older) => {
                    let has = |codes: &[&str]| codes.iter().any(|code| same(code.as_bytes(), value));
                    if !(has(codes) || (self.old && has(older))) {
                        let word =
                            || say::element_code(field(segment, at), quoted(&segment.text(at)), codes.join(", "));
                        log.add(Level::Requirement, segment.place_of(at), (segment.id(), at), word);
                        length = rule.length.0;
                    }
                    true
                }
                Kind::Date => Date::parse(value).is_some(),
                Kind::Time => is_time(value),
                Kind::Whole | Kind::Quantity | Kind::Amount => {
                    let units = units(value, rule.kind.scale().unwrap_or(0));
                    self.units[at] = units.unwrap_or(0);
                    if let Some(tally) = rule.tally {
                        self.tallies[tally].units += self.units[at];
                        self.tallies[tally].unread += u64::from(units.is_none());
                        self.places[tally] = segment.place_of(at);
                    }
                    units.is_some()
                }
            };
            self.readable |= u32::from(readable) << at;
            if !readable {
                log.add(Level::Requirement, segment.place_of(at), (segment.id(), at), || unreadable(segment, rule, at));
            } else if length < rule.length.0 || length > rule.length.1 {
                wrong_length(segment, rule, at, &value[..length], log);
            }
        }
        if segment.spans.len() > rules.len() + 1 {
            extra(segment, rules, log);
        }
    }

    #[inline(always)]
    fn is_needed(&self, segment: &Segment, rule: &Element, at: usize) -> bool {
        match rule.need {
            Need::Optional => false,
            Need::Required | Need::Vital => true,
            Need::Since5010 => !self.old,
            Need::With(distance) => !segment.get(at.wrapping_add_signed(distance)).is_empty(),
        }
    }

    #[cold]
    fn missing(&mut self, segment: &Segment, rule: &Element, at: usize, log: &mut Log) {
        rule.tally.inspect(|&tally| self.tallies[tally].unread += 1);
        let severity = if rule.tally.is_some() { Severity::Error } else { Severity::Warning };
        let word = || say::element_missing(field(segment, at)).severity(severity);
        log.add(Level::Requirement, segment.place, (segment.id(), at), word);
    }
}

fn unreadable(segment: &Segment, rule: &Element, at: usize) -> Finding {
    let (field, found) = (field(segment, at), quoted(&segment.text(at)));
    match rule.kind {
        Kind::Amount => fixed::bad_number(field, found, format!("S9(18)V9({AMOUNT_SCALE})")),
        Kind::Quantity => {
            fixed::bad_number(field, found, format!("S9(15)V9({QUANTITY_SCALE})")).severity(Severity::Warning)
        }
        Kind::Date => fixed::bad_date(field, found, "CCYYMMDD").severity(Severity::Warning),
        Kind::Time => fixed::bad_date(field, found, "HHMM").severity(Severity::Warning),
        _ => fixed::bad_number(field, found, format!("9({})", rule.length.1)).severity(Severity::Warning),
    }
}

/// The value is never quoted: it may be a patient's name.
#[cold]
fn wrong_length(segment: &Segment, rule: &Element, at: usize, value: &[u8], log: &mut Log) {
    let (shortest, longest) = rule.length;
    let length = match rule.kind.scale() {
        Some(_) => value.iter().filter(|byte| byte.is_ascii_digit()).count(),
        None => String::from_utf8_lossy(value).chars().count(),
    };
    if !(shortest..=longest).contains(&length) {
        log.add(Level::Requirement, segment.place_of(at), (segment.id(), at), || {
            let allowed = if shortest == longest { longest.to_string() } else { format!("{shortest}-{longest}") };
            let part = if matches!(rule.kind, Kind::Composite { .. }) { "-1" } else { "" };
            say::element_length(field(segment, at) + part, length, allowed)
        });
    }
}

#[cold]
fn extra(segment: &Segment, rules: &[Element], log: &mut Log) {
    // Where amounts repeat, one more would be left out of the balance and the tables.
    let (defined, last_tally) = (rules.len(), rules.iter().rev().find_map(|rule| rule.tally));
    let repeats = last_tally.is_some() && rules.iter().filter(|rule| rule.tally == last_tally).count() > 1;
    let severity = if repeats { Severity::Error } else { Severity::Warning };
    if let Some(last) = (defined + 1..segment.spans.len()).rfind(|&at| !segment.get(at).is_empty()) {
        let word = || say::extra_elements(segment.text(0), last, defined).severity(severity);
        log.add(Level::Requirement, segment.place, (segment.id(), 0), word);
    }
}
