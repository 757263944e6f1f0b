//! Reads a statement's operands into a tree of words, constants, lists and `KEY=value` pairs.

use super::{Fault, Read, Spot, cards::Statement};
use crate::{
    fields::encoding::Encoding,
    findings::{Text, catalogue::reformat as say, quoted},
    limits::NESTING,
};
use std::ops::RangeInclusive;

pub struct Operand {
    pub spot: Spot,
    /// In upper case: a word, the key of a pair, a column's number, or what stands before a constant's quote.
    pub word: String,
    pub value: Value,
}

pub enum Value {
    Word,
    /// `12:`.
    Column,
    /// What stands between the quotes, or between the brackets of `EDIT` and `SIGNS`.
    Quoted(String),
    List(Vec<Operand>),
    Pair(Box<Operand>),
}

pub fn read(statement: &Statement) -> Read<Vec<Operand>> {
    if statement.operands.is_empty() {
        return Err(Fault::new(statement.spot, say::lacks(&statement.operation, say::operands())));
    }
    let mut scanner = Scanner { text: &statement.operands, at: 0 };
    let operands = scanner.list(0)?;
    if scanner.peek().is_some() { Err(scanner.unexpected()) } else { Ok(operands) }
}

struct Scanner<'a> {
    text: &'a [(char, Spot)],
    at: usize,
}

