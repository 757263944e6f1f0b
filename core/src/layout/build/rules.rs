//! Reads the `check` and `when` columns into rules whose names are resolved.

use super::tokens::Tokens;
use crate::{
    fields::decimal::Decimal,
    findings::{Text, catalogue::layout as say, quoted},
    layout::{Add, Check, Condition, DraftRecord, Formula, Layout, Role, Rule, Subject, Type},
    plan::words,
};
use std::ops::Bound::{self, Excluded, Included, Unbounded};

type Range = (Bound<Decimal>, Bound<Decimal>);

/// Resolves the rules of one record. What cannot be used is added to the layout's findings.
pub fn resolve(layout: &mut Layout, kind: usize, record: &DraftRecord) {
    for (field, draft) in record.fields.iter().enumerate() {
        let rules = draft.check.split(';').map(str::trim).filter(|text| !matches!(*text, "" | "-"));
        for text in rules {
            if let Err(why) = check(layout, kind, field, text) {
                layout.findings.push(say::bad_rule(&draft.name, quoted(text), why));
            }
        }
        if !draft.when.is_empty() {
            match Tokens::new(&draft.when).and_then(|tokens| conditions(layout, kind, &tokens)) {
                Ok(when) => layout.kinds[kind].fields[field].when = when,
                Err(why) => layout.findings.push(say::bad_rule(&draft.name, quoted(&draft.when), why)),
            }
        }
    }
}

pub fn conditions(layout: &mut Layout, kind: usize, tokens: &Tokens) -> Result<Vec<usize>, Text> {
    let mut parser = Parser { layout, kind, tokens: tokens.clone(), sums: false, lacks_field: false };
    let conditions = parser.conditions(kind)?;
    parser.tokens.finish().map(|()| conditions)
}

pub fn check(layout: &mut Layout, kind: usize, field: usize, text: &str) -> Result<(), Text> {
    let mut parser = Parser { layout, kind, tokens: Tokens::new(text)?, sums: false, lacks_field: false };
    let mut check = Check { field, text: text.to_owned(), rule: parser.rule(field)?, or_blank: false, or_zero: false };
    while parser.tokens.eat("or") {
        match parser.tokens.eat("zero") {
            true => check.or_zero = true,
            false => check.or_blank = parser.tokens.expect("blank").map(|()| true)?,
        }
    }
    parser.tokens.finish()?;
    if matches!(check.rule, Rule::Figure { .. } | Rule::Sequence(_)) {
        parser.make_number(kind, field)?;
    }
    layout.kinds[kind].checks.push(check);
    Ok(())
}

struct Parser<'a> {
    layout: &'a mut Layout,
    /// The record that carries the rule.
    kind: usize,
    tokens: Tokens,
    sums: bool,
    /// The last fault was a field that the record does not have.
    lacks_field: bool,
}

