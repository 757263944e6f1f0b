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
            !squeezed.is_empty() && squeeze(name) == squeezed
        }];
    let mut found = ways
        .iter()
        .map(|way| names.clone().enumerate().filter(|(_, name)| way(name)).map(|(at, _)| at).collect::<Vec<_>>());
    found.find(|found| !found.is_empty()).unwrap_or_default()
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
    split(name).iter().all(|word| {
        ["total", "tot", "ttl", "sum", "control", "ctl", "grand", "trl", "trailer", "합계", "총합"]
            .contains(&word.as_str())
    })
}

pub fn is_amount(name: &str) -> bool {
    has_any(name, "amt amount amounts totamt totalamount 금액 총액")
}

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