impl Scanner<'_> {
    fn peek(&self) -> Option<char> {
        self.text.get(self.at).map(|(c, _)| *c)
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn spot(&self) -> Spot {
        self.text[self.at.min(self.text.len() - 1)].1
    }

    fn unexpected(&self) -> Fault {
        Fault::new(self.spot(), say::expected(say::a_comma(), quoted(&String::from_iter(self.peek()))))
    }

    fn list(&mut self, depth: usize) -> Read<Vec<Operand>> {
        let mut operands = Vec::new();
        loop {
            let operand = self.operand(depth)?;
            let goes_on = matches!(operand.value, Value::Column) || self.eat(',') || self.eat(';');
            operands.push(operand);
            if !goes_on {
                return Ok(operands);
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Read<Operand> {
        let (start, mut word) = (self.spot(), String::new());
        if depth > NESTING {
            return Err(Fault::new(start, say::too_much(NESTING)));
        }
        while let Some(c) = self.peek().filter(|&c| !",;:()='".contains(c)) {
            word.push(c.to_ascii_uppercase());
            self.at += 1;
        }
        let (mark, mut spot) = (self.spot(), Spot { length: word.chars().count().max(1) as u32, ..start });
        let unclosed = |what: &str| Fault::new(mark, say::unclosed(what));
        let value = if self.eat(':') {
            Value::Column
        } else if self.eat('\'') {
            let text = self.until('\'').ok_or_else(|| unclosed("'"))?;
            spot.length += text.chars().count() as u32 + 2;
            Value::Quoted(text)
        } else if self.eat('=') {
            let opening = self.spot();
            Value::Pair(Box::new(if matches!(&word[..], "EDIT" | "SIGNS") && self.eat('(') {
                let text = self.until(')').ok_or_else(|| Fault::new(opening, say::unclosed("(")))?;
                Operand { spot: opening, word: "(".to_owned(), value: Value::Quoted(text) }
            } else {
                self.operand(depth + 1)?
            }))
        } else if word.is_empty() && self.eat('(') {
            let list = self.list(depth + 1)?;
            if !self.eat(')') {
                return Err(if self.peek().is_some() { self.unexpected() } else { unclosed("(") });
            }
            Value::List(list)
        } else {
            Value::Word
        };
        Ok(Operand { spot, word, value })
    }

    /// The text up to a closing mark. A doubled apostrophe is one, and a bracket between apostrophes closes nothing.
    fn until(&mut self, close: char) -> Option<String> {
        let (mut text, mut inside) = (String::new(), false);
        loop {
            let c = self.peek()?;
            self.at += 1;
            if c == close && !inside && (c != '\'' || !self.eat('\'')) {
                return Some(text);
            }
            inside ^= c == '\'' && close != '\'';
            text.push(c);
        }
    }
}

impl Operand {
    pub fn fault(&self, why: Text) -> Fault {
        Fault::new(self.spot, why)
    }

    fn shown(&self) -> Text {
        match &self.value {
            Value::List(_) => say::a_list(),
            Value::Quoted(text) => quoted(&format!("{}'{text}'", self.word)).into(),
            Value::Word if self.word.is_empty() => say::nothing(),
            Value::Pair(_) => quoted(&format!("{}=", self.word)).into(),
            _ => quoted(&self.word).into(),
        }
    }

    pub fn instead_of(&self, wanted: impl Into<Text>) -> Fault {
        self.fault(say::expected(wanted, self.shown()))
    }

    pub fn unsupported(&self, known: &str) -> Fault {
        self.fault(say::unsupported(self.shown(), known.replace(' ', ", ")))
    }

    /// The word, if it stands alone.
    pub fn bare(&self) -> &str {
        if matches!(self.value, Value::Word) { &self.word } else { "" }
    }

    pub fn is_number(&self) -> bool {
        !self.bare().is_empty() && self.word.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn number(&self, range: RangeInclusive<usize>) -> Read<usize> {
        let number = self.word.parse().ok().filter(|_| matches!(self.value, Value::Word | Value::Column));
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.instead_of(say::a_number(range.start(), range.end())))
    }

    /// Which of these words it is.
    pub fn choice(&self, known: &str) -> Read<usize> {
        known.split(' ').position(|word| word == self.bare()).ok_or_else(|| self.unsupported(known))
    }

    pub fn list(&self) -> Read<&[Operand]> {
        if let Value::List(list) = &self.value { Ok(list) } else { Err(self.instead_of(say::a_list())) }
    }

    /// A list, or one value without its brackets.
    pub fn one_or_more(&self) -> &[Operand] {
        self.list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn encode(&self, text: &str, encoding: Encoding) -> Read<Vec<u8>> {
        encoding.encode(text).map_err(|c| self.fault(say::unencodable(quoted(&c.to_string()), encoding)))
    }

    /// The bytes of `C'..'` or `X'..'`, whatever repeat count stands before it.
    pub fn repeated_constant(&self, encoding: Encoding) -> Read<Vec<u8>> {
        match (&self.value, self.word.trim_start_matches(|c: char| c.is_ascii_digit())) {
            (Value::Quoted(text), "C") if !text.is_empty() => self.encode(text, encoding),
            (Value::Quoted(text), "X") if !text.is_empty() => {
                let digit = |byte: Option<&u8>| char::from(*byte?).to_digit(16);
                let pairs =
                    text.as_bytes().chunks(2).map(|pair| Some((digit(pair.first())? * 16 + digit(pair.get(1))?) as u8));
                pairs.collect::<Option<_>>().ok_or_else(|| self.instead_of(say::hex_pairs()))
            }
            _ => Err(self.instead_of(say::a_constant())),
        }
    }

    pub fn constant(&self, encoding: Encoding) -> Read<Vec<u8>> {
        if self.word.len() == 1 { self.repeated_constant(encoding) } else { Err(self.instead_of(say::a_constant())) }
    }
}

/// Operands that are known by their keys, each at most once.
pub struct Keyed<'a>(&'a [Operand]);

impl<'a> Keyed<'a> {
    /// `known` lists keys, with `=` after those that take a value and `=*` after those that may also repeat.
    pub fn new(operands: &'a [Operand], known: &str) -> Read<Self> {
        let mut seen = Vec::new();
        for operand in operands {
            let key = match operand.value {
                Value::Word => operand.word.clone(),
                Value::Pair(_) => format!("{}=", operand.word),
                _ => String::new(),
            };
            match known.split(' ').find(|known| known.trim_end_matches('*') == key) {
                None => return Err(operand.unsupported(&known.replace('*', ""))),
                Some(known) if seen.contains(&known) => return Err(operand.fault(say::twice(&operand.word))),
                Some(known) if known.ends_with('*') => {}
                Some(known) => seen.push(known),
            }
        }
        Ok(Keyed(operands))
    }

    /// The keys among these that are there, each with its value, or with itself if it takes none.
    pub fn all(&self, keys: &'a str) -> impl Iterator<Item = (&'a Operand, &'a Operand)> + use<'a> {
        self.0
            .iter()
            .filter(move |operand| keys.split(' ').any(|key| key == operand.word))
            .map(|key| (key, if let Value::Pair(value) = &key.value { &**value } else { key }))
    }

    pub fn get(&self, key: &'a str) -> Option<&'a Operand> {
        self.all(key).next().map(|(_, value)| value)
    }

    /// The one of these keys that is there.
    pub fn either(&self, keys: &'a str) -> Read<Option<(&'a Operand, &'a Operand)>> {
        let mut found = self.all(keys);
        match (found.next(), found.next()) {
            (Some((first, _)), Some((second, _))) => Err(second.fault(say::clash(&second.word, &first.word))),
            (first, _) => Ok(first),
        }
    }

    pub fn number(&self, key: &'a str, range: RangeInclusive<usize>) -> Read<Option<usize>> {
        self.get(key).map(|value| value.number(range)).transpose()
    }
}

/// Operands that are known by their order.
pub struct Items<'a> {
    pub rest: &'a [Operand],
    latest: Spot,
}

impl<'a> Items<'a> {
    pub fn of(list: &'a Operand) -> Read<Self> {
        Ok(Items { rest: list.list()?, latest: list.spot })
    }

    pub fn next_if(&mut self, test: impl Fn(&Operand) -> bool) -> Option<&'a Operand> {
        let (first, rest) = self.rest.split_first().filter(|(first, _)| test(first))?;
        (self.rest, self.latest) = (rest, first.spot);
        Some(first)
    }

    pub fn next(&mut self, wanted: impl Into<Text>) -> Read<&'a Operand> {
        let end = Spot { column: self.latest.column + self.latest.length, length: 1, ..self.latest };
        self.next_if(|_| true).ok_or_else(|| Fault::new(end, say::expected(wanted, say::nothing())))
    }

    /// Takes the pairs with these keys that come next.
    pub fn pairs(&mut self, known: &str) -> Read<Keyed<'a>> {
        let count = self.rest.iter().take_while(|operand| matches!(operand.value, Value::Pair(_))).count();
        let (pairs, rest) = self.rest.split_at(count);
        self.rest = rest;
        Keyed::new(pairs, known)
    }
}
