//! Recognises a trailer's or header's count and total from their names and descriptions, where the layout gives no rule.
//! A trailer's figure that could mean two things is left unchecked, which keeps the file from passing.

use super::rules;
use crate::{
    layout::{Check, Field, Kind, Layout, Role, Rule, Type},
    plan::words,
};

/// Each trailer field is held against each data field. Past this many pairs, the layout must give its rules.
const MOST_PAIRS: usize = 200_000;

/// Text that is named like an amount may hold `1,234.50`, which no rule can add. `adds_text` says whether to try.
pub fn control_rules(layout: &mut Layout, adds_text: bool) {
    let fields =
        |role| layout.kinds.iter().filter(|kind| kind.role == role).map(|kind| kind.fields.len()).sum::<usize>();
    let worth_guessing = (fields(Role::Header) + fields(Role::Trailer)) * fields(Role::Data) <= MOST_PAIRS;
    for kind in 0..layout.kinds.len() {
        let record = &layout.kinds[kind];
        let open = record.shown().filter(|(at, field)| !record.has_figure(*at) && may_be_figure(record, field));
        let guesses = worth_guessing && record.role != Role::Data;
        let guesses: Vec<_> =
            open.map(|(at, field)| (at, guesses.then(|| guess(layout, record, field, adds_text)).flatten())).collect();
        let is_header = record.role == Role::Header;
        for (field, guess) in &guesses {
            let mut rivals = guesses.iter().filter(|(other, rival)| other != field && rival == guess);
            let written = |text: &&String| layout.kinds[kind].checks.iter().any(|check| check.text == **text);
            let rule = guess.as_ref().filter(|_| rivals.next().is_none()).filter(|text| !written(text));
            // A header is written before its figures are known, so senders often leave them out.
            let rule = rule.map(|rule| if is_header { format!("{rule} or blank or zero") } else { rule.clone() });
            let checked = rule.is_some_and(|rule| rules::check(layout, kind, *field, &rule).is_ok());
            if !checked && !is_header {
                let unchecked = Check {
                    field: *field,
                    text: String::new(),
                    rule: Rule::Unchecked,
                    or_blank: false,
                    or_zero: false,
                };
                layout.kinds[kind].checks.push(unchecked);
            }
        }
        layout.kinds[kind].checks.sort_by_key(|check| check.field);
    }
}

fn is_text(field: &Field) -> bool {
    matches!(field.kind, Type::Text { .. })
}

fn may_be_figure(record: &Kind, field: &Field) -> bool {
    let Field { name, description, .. } = field;
    let is_described = || words::is_count(description) || (words::is_figure(description) && !words::is_label(name));
    let is_named = || !words::is_qualifier(name) && (words::is_figure(name) || is_described());
    match record.role {
        _ if matches!(field.kind, Type::Date(_)) => false,
        Role::Trailer => !is_text(field) || is_named(),
        // A header also counts pages, fields and retries, so only the plainest names are about its records.
        Role::Header => {
            let plain = "hdr header file rec recs record records row rows detail data tot total sum cnt count amt amount \
                reccnt totcnt totamt 건수 총건수 레코드수 데이터건수 합계금액 총금액 총액";
            words::has_only(&field.name, plain) && (words::is_count(&field.name) || words::is_total(&field.name))
        }
        // Nothing says what such a record closes, so its figures get no rule, but they must not go unseen.
        Role::Data => {
            words::has_any(&record.name, words::TRAILER)
                && is_named()
                && (words::is_count(&field.name) || words::is_total(&field.name))
        }
        _ => false,
    }
}

fn guess(layout: &Layout, trailer: &Kind, field: &Field, adds_text: bool) -> Option<String> {
    let inside = || layout.kinds.iter().filter(|kind| layout.is_within(kind.group, trailer.group));
    let data: Vec<&Kind> = inside().filter(|kind| kind.role == Role::Data).collect();
    let said = format!("{} {}", field.name, field.description);
    // Figures of some of the records, or of groups, need a rule that says which.
    let partial = "debit credit dr cr batch batches group groups block blocks lot lots error errors distinct hash \
        positive negative max min avg average 차변 대변 입금 출금 오류 정상 불능";
    if words::has_any(&said, partial) || !matches!(field.kind, Type::Number(_) | Type::Text { .. }) {
        return None;
    }
    let refer = |kind: &Kind| quote(if kind.code().is_empty() { &kind.name } else { kind.code() });
    if words::is_count(&field.name) || (words::is_count(&field.description) && !words::is_amount(&field.name)) {
        let all = words::has_any(&said, "including includes incl 포함")
            && !words::has_any(&said, "not excluding 미포함 불포함");
        if trailer.role == Role::Header && is_text(field) && !adds_text {
            return None;
        }
        let mut kinds: Vec<_> = data.iter().map(|kind| refer(kind)).collect();
        kinds.dedup();
        return Some(format!("count({})", if all { "*".to_owned() } else { kinds.join(", ") }));
    }
    if !words::is_total(&said) && !words::is_amount(&field.name) {
        return None;
    }
    let is_amount = |data: &Field| words::is_amount(&data.name) || words::is_amount(&data.description);
    let may_add = |data: &Field| {
        is_text(data) && !words::is_label(&data.name) && (is_amount(data) || words::mentions(&field.name, &data.name))
    };
    // Text is meant only where no number is.
    let only = |test: &dyn Fn(&Field) -> bool| {
        let among = |is_meant: &dyn Fn(&Field) -> bool| -> Vec<_> {
            let fields = data.iter().flat_map(|kind| kind.shown().map(move |(_, field)| (*kind, field)));
            fields.filter(|(_, field)| is_meant(field) && test(field)).collect()
        };
        let numbers = among(&|data| data.number().is_some());
        let found = if numbers.is_empty() { among(&may_add) } else { numbers };
        found.first().copied().filter(|_| found.len() == 1)
    };
    let about_money = words::is_amount(&said) || words::is_only_total(&field.name);
    let is_no_money = |data: &Field| {
        words::is_label(&data.name) || (words::is_amount(&said) && words::has_any(&data.name, "qty quantity seq 수량"))
    };
    let (kind, summed) = only(&|data| words::mentions(&field.name, &data.name))
        .or_else(|| only(&|data| words::mentions(&field.description, &data.name)))
        .or_else(|| only(&|data| words::mentions(&field.description, &data.description)))
        .or_else(|| only(&|data| about_money && is_amount(data)))
        .or_else(|| only(&|_| about_money).filter(|(_, data)| !is_no_money(data)))?;
    // Text does not say how many decimals it implies.
    let has_decimals = |field: &Field| field.number().is_some_and(|number| number.decimals() > 0);
    if (is_text(field) || is_text(summed)) && (!adds_text || has_decimals(field) || has_decimals(summed)) {
        return None;
    }
    let value = format!("{}.{}", refer(kind), quote(&summed.name));
    Some(if words::has_any(&said, "abs absolute 절대값 절댓값") {
        format!("sum(abs({value}))")
    } else {
        format!("sum({value})")
    })
}

fn quote(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') { name.to_owned() } else { format!("\"{name}\"") }
}
