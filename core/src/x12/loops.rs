//! Follows a transaction through its loops: what stands where, what is missing, and whether each loop balances.

use super::{
    elements::{Tally, Values, same},
    grammar::{Grammar, Route},
    log::{Level, Log},
    segments::{Segment, id},
    spec::{AMOUNT_SCALE, Balance, Need, qualified},
    tables::Tables,
};
use crate::{
    fields::decimal::Decimal,
    findings::{Place, Severity, catalogue::x12 as say, quoted},
    report::Agreement,
};

/// More members than any loop has.
const MEMBERS: usize = 24;

#[derive(Default)]
struct Open {
    node: usize,
    place: Place,
    /// The furthest member so far, and how often each has come.
    reached: usize,
    counts: [u32; MEMBERS],
    /// Its balance's tallies as they stood when it opened.
    opening: [Tally; 3],
}

pub struct Walker<'a> {
    grammar: &'a Grammar,
    open: Vec<Open>,
    pub tables: Tables<'a>,
}

impl<'a> Walker<'a> {
    pub fn new(grammar: &'a Grammar, tables: Tables<'a>) -> Self {
        Walker { grammar, open: Vec::new(), tables }
    }

    /// Starts a transaction at its ST.
    pub fn begin(&mut self, place: Place, values: &Values) {
        self.push(0, place, values);
    }

    /// Ends it. One that was cut off is not judged, since all that it lacks has one cause.
    pub fn end(&mut self, whole: bool, values: &Values, log: &mut Log) {
        self.close_to(0, whole, values, log);
    }

    #[inline]
    pub fn take(&mut self, segment: &Segment, values: &mut Values, log: &mut Log) {
        let grammar = self.grammar;
        let Some(kind) = grammar.segment(segment.id()) else { return unknown(segment, log) };
        let node = loop {
            let Some((depth, route)) = self.route(kind, segment) else { return self.stray(kind, segment, values, log) };
            let node = &grammar.loops[self.open[depth].node];
            if route.opens.is_some() || route.member > node.first_loop {
                self.close_to(depth + 1, true, values, log);
            }
            let count = self.count(depth, route, segment, values, log);
            let Some(inner) = route.opens else { break self.open[depth].node };
            log.path.push((grammar.loops[inner].rule.name, count));
            self.push(inner, segment.place, values);
            if !route.implies {
                break inner;
            }
            let rule = grammar.loops[inner].rule;
            let word = || say::segment_missing(rule.opener, say::the_loop(rule.name));
            log.add(Level::Requirement, segment.place, (0, inner), word);
        };
        values.check(segment, grammar.set.segments[kind].1, grammar.always[kind], log);
        self.tables.take(node, kind, segment, values);
    }

