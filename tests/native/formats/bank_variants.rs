//! The classes and services of the bank formats whose records differ from the usual ones.

use super::*;
use tallyline::report::Agreement;

/// Each record is `COLUMN:TEXT` pieces between bars, with spaces elsewhere.
fn file(width: usize, records: &[&str]) -> Files {
    let record = |pieces: &&str| {
        let mut line = vec![b' '; width];
        for (column, text) in pieces.split('|').map(|piece| piece.split_once(':').unwrap()) {
            line[column.parse::<usize>().unwrap() - 1..][..text.len()].copy_from_slice(text.as_bytes());
        }
        line.into_iter().chain([b'\n'])
    };
    Files::default().with("x.txt", records.iter().flat_map(record).collect::<Vec<_>>())
}

/// The records pass, and fail by the given rule once a piece of text is replaced.
#[track_caller]
fn assert_guards(width: usize, records: &[&str], edits: &[(&str, &str, &str)]) -> Ran {
    for (old, new, rule) in edits {
        let edited = records.join("\n").replacen(old, new, 1);
        assert_fails(&file(width, &edited.lines().collect::<Vec<_>>()), rule);
    }
    assert_passes(&file(width, records))
}

const ACH_HEADER: &str = "1:101|24:260914|35:094101";

#[test]
fn a_ctx_entry_counts_its_addenda() {
    let records = [
        ACH_HEADER,
        "1:5220|41:ACME|51:CTX|70:260915|80:990000010000001",
        "1:622991000122|13:77|30:0000012550|55:0002NORTH MILL|79:1",
        "1:705FIRST",
        "1:705SECOND",
        "1:8220|5:000003|11:0099100012|21:000000000000|33:000000012550|45:ACME|80:990000010000001",
        "1:9000001000001|14:00000003|22:0099100012|32:000000000000|44:000000012550",
    ];
    let ran = assert_guards(94, &records, &[("55:0002", "55:0003", "trailer-count")]);
    assert!(ran.text("files/x.txt/parsed.txt").starts_with("22|99100012|2|77|125.50||2|NORTH MILL|"));
}

#[test]
fn an_iat_entry_has_its_account_further_on() {
    let records = [
        ACH_HEADER,
        "1:5225|21:FF3|39:CAACME|51:IAT|64:USDCAD260915|80:990000010000001",
        "1:627991000122|13:0007|30:0000000900|40:CA0012345678901234567890|79:1",
        "1:710",
        "1:8225|5:000002|11:0099100012|21:000000000900|33:000000000000|80:990000010000001",
        "1:9000001000001|14:00000002|22:0099100012|32:000000000900|44:000000000000",
    ];
    let edits =
        [("21:000000000900", "21:000000000901|45:", "trailer-total"), ("5:000002", "45:X|5:000002", "field-mismatch")];
    let ran = assert_guards(94, &records, &edits);
    assert!(ran.text("files/x.txt/ENTRY.jsonl").contains(r#""ACCOUNT":"CA0012345678901234567890","AMOUNT":"9.00""#));
    assert!(ran.text("files/x.txt/BATCH.jsonl").contains(r#""DESTINATION_CURRENCY":"CAD""#));
}

#[test]
fn an_adv_file_has_wider_amounts() {
    let records = [
        ACH_HEADER,
        "1:5280|41:FED|51:ADV|70:260915|80:990000010000001",
        "1:681991000122|13:77|28:120000000050",
        "1:682991000122|13:78|28:000000000700",
        "1:8280|5:000002|11:0198200024|21:00000000000000000700|41:00000000120000000050|80:990000010000001",
        "1:9000001000001|14:00000002|22:0198200024|32:00000000000000000700|52:00000000120000000050",
    ];
    let edits = ["28:1", "21:0", "41:0", "32:0", "52:0"].map(|old| (old, old.replace(":0", ":2").replace(":1", ":2")));
    let edits: Vec<_> = edits.iter().map(|(old, new)| (*old, new.as_str(), "trailer-total")).collect();
    assert!(assert_guards(94, &records, &edits).text("files/x.txt/ENTRY.csv").contains(",1200000000.50,"));
}

#[test]
fn a_nacha_file_with_no_batches_is_not_taken_for_another_format() {
    let records = ["1:101 990000013|24:260914|35:094101", &format!("1:9000000000001{}", "0".repeat(42))];
    assert_eq!(assert_passes(&file(94, &records)).file("x.txt").reading.layout.as_deref(), Some("nacha"));
}

#[test]
fn a_zengin_direct_debit_is_a_request_or_a_result() {
    let result = [
        "1:1910|55:0927",
        "1:29901|81:0000003000|92:C1|112:0",
        "1:29902|81:0000000450|92:C2|112:1",
        "1:8000002000000003450|20:000001|26:000000003000|38:000001|44:000000000450",
        "1:9",
    ];
    let edits = [
        ("20:000001", "20:000002", "trailer-count"),
        ("26:0", "26:1", "trailer-total"),
        ("38:000001", "38:000000", "trailer-count"),
        ("44:0", "44:1", "trailer-total"),
        ("112:1", "112:7", "bad-value"),
    ];
    assert_guards(120, &result, &edits);
    let request = format!("1:8000001000000003000{}", "0".repeat(36));
    assert_passes(&file(120, &[result[0], result[1], &request, result[4]]));
}

const CNAB_HEADER: &str = "1:99900000|143:214092026";

#[test]
fn cnab_billing_figures_only_inform() {
    let records = [
        CNAB_HEADER,
        "1:99900011T01|192:14092026",
        "1:9990001300001T|74:30092026|82:000000000019990",
        "1:9990001300002U|78:000000000019990",
        "1:99900015|18:000004|24:00006500000000001190000",
        "1:99999999|18:000001|24:000006",
    ];
    let edits = [("18:000004", "18:000002", "trailer-count"), ("300002U", "300003U", "sequence")];
    let ran = assert_guards(240, &records, &edits);
    let value = ran.file("x.txt").figures.iter().find(|figure| figure.field == "BILL_VALUE_1").unwrap();
    assert_eq!(value.result, Agreement::NotChecked);
    assert!(ran.text("files/x.txt/SEGMENT_T.jsonl").contains(r#""FACE_VALUE":"199.90""#));
}

#[test]
fn a_cnab_statement_has_its_count_after_its_balances() {
    let records = [
        CNAB_HEADER,
        "1:99900011E04",
        "1:9990001300001E",
        "1:99900015|18:299888777000166|143:14092026|151:000000000000010000CF|171:000003|177:000000000000000000000000000000000000",
        "1:99999999|18:000001|24:000005",
    ];
    assert_guards(240, &records, &[("171:000003", "171:000004", "trailer-count")]);
}

#[test]
fn a_zengin_file_that_was_converted_to_utf8_fails_and_is_not_ignored() {
    let (name, bytes) = sample("zengin");
    let ran = Files::default().with(&name, encoding_rs::SHIFT_JIS.decode(&bytes).0.as_bytes()).check();
    assert_eq!(errors(ran.file(&name))[0], "width-unit");
}
