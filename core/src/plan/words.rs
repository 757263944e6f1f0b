//! What the names of fields and keys suggest, in English and Korean.

/// Joins the Hangul jamo, accents and voicing marks that a Mac keeps apart. Unlike NFC, it leaves each Hanja as it is.
pub fn composed(text: &str) -> String {
    let mut whole = String::with_capacity(text.len());
    for c in text.chars() {
        let joined = whole.chars().next_back().and_then(|last| unicode_normalization::char::compose(last, c));
        if joined.is_some() {
            whole.pop();
        }
        whole.push(joined.unwrap_or(c));
    }
    whole
}

/// A name without its case, spaces and punctuation, for comparing.
pub fn squeeze(name: &str) -> String {
    composed(name).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Where each name that equals `wanted` stands: exactly, else in any letter case, else with any punctuation.
pub fn find_all<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Vec<usize> {
    let (lower, squeezed) = (wanted.trim().to_lowercase(), squeeze(wanted));
    let ways: [&dyn Fn(&str) -> bool; 3] =
        [&|name| name == wanted, &|name| name.trim().to_lowercase() == lower, &|name| {
            !squeezed.is_empty() && squeeze(name) == squeezed && !units_differ(name, wanted)
        }];
    let mut found = ways
        .iter()
        .map(|way| names.clone().enumerate().filter(|(_, name)| way(name)).map(|(at, _)| at).collect::<Vec<_>>());
    found.find(|found| !found.is_empty()).unwrap_or_default()
}

/// `Amount (€)` is not `Amount ($)`, nor `Fee %` `Fee $`. A name with no such sign can be either.
fn units_differ(one: &str, other: &str) -> bool {
    let is_sign = |c: &char| "$%+−<>¢£¤¥‰＄％￥￦".contains(*c) || ('₠'..='\u{20CF}').contains(c);
    let [one, other] = [one, other].map(|name| name.replace("(-)", "−").chars().filter(is_sign).collect::<String>());
    !one.is_empty() && !other.is_empty() && one != other
}

pub fn find<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    find_all(names, wanted).first().copied()
}

/// The lower-case words of `TotalAmt`, `TOTAL_AMT` or `total amt`.
pub fn split(text: &str) -> Vec<String> {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for c in text.chars() {
        spaced.extend((after_lower && c.is_uppercase()).then_some(' ').into_iter().chain(c.to_lowercase()));
        after_lower = c.is_lowercase();
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether the text has one of these words. Korean words are also found inside compounds.
pub fn has_any(text: &str, wanted: &str) -> bool {
    let words = split(text);
    wanted
        .split(' ')
        .any(|wanted| words.iter().any(|word| word == wanted || (!wanted.is_ascii() && word.contains(wanted))))
}

/// Whether the text has all the words of a name, in their order.
pub fn mentions(text: &str, name: &str) -> bool {
    let (words, wanted) = (split(text), split(name));
    !wanted.is_empty()
        && (words.windows(wanted.len()).any(|run| run == wanted)
            || (!name.is_ascii() && squeeze(text).contains(&squeeze(name))))
}

pub fn is_count(text: &str) -> bool {
    let squeezed = squeeze(text);
    let things = "records recs rows lines details items transactions entries";
    has_any(text, "count cnt 건수 개수 레코드수")
        || ["count", "cnt"].iter().any(|end| {
            squeezed
                .strip_suffix(end)
                .is_some_and(|start| ["rec", "record", "row", "line", "tot", "total"].contains(&start))
        })
        || things.split(' ').any(|things| {
            ["", "n", "num", "no", "noof", "numberof", "total", "tot"]
                .contains(&squeezed.strip_suffix(things).unwrap_or("?"))
        })
        || (mentions(text, "number of") && has_any(text, things))
}

pub fn is_total(text: &str) -> bool {
    has_any(text, "total totals tot ttl sum totamt totalamount 합계 총액 총합 총금액")
}

/// Whether the name says "total" and not of what.
pub fn is_only_total(name: &str) -> bool {
    has_only(name, "total tot ttl sum control ctl grand trl trailer 합계 총합")
}

pub fn is_amount(name: &str) -> bool {
    has_any(name, "amt amount amounts totamt totalamount 금액 총액")
}

/// Whether a name suggests a control figure of any kind.
pub fn is_figure(text: &str) -> bool {
    is_count(text)
        || is_total(text)
        || is_amount(text)
        || has_any(text, "hash hashtotal checksum crc qty quantity debits credits net balance 해시 수량 잔액")
}

fn ends_in(name: &str, wanted: &str) -> bool {
    split(name).pop().is_some_and(|last| has_any(&last, wanted))
}

/// Whether a name says what another value is like, as `TOTAL_SIGN` does.
pub fn is_qualifier(name: &str) -> bool {
    ends_in(name, "type flag ind indicator sign side status currency ccy label date dt 구분 부호 통화 일자")
}

/// Whether a name is that of something that nobody adds up.
pub fn is_label(name: &str) -> bool {
    is_qualifier(name) || ends_in(name, "code cd name id no 코드 번호")
}

/// Whether a name has only these words.
pub fn has_only(name: &str, known: &str) -> bool {
    split(name).iter().all(|word| known.split(' ').any(|known| known == word))
}

pub const TRAILER: &str = "trailer trlr trl footer 트레일러";

pub fn is_filler(name: &str) -> bool {
    ["filler", "필러", "공란"].contains(&squeeze(name).trim_end_matches(|c: char| c.is_ascii_digit()))
}

pub fn is_record_type(name: &str) -> bool {
    let squeezed = squeeze(name);
    let rest = ["record", "rec", "rcd", "row", "line", "data", "레코드", "데이터"]
        .iter()
        .find_map(|start| squeezed.strip_prefix(start));
    let kinds = [
        "type",
        "typ",
        "tp",
        "typecode",
        "code",
        "cd",
        "kind",
        "div",
        "dv",
        "gb",
        "gubun",
        "indicator",
        "ind",
        "구분",
        "구분자",
        "구분코드",
        "타입",
        "유형",
        "종류",
    ];
    rest.is_some_and(|rest| kinds.contains(&rest))
        || ["type", "rt", "gubun", "구분", "recid", "recordid"].contains(&squeezed.as_str())
}