impl Parser<'_> {
    fn rule(&mut self, field: usize) -> Result<Rule, Text> {
        if self.tokens.eat("none") {
            return Ok(Rule::Informs);
        }
        if self.tokens.eat("sequence") {
            return self.sequence(field);
        }
        if let Some(word) = ["checkdigit", "luhn"].into_iter().find(|word| self.tokens.eat(word)) {
            self.tokens.expect("(")?;
            let (over, mut weights) = (self.own_field(self.kind)?, Vec::new());
            while word != "luhn" && (weights.is_empty() || !self.tokens.sees(0, ")")) {
                self.tokens.eat(",");
                weights.push((self.tokens.whole_number()? % 10) as u8);
            }
            return self.tokens.expect(")").map(|()| Rule::CheckDigit { over, weights });
        }
        if self.tokens.sees(0, "=") && self.tokens.sees(2, "(") {
            self.tokens.at += 1;
        }
        let other_record = |tokens: &Tokens, at: usize| {
            tokens.sees(at + 1, ".")
                && !matches!(tokens.peek(at + 2), Some(super::tokens::Token::Word(word)) if word.parse::<u64>().is_ok())
        };
        if other_record(&self.tokens, 0) || (other_record(&self.tokens, 1) && self.tokens.eat("=")) {
            let (memory, other) = self.memory()?;
            return Ok(Rule::Repeats { memory, other });
        }
        if ["=", "!=", "<", "<=", ">", ">=", "in", "not"].iter().any(|word| self.tokens.sees(0, word)) {
            return self.test(self.kind, Subject::Field(field)).map(Rule::Allowed);
        }
        let kind = &self.layout.kinds[self.kind];
        if self.layout.groups[kind.group].items[kind.item].repeats {
            return Err(say::outside_group(quoted(&kind.name)));
        }
        let formula = self.formula()?;
        if !matches!(formula, Formula::Constant(_)) {
            return Ok(Rule::Figure { formula, counts: !self.sums });
        }
        self.tokens.at = 0;
        Err(self.tokens.instead_of("count, sum, ="))
    }

    fn sequence(&mut self, field: usize) -> Result<Rule, Text> {
        let kind = &self.layout.kinds[self.kind];
        let (mut group, mut item) = (kind.group, kind.item);
        // A group's header is numbered within the group around it.
        while let Some(parent) =
            self.layout.groups[group].parent.filter(|_| !self.layout.groups[group].items[item].repeats)
        {
            (group, item) = parent;
        }
        if self.tokens.eat("(") {
            let name = self.tokens.name()?;
            let named = words::find(self.layout.groups.iter().map(|group| group.name.as_str()), &name);
            group = named
                .filter(|&named| self.layout.is_within(kind.group, named))
                .ok_or_else(|| say::outside_group(name))?;
            self.tokens.expect(")")?;
        }
        let run = (group, words::squeeze(&kind.fields[field].name));
        Ok(Rule::Sequence(index_of(&mut self.layout.sequences, run)))
    }

    fn formula(&mut self) -> Result<Formula, Text> {
        let mut formula = self.term()?;
        while let Some(sign) = ["+", "-"].into_iter().find(|sign| self.tokens.eat(sign)) {
            let (left, right) = (Box::new(formula), Box::new(self.term()?));
            formula = if sign == "+" { Formula::Plus(left, right) } else { Formula::Minus(left, right) };
        }
        Ok(if self.tokens.eat("mod") { Formula::Mod(Box::new(formula), self.tokens.whole_number()?) } else { formula })
    }

    fn term(&mut self) -> Result<Formula, Text> {
        let Some(function) = ["count", "sum", "abs", "ceil", "("].into_iter().find(|word| self.tokens.eat(word)) else {
            let wanted = self.tokens.instead_of("count, sum, abs, ceil");
            let number = self.tokens.value().ok().and_then(|value| Decimal::parse(value.as_bytes()));
            return number.map(Formula::Constant).ok_or(wanted);
        };
        if function != "(" {
            self.tokens.expect("(")?;
        }
        let formula = match function {
            "count" | "sum" => self.total(function == "sum")?,
            "abs" => Formula::Abs(Box::new(self.formula()?)),
            "ceil" => {
                let inner = Box::new(self.formula()?);
                self.tokens.expect("/")?;
                Formula::Blocks(inner, self.tokens.whole_number()?)
            }
            _ => self.formula()?,
        };
        self.tokens.expect(")").map(|()| formula)
    }

    /// The inside of `count(…)` or `sum(…)`.
    fn total(&mut self, sums: bool) -> Result<Formula, Text> {
        self.sums |= sums;
        let group = self.layout.kinds[self.kind].group;
        let mut adds: Vec<(usize, Add)> = Vec::new();
        while adds.is_empty() || self.tokens.eat(",") {
            let absolute = sums && self.tokens.sees(1, "(") && self.tokens.eat("abs") && self.tokens.eat("(");
            let name = if self.tokens.eat("*") { "*".to_owned() } else { self.tokens.name()? };
            let mut kinds = self.kinds(&name)?;
            kinds.retain(|&kind| self.layout.is_within(self.layout.kinds[kind].group, group));
            if kinds.is_empty() {
                return Err(say::outside_group(name));
            }
            let fields = if sums { self.fields(&kinds, &name)? } else { kinds.iter().map(|&kind| (kind, 0)).collect() };
            if absolute {
                self.tokens.expect(")")?;
            }
            for (kind, field) in fields {
                if sums {
                    self.make_number(kind, field)?;
                }
                adds.push((kind, Add { total: 0, field: sums.then_some(field), absolute, when: Vec::new() }));
            }
        }
        if self.tokens.eat("where") {
            self.narrow(&mut adds)?;
        }
        adds.sort_by_key(|(kind, _)| *kind);
        let total = self.share(adds);
        index_of(&mut self.layout.groups[group].totals, total);
        Ok(Formula::Total(total))
    }

    /// Reads what follows `where`, for each kind. A form that lacks a field which another form of its record has is not
    /// among those meant. Any other fault would leave records out of the figure unseen, so it is an error.
    fn narrow(&mut self, adds: &mut Vec<(usize, Add)>) -> Result<(), Text> {
        let (start, mut end, mut lacking) = (self.tokens.at, self.tokens.at, Vec::new());
        for (kind, mut add) in std::mem::take(adds) {
            (self.tokens.at, self.lacks_field) = (start, false);
            match self.conditions(kind) {
                Ok(when) => {
                    (add.when, end) = (when, self.tokens.at);
                    adds.push((kind, add));
                }
                Err(why) if self.lacks_field => lacking.push((kind, why)),
                Err(why) => return Err(why),
            }
        }
        self.tokens.at = end;
        let name = |kind: usize| &self.layout.kinds[kind].name;
        let lost = lacking.into_iter().find(|(kind, _)| !adds.iter().any(|(kept, _)| name(*kept) == name(*kind)));
        lost.map_or(Ok(()), |(_, why)| Err(why))
    }

    /// A batch and its file want the same running total, so each record adds to it once.
    fn share(&mut self, adds: Vec<(usize, Add)>) -> usize {
        let kinds = &mut self.layout.kinds;
        let adds_of = |total| {
            let all = kinds.iter().enumerate().flat_map(|(at, kind)| kind.adds.iter().map(move |add| (at, add)));
            all.filter(|(_, add)| add.total == total)
                .map(|(at, add)| (at, Add { total: 0, ..add.clone() }))
                .collect::<Vec<_>>()
        };
        let total = self.layout.totals.len();
        (0..total).find(|&known| adds_of(known) == adds).unwrap_or_else(|| {
            let scales =
                adds.iter().filter_map(|(kind, add)| Some(kinds[*kind].fields[add.field?].number()?.decimals()));
            self.layout.totals.push(scales.max().unwrap_or(0));
            adds.into_iter().for_each(|(kind, add)| kinds[kind].adds.push(Add { total, ..add }));
            total
        })
    }

    /// The kinds that a code, a record's name, a group's name, a role or `*` stands for.
    fn kinds(&self, name: &str) -> Result<Vec<usize>, Text> {
        let layout = &*self.layout;
        let same = |other: &str| !other.is_empty() && words::squeeze(other) == words::squeeze(name);
        let ways: [&dyn Fn(&crate::layout::Kind) -> bool; 5] = [
            &|kind| kind.code() == name,
            &|kind| name == "*" && kind.role != Role::Filler,
            &|kind| same(&kind.name),
            &|kind| kind.group > 0 && kind.item == 0 && same(&layout.groups[kind.group].name),
            &|kind| same(kind.role.word()) || same(kind.code()),
        ];
        let mut found =
            ways.iter().map(|way| (0..layout.kinds.len()).filter(|&at| way(&layout.kinds[at])).collect::<Vec<_>>());
        found.find(|kinds| !kinds.is_empty()).ok_or_else(|| say::no_such_record(name))
    }

    /// `.FIELD`, in each of these kinds that has it.
    fn fields(&mut self, kinds: &[usize], record: &str) -> Result<Vec<(usize, usize)>, Text> {
        self.tokens.expect(".")?;
        let mut name = self.tokens.name()?;
        let keyword = |tokens: &Tokens| ["where", "in", "not", "or", "and"].iter().any(|word| tokens.sees(0, word));
        while let Some(word) = (!keyword(&self.tokens)).then(|| self.tokens.name().ok()).flatten() {
            name = format!("{name} {word}");
        }
        let fields: Vec<_> =
            kinds.iter().filter_map(|&kind| Some((kind, self.layout.kinds[kind].field_named(&name)?))).collect();
        if fields.is_empty() { Err(say::no_such_field(format!("{record}.{name}"))) } else { Ok(fields) }
    }

    fn own_field(&mut self, kind: usize) -> Result<usize, Text> {
        let name = self.tokens.name()?;
        let (record, field) = (&self.layout.kinds[kind].name, self.layout.kinds[kind].field_named(&name));
        self.lacks_field = field.is_none();
        field.ok_or_else(|| say::no_such_field(format!("{record}.{name}")))
    }

    /// `RECORD.FIELD`, as its latest such record had it.
    fn memory(&mut self) -> Result<(usize, String), Text> {
        let record = self.tokens.name()?;
        let fields = self.fields(&self.kinds(&record)?, &record)?;
        let kinds = &mut self.layout.kinds;
        let fills = |memory: usize, at: usize| {
            kinds[at].remembers.iter().find(|(known, _)| *known == memory).map(|&(_, field)| (at, field))
        };
        let known = (0..self.layout.memories)
            .find(|&memory| (0..kinds.len()).filter_map(|at| fills(memory, at)).eq(fields.iter().copied()));
        let memory = known.unwrap_or_else(|| {
            fields.iter().for_each(|&(kind, field)| kinds[kind].remembers.push((self.layout.memories, field)));
            self.layout.memories += 1;
            self.layout.memories - 1
        });
        Ok((memory, format!("{record}.{}", kinds[fields[0].0].fields[fields[0].1].name)))
    }

    fn conditions(&mut self, kind: usize) -> Result<Vec<usize>, Text> {
        let mut conditions = Vec::new();
        while conditions.is_empty() || self.tokens.eat("and") {
            let subject = if self.tokens.sees(1, ".") {
                let (start, record) = (self.tokens.at, self.tokens.name()?);
                if self.kinds(&record)?.contains(&kind) && self.tokens.eat(".") {
                    Subject::Field(self.own_field(kind)?)
                } else {
                    self.tokens.at = start;
                    Subject::Memory(self.memory()?.0)
                }
            } else {
                Subject::Field(self.own_field(kind)?)
            };
            conditions.push(self.test(kind, subject)?);
        }
        Ok(conditions)
    }

    /// A comparison and its values.
    fn test(&mut self, kind: usize, subject: Subject) -> Result<usize, Text> {
        let numeric = match subject {
            Subject::Field(field) => self.layout.kinds[kind].fields[field].number().is_some(),
            Subject::Memory(memory) => self.layout.kinds.iter().any(|kind| {
                kind.remembers.iter().any(|&(known, field)| known == memory && kind.fields[field].number().is_some())
            }),
        };
        let mut condition =
            Condition { kind, subject, texts: Vec::new(), ranges: Vec::new(), negated: self.tokens.eat("not") };
        let operator = ["=", "!=", "<", "<=", ">", ">=", "in"].into_iter().find(|word| self.tokens.eat(word));
        match operator.ok_or_else(|| self.tokens.instead_of("=, !=, <, >, in"))? {
            "in" if self.tokens.eat("(") => {
                self.values(&mut condition, numeric)?;
                while self.tokens.eat(",") {
                    self.values(&mut condition, numeric)?;
                }
                self.tokens.expect(")")?;
            }
            operator @ ("=" | "!=" | "in") => {
                condition.negated ^= operator == "!=";
                self.values(&mut condition, numeric)?;
            }
            "<" => condition.ranges.push((Unbounded, Excluded(self.number()?))),
            "<=" => condition.ranges.push((Unbounded, Included(self.number()?))),
            ">" => condition.ranges.push((Excluded(self.number()?), Unbounded)),
            _ => condition.ranges.push((Included(self.number()?), Unbounded)),
        }
        Ok(index_of(&mut self.layout.conditions, condition))
    }

    /// One value, `blank`, or a range such as `21..24`.
    fn values(&mut self, condition: &mut Condition, numeric: bool) -> Result<(), Text> {
        if self.tokens.eat("blank") {
            condition.texts.push(String::new());
            return Ok(());
        }
        let (start, text) = (self.tokens.at, self.tokens.value()?);
        if !numeric && !self.tokens.sees(0, "..") {
            condition.texts.push(text.trim().to_owned());
            return Ok(());
        }
        self.tokens.at = start;
        let low = self.number()?;
        let range: Range = (Included(low), Included(if self.tokens.eat("..") { self.number()? } else { low }));
        condition.ranges.push(range);
        Ok(())
    }

    fn number(&mut self) -> Result<Decimal, Text> {
        let value = self.tokens.value()?;
        Decimal::parse(value.as_bytes()).ok_or_else(|| say::not_a_number(quoted(&value)))
    }

    /// A figure, or the account number in a hash total, is often typed as text. It must then hold a number.
    fn make_number(&mut self, kind: usize, field: usize) -> Result<(), Text> {
        let field = &mut self.layout.kinds[kind].fields[field];
        match &mut field.kind {
            Type::Number(_) => Ok(()),
            Type::Text { counted, .. } => {
                *counted = true;
                Ok(())
            }
            _ => Err(say::not_a_number(&field.name)),
        }
    }
}

fn index_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
