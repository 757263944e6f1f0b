//! What a heading's brackets say: the record's code, how often it comes, and when it applies.

use super::tokens::{Token, Tokens};
use crate::{findings::Text, layout::Mark};

#[derive(Default)]
pub struct Brackets {
    pub marks: Vec<Mark>,
    /// The code fills the whole record.
    pub all: bool,
    pub required: Option<bool>,
    pub repeats: Option<bool>,
    pub length: Option<u32>,
    /// Resolved once every record is known.
    pub when: Option<Tokens>,
}

impl Brackets {
    pub fn read(text: &str) -> Result<Brackets, Text> {
        let (mut tokens, mut brackets) = (Tokens::new(text)?, Brackets::default());
        while tokens.peek(0).is_some() {
            let alone = tokens.peek(1).is_none() || tokens.sees(1, ",");
            if !alone && ["code", "type", "코드"].iter().any(|word| tokens.eat(word)) {
                _ = tokens.eat(":") || tokens.eat("=");
                brackets.mark(&mut tokens)?;
            } else if !alone && (tokens.eat("when") || tokens.sees(1, "=")) {
                brackets.when = Some(tokens);
                return Ok(brackets);
            } else if tokens.eat("optional") {
                (brackets.required, brackets.repeats) = (Some(false), brackets.repeats.or(Some(false)));
            } else if tokens.eat("once") {
                (brackets.required, brackets.repeats) = (brackets.required.or(Some(true)), Some(false));
            } else if tokens.eat("required") {
                brackets.required = Some(true);
            } else if tokens.eat("repeats") {
                brackets.repeats = Some(true);
            } else if ["bytes", "characters", "바이트"].iter().any(|unit| tokens.sees(1, unit)) {
                brackets.length = Some(tokens.whole_number()?.try_into().unwrap_or(u32::MAX));
                tokens.at += 1;
            } else {
                brackets.all |= !alone && tokens.eat("all");
                brackets.mark(&mut tokens)?;
            }
            if !tokens.eat(",") {
                break;
            }
        }
        tokens.finish().map(|()| brackets)
    }

    fn mark(&mut self, tokens: &mut Tokens) -> Result<(), Text> {
        let text = match tokens.peek(0).cloned() {
            Some(Token::Sign(sign)) if sign != "," => {
                tokens.at += 1;
                sign
            }
            _ => tokens.name()?,
        };
        let at = if tokens.eat("at") { (tokens.whole_number()? - 1).try_into().unwrap_or(u32::MAX) } else { 0 };
        if text.is_empty() || self.marks.iter().any(|mark| mark.at == at) {
            return Err(tokens.instead_of("at"));
        }
        self.marks.push(Mark { at, text });
        Ok(())
    }
}
