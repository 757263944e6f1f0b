//! Each named cause: with a key, with none, and with the damage in the key itself.

use super::*;

const CAUSES: [&str; 6] = ["excel-damage", "text-cut", "target-short", "loaded-twice", "amount-scale", "amount-sign"];
const SOURCE: &str = "ID,ACCOUNT,CARD,NAME,AMT\n1,00123,4000123412341234,Marlowe,12.50\n2,00456,5100987698769876,Nandakumar,-7.25\n3,70890,6011555544443333,Reyne,30\n";

type Edit<'t> = (&'t str, &'t str);

fn causes(ran: &Ran) -> Vec<&str> {
    ran.rules().into_iter().filter(|rule| CAUSES.contains(rule)).collect()
}

fn edited(edits: &[Edit], key: &str) -> Files {
    let target = edits.iter().fold(SOURCE.to_owned(), |text, (old, new)| text.replace(old, new));
    two_csvs(SOURCE, &target, &format!("amount = 'AMT'\nkey = [{key}]"))
}

#[test]
fn damage_to_values_is_named_and_is_still_ng() {
    let cases: [(&str, &str, &[Edit]); 7] = [
        ("excel-damage", "'ACCOUNT'", &[("00123", "123"), ("00456", "456")]),
        ("excel-damage", "'CARD'", &[("4000123412341234", "4.00012E+15"), ("5100987698769876", "5.10099E+15")]),
        ("excel-damage", "'CARD'", &[("4000123412341234", "4000123412341230")]),
        ("text-cut", "'NAME'", &[("Marlowe", "Marlo"), ("Nandakumar", "Nanda")]),
        ("amount-scale", "'AMT'", &[("12.50", "1250"), ("-7.25", "-725"), (",30", ",3000")]),
        ("amount-scale", "'AMT'", &[("12.50", "0.125"), ("-7.25", "-0.0725"), (",30", ",0.30")]),
        ("amount-sign", "'AMT'", &[("12.50", "-12.50"), ("-7.25", "7.25"), (",30", ",-30")]),
    ];
    for (cause, damaged_key, edits) in cases {
        let count = edits.len() as u64;
        for (key, counts) in [("'ID'", [0, 0, count]), ("", [count, count, 0]), (damaged_key, [count, count, 0])] {
            assert_eq!(causes(&assert_ng(&edited(edits, key), counts)), [cause], "{edits:?} by {key}");
        }
    }
}

#[test]
fn a_load_that_stopped_or_ran_twice_is_named() {
    let last = "3,70890,6011555544443333,Reyne,30\n";
    for key in ["'ID'", ""] {
        assert_eq!(causes(&assert_ng(&edited(&[(last, "")], key), [1, 0, 0])), ["target-short"]);
        assert_eq!(causes(&assert_ng(&edited(&[(last, &last.repeat(3))], key), [0, 2, 0])), ["loaded-twice"]);
    }
}

#[test]
fn ordinary_differences_get_no_cause() {
    let cases = [
        (("Marlowe", "Morland"), [0, 0, 1]),
        (("12.50", "1250"), [0, 0, 1]),
        (("00123", "00124"), [0, 0, 1]),
        (("1,00123,4000123412341234,Marlowe,12.50\n", ""), [1, 0, 0]),
    ];
    for (edit, counts) in cases {
        assert_eq!(causes(&assert_ng(&edited(&[edit], "'ID'"), counts)), [""; 0], "{edit:?}");
    }
}