    /// The innermost open loop that has a place for the segment.
    #[inline(always)]
    fn route(&self, kind: usize, segment: &Segment) -> Option<(usize, &'a Route)> {
        for depth in (0..self.open.len()).rev() {
            for route in &self.grammar.loops[self.open[depth].node].routes[kind] {
                if route.qualifier.is_empty() || same(route.qualifier, segment.get(1)) {
                    return Some((depth, route));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn count(&mut self, depth: usize, route: &Route, segment: &Segment, values: &mut Values, log: &mut Log) -> u64 {
        let open = &mut self.open[depth];
        let rule = self.grammar.loops[open.node].rule;
        let ((member, need, most), subject) = (&rule.members[route.member], (open.node as u32, route.member));
        open.counts[route.member] = open.counts[route.member].saturating_add(1);
        let count = u64::from(open.counts[route.member]);
        if count > *most {
            let severity = if *need == Need::Vital { Severity::Error } else { Severity::Warning };
            let word = || say::repeated(member.name(), say::the_loop(rule.name), most).severity(severity);
            log.add(Level::Requirement, segment.place, subject, word);
            if let Some(balance) = rule.balance.as_ref().filter(|_| *need == Need::Vital) {
                values.tallies[balance.tallies[2]].unread += 1;
            }
        } else if route.member < open.reached {
            let word = || say::out_of_order(member.name(), say::the_loop(rule.name));
            log.add(Level::Requirement, segment.place, subject, word);
        }
        open.reached = open.reached.max(route.member);
        count
    }

    /// A segment with no place in any open loop. If a balance needs its amounts, they would be lost.
    #[cold]
    fn stray(&mut self, kind: usize, segment: &Segment, values: &Values, log: &mut Log) {
        let Some(open) = self.open.last() else { return };
        let rule = self.grammar.loops[open.node].rule;
        let has_amounts = self.grammar.set.segments[kind].1.iter().any(|element| element.tally.is_some());
        let severity = if has_amounts { Severity::Error } else { Severity::Warning };
        let word = || say::misplaced(segment.text(0), say::the_loop(rule.name)).severity(severity);
        log.add(Level::Requirement, segment.place, (segment.id(), 0), word);
        // The address of some third party must not be taken for that of the one before it.
        if segment.id() == id(qualified(rule.opener).0.as_bytes()) {
            self.close_to(self.open.len() - 1, true, values, log);
        }
    }

    #[inline(always)]
    fn push(&mut self, node: usize, place: Place, values: &Values) {
        let balance = self.grammar.loops[node].rule.balance.as_ref();
        let [gross, less, net] = balance.map_or([0; 3], |balance| balance.tallies);
        let opening = [values.tallies[gross], values.tallies[less], values.tallies[net]];
        self.open.push(Open { node, place, opening, ..Open::default() });
        self.tables.open(node);
    }

    #[inline]
    fn close_to(&mut self, depth: usize, whole: bool, values: &Values, log: &mut Log) {
        while let Some(open) = self.open.get(depth..).and_then(<[Open]>::last) {
            if whole {
                self.judge(open, values, log);
            }
            self.tables.close(open.node, open.place.record);
            // The transaction's step of the path is the envelope's.
            log.path.truncate(log.path.len() - usize::from(open.node > 0));
            self.open.truncate(self.open.len() - 1);
        }
    }

    #[inline(always)]
    fn judge(&self, open: &Open, values: &Values, log: &mut Log) {
        let (node, mut can_balance) = (&self.grammar.loops[open.node], true);
        for &at in node.needed.iter().filter(|&&at| open.counts[at] == 0) {
            let (member, need, _) = &node.rule.members[at];
            let severity = match need {
                Need::Since5010 if values.old => continue,
                Need::Vital => Severity::Error,
                _ => Severity::Warning,
            };
            can_balance &= severity != Severity::Error;
            let word = || say::segment_missing(member.name(), say::the_loop(node.rule.name)).severity(severity);
            log.add(Level::Requirement, open.place, (open.node as u32, at), word);
        }
        let Some(balance) = node.rule.balance.as_ref().filter(|_| can_balance) else { return };
        let gained = |at: usize| {
            let (now, then) = (&values.tallies[balance.tallies[at]], &open.opening[at]);
            (now.unread == then.unread).then_some(now.units - then.units)
        };
        let (Some(gross), Some(less), Some(net)) = (gained(0), gained(1), gained(2)) else { return };
        let is_sound = gross - less == net && (net >= 0 || balance.negative.is_none());
        if !is_sound || open.node == 0 {
            report(balance, open.node, [gross, less, net], values.places[balance.tallies[2]], log);
        }
    }
}

/// Only a transaction's figure is listed: those of its claims would crowd out the rest.
#[cold]
fn report(balance: &Balance, node: usize, [gross, less, net]: [i128; 3], place: Place, log: &mut Log) {
    let [gross, less, net, found, gap] =
        [gross, less, net, gross - less, gross - less - net].map(|units| Decimal { units, scale: AMOUNT_SCALE });
    if gap.units != 0 {
        let difference = || format!("{}{gap}", if gap.units > 0 { "+" } else { "" });
        log.add(Level::Balance, place, (0, node), || {
            (balance.differs)(balance.field, net, gross, less, found, difference())
        });
    } else if let Some(negative) = balance.negative.filter(|_| net.units < 0) {
        log.add(Level::Balance, place, (0, node), || negative(balance.field, net));
    }
    if node == 0 {
        let result = if gap.units == 0 { Agreement::Agrees } else { Agreement::Differs };
        log.figure(place, balance.field, balance.rule, [&net, &found], result);
    }
}

#[cold]
fn unknown(segment: &Segment, log: &mut Log) {
    if segment.id() != 0 && segment.get(0).iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()) {
        log.add(Level::Requirement, segment.place, (0, 0), || say::unknown_segment(quoted(&segment.text(0))));
    } else {
        log.add(Level::Integrity, segment.place, (0, 0), say::no_segment_id);
    }
}
