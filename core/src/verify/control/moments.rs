//! The dates and times in a flag or control file. Only they prove nothing: a figure beside one must not go with it.

use crate::fields::{date::Date, decimal::Decimal};
use regex_lite::Regex;
use std::cell::OnceCell;

/// What stands for a date or time that has been taken out of a line.
pub const TAKEN: &str = "@";

/// Finds the dates and times that are spelled with words or spaces.
#[derive(Default)]
pub struct Moments(OnceCell<Regex>);

impl Moments {
    fn pattern() -> Regex {
        let month = "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|\
            oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
        let weekday = r"(?:\b(?:mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|rs|rsday|urday)?\b,? +)?";
        let zone = r"(?: ?(?:utc|gmt|z|[a-z]{1,2}[sd]t|[cew]et)\b)?(?: ?[+-](?:0\d|1[0-4]):?(?:00|30|45)\b)?";
        let time = format!(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m\b)?{zone}");
        let (year, day) = (r"(?:19|20)\d\d", r"[0-3]?\d(?:st|nd|rd|th)?");
        let forms = [
            format!(r"\b{year}[-/ ]{month}[-/ ]{day}\b"),
            format!(r"{weekday}\b{day}[-/ ]?{month}(?:[-/ ,]*{year}|[-/]\d\d|\d\d)\b"),
            format!(r"{weekday}\b{month}\.?[- ]+{day}\b(?:,? +{time})?(?:(?:,? +|-){year}\b)?"),
            format!(r"\b{month} {year}\b"),
            format!(r"\b{year} *[년年] *\d\d? *[월月](?: *\d\d? *[일日])?|\d\d? *[월月] *\d\d? *[일日]"),
            format!(r"\b{year}\. \d\d?\. \d\d?\b\.?"),
            r"\d\d? *[시時](?: *\d\d? *[분分])?(?: *\d\d? *[초秒])?".to_owned(),
            format!(r"\b(?:{year}-?\d\d-?\d\dt)?{time}"),
        ];
        Regex::new(&format!("(?i){}", forms.join("|"))).expect("the pattern is valid")
    }

    /// The text with `TAKEN` for each of them.
    pub fn take_out(&self, text: &str) -> String {
        // Building the pattern takes longer than checking a small file, and most flags are empty.
        if !text.contains(|c: char| c.is_ascii_digit()) {
            return text.to_owned();
        }
        self.0.get_or_init(Self::pattern).replace_all(text, format!(" {TAKEN} ")).into_owned()
    }
}

/// Whether one word is a date or a time.
pub fn is_moment(word: &str) -> bool {
    let dated = word.get(..8).and_then(|day| Date::parse(day.as_bytes())).is_some_and(Date::is_recent);
    match word.len() {
        _ if word == TAKEN => true,
        8 | 10 | 12 | 14 | 17 if is_digits(word) => dated && is_time(&format!("{:0<6.6}", &word[8..])),
        _ => {
            word.starts_with(|c: char| c.is_ascii_digit())
                && Decimal::parse(word.as_bytes()).is_none()
                && (dated || word.matches(['-', '/', '.']).count() >= 2)
        }
    }
}

/// Whether a word could be `HHMMSS`.
pub fn is_time(word: &str) -> bool {
    word.len() == 6 && is_digits(word) && &word[..2] < "24" && &word[2..4] < "60" && &word[4..] < "60"
}

/// Whether a word could be the seconds or milliseconds since 1970. So could many a total.
pub fn is_epoch(word: &str) -> bool {
    matches!(word.len(), 10 | 13) && is_digits(word) && ("15".."22").contains(&&word[..2])
}

fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}
