//! The words and signs of the layout language.

use crate::{
    findings::{Text, catalogue::layout as say, quoted},
    limits,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    Quoted(String),
    Sign(String),
}

#[derive(Clone, Debug)]
pub struct Tokens {
    tokens: Vec<Token>,
    pub at: usize,
}

impl Tokens {
    pub fn new(text: &str) -> Result<Tokens, Text> {
        let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
        let in_word = |c: char| c.is_alphanumeric() || "_#@$".contains(c);
        while let Some(first) = rest.chars().next() {
            let after = &rest[first.len_utf8()..];
            let (token, left) = if let Some((_, close)) =
                [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].iter().find(|(open, _)| *open == first)
            {
                let (inside, left) = after.split_once(*close).ok_or_else(|| say::expected(close, say::the_end()))?;
                (Token::Quoted(inside.to_owned()), left)
            } else if in_word(first) {
                // A hyphen between word characters is part of a COBOL name; a minus stands apart.
                let ends = |&(at, c): &(usize, char)| !(in_word(c) || c == '-' && rest[at + 1..].starts_with(in_word));
                let (word, left) = rest.split_at(rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at));
                (Token::Word(word.to_owned()), left)
            } else {
                let pair = ["..", "!=", "<=", ">="].iter().any(|pair| rest.starts_with(pair));
                let (sign, left) = rest.split_at(if pair { 2 } else { first.len_utf8() });
                (Token::Sign(sign.to_owned()), left)
            };
            tokens.push(token);
            rest = left.trim_start();
        }
        let operators =
            tokens.iter().filter(|token| matches!(token, Token::Sign(sign) if "(+-".contains(sign.as_str())));
        if operators.count() > limits::NESTING { Err(say::too_deep()) } else { Ok(Tokens { tokens, at: 0 }) }
    }

    pub fn peek(&self, ahead: usize) -> Option<&Token> {
        self.tokens.get(self.at + ahead)
    }

    /// Whether that keyword or sign stands `ahead` of the next token.
    pub fn sees(&self, ahead: usize, text: &str) -> bool {
        matches!(self.peek(ahead), Some(Token::Word(next) | Token::Sign(next)) if next.eq_ignore_ascii_case(text))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(0, text);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Text> {
        if self.eat(text) { Ok(()) } else { Err(self.instead_of(text)) }
    }

    pub fn finish(&self) -> Result<(), Text> {
        if self.peek(0).is_none() { Ok(()) } else { Err(self.instead_of(say::the_end())) }
    }

    pub fn instead_of(&self, wanted: impl Into<Text>) -> Text {
        match self.peek(0) {
            Some(Token::Word(next) | Token::Quoted(next) | Token::Sign(next)) => say::expected(wanted, quoted(next)),
            None => say::expected(wanted, say::the_end()),
        }
    }

    pub fn name(&mut self) -> Result<String, Text> {
        let Some(Token::Word(name) | Token::Quoted(name)) = self.peek(0).cloned() else {
            return Err(self.instead_of(say::a_name()));
        };
        self.at += 1;
        Ok(name)
    }

    /// A word, a quoted text or a signed decimal.
    pub fn value(&mut self) -> Result<String, Text> {
        let sign = if self.eat("-") { "-" } else { "" };
        let whole = self.name().map_err(|_| self.instead_of(say::a_value()))?;
        let decimals = if self.eat(".") { format!(".{}", self.name()?) } else { String::new() };
        Ok(format!("{sign}{whole}{decimals}"))
    }

    pub fn whole_number(&mut self) -> Result<i128, Text> {
        let number = match self.peek(0) {
            Some(Token::Word(word)) => word.parse().ok().filter(|&number| number > 0),
            _ => None,
        };
        let number = number.ok_or_else(|| self.instead_of(say::a_number()))?;
        self.at += 1;
        Ok(number)
    }
}
