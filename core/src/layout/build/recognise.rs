//! Recognises a trailer's count and total from their names and descriptions, where the layout gives no rule.
//! A figure that could mean two things is left unchecked, which keeps the file from passing.

use super::rules;
use crate::{
    layout::{Check, Field, Kind, Layout, Role, Rule, Type},
    plan::words,
};

/// Each trailer field is held against each data field. Past this many pairs, the layout must give its rules.
const MOST_PAIRS: usize = 200_000;

pub fn trailer_rules(layout: &mut Layout) {
    let fields =
        |role| layout.kinds.iter().filter(|kind| kind.role == role).map(|kind| kind.fields.len()).sum::<usize>();
    let worth_guessing = fields(Role::Trailer) * fields(Role::Data) <= MOST_PAIRS;
    for kind in 0..layout.kinds.len() {
        if layout.kinds[kind].role != Role::Trailer {
            continue;
        }
        let trailer = &layout.kinds[kind];
        let open = trailer.shown().filter(|(at, _)| !trailer.has_figure(*at));
        let guesses: Vec<_> =
            open.map(|(at, field)| (at, worth_guessing.then(|| guess(layout, trailer, field)).flatten())).collect();
        for (field, guess) in &guesses {
            let mut rivals = guesses.iter().filter(|(other, rival)| other != field && rival == guess);
            let written = |text: &&String| layout.kinds[kind].checks.iter().any(|check| check.text == **text);
            let rule = guess.as_ref().filter(|_| rivals.next().is_none()).filter(|text| !written(text));
            let checked = rule.is_some_and(|rule| rules::check(layout, kind, *field, rule).is_ok());
            if !checked && !matches!(layout.kinds[kind].fields[*field].kind, Type::Text { .. } | Type::Date(_)) {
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

fn guess(layout: &Layout, trailer: &Kind, field: &Field) -> Option<String> {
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
        let mut kinds: Vec<_> = data.iter().map(|kind| refer(kind)).collect();
        kinds.dedup();
        return Some(format!("count({})", if all { "*".to_owned() } else { kinds.join(", ") }));
    }
    if !words::is_total(&said) && !words::is_amount(&field.name) {
        return None;
    }
    let numbers = || {
        data.iter().flat_map(|kind| kind.shown().filter(|(_, f)| f.number().is_some()).map(move |(_, f)| (*kind, f)))
    };
    let only = |test: &dyn Fn(&Field) -> bool| match numbers().filter(|(_, field)| test(field)).collect::<Vec<_>>()[..]
    {
        [found] => Some(found),
        _ => None,
    };
    let about_money = words::is_amount(&said) || words::is_only_total(&field.name);
    let (kind, summed) = only(&|data| words::mentions(&field.name, &data.name))
        .or_else(|| only(&|data| words::mentions(&field.description, &data.name)))
        .or_else(|| only(&|data| words::mentions(&field.description, &data.description)))
        .or_else(|| only(&|data| about_money && (words::is_amount(&data.name) || words::is_amount(&data.description))))
        .or_else(|| only(&|_| about_money))?;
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
