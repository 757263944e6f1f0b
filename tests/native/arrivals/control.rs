//! Control files and flags in the forms that senders' tools write.

use crate::{cycle::sample::*, support::Files};
use tallyline::report::Verdict;

const ROWS: &str = "id,amt\n1,1000.50\n2,234.25\n";
const DIGESTS: [(&str, &str); 6] = [
    ("<md5>", "b21121169cfb528157cd7be26e1b2913"),
    ("<sha1>", "2d1effc730aad4b95c322dd0a2c6e1951133bd75"),
    ("<sha256>", "ef4575ae9a6c5fa706bf38f2ec6da506f49c422f7f4734cbe933ec68d5444c37"),
    (
        "<sha512>",
        "a497bea69fffef401c9db81e6b6082ed9ceb452351adf9e42e1419d7b2245016\
        083323c230491357212ba21e455fe12302f2e2cbc288b338b80b154d3e0ca065",
    ),
    ("<base64>", "shEhFpz7UoFXzXvibhspEw=="),
    ("<crc>", "B165F3A4"),
];

fn filled(form: &str) -> String {
    let upper = form.replace("<SHA256>", &DIGESTS[2].1.to_uppercase());
    DIGESTS.iter().fold(upper, |text, (name, digest)| text.replace(name, digest))
}

fn controlled(form: &str) -> Files {
    one("S.csv", ROWS).with("S.ctl", filled(form))
}

const FORMS: &[&str] = &[
    "count, 2",
    "2",
    "0000000002\r\n",
    "record_count=2",
    "REC_CNT : 2",
    "Rows\t2",
    "2 records",
    "count = 2 rows",
    "count=2.0",
    "총건수=2건",
    "      2 S.csv",
    "T|S.csv|20260914|2",
    "S.csv,20260914,2",
    "S.csv|20260914 031500|2",
    "S.csv|20260914 031500|2|1234.75",
    "S.csv,2,20260914,1234.75",
    "count=2 # rows",
    "Total # of rows: 2",
    "count=2\nfinished_at=1789344000\nhost=srv01\nencoding=UTF-8\nstamp=20260914 031500",
    "count=2\n20260914 031500",
    "S.csv|2|1234.75",
    "S.csv|2|1234.75|20260914",
    "file_name,row_count,total\nS.csv,2,1234.75",
    "count=2;total=1,234.75;date=2026-09-14 02:00:00",
    "CONTROL_TOTAL=1234,75",
    "FILE_NAME=/out/S.csv\nBYTES=26",
    "size: 26 bytes",
    "# nightly\njob=17\nname=Daily sales\npath=/out/daily\ncount=2\nwritten by export.sh",
    "{\"file\": \"S.csv\", \"records\": 2}",
    "{\n  \"totalFiles\": 1,\n  \"recordsProcessed\": 2\n}",
    "Data-Files: 2\nTotal-Records: 11\n\nData-File: R.csv\nRecord-Count: 9\n\nData-File: S.csv\nMD5-Digest: <md5>\nFile-Size: 26\nRecord-Count: 2",
    "<?xml version='1.0'?>\n<control file='S.csv'>\n  <recordCount>2</recordCount>\n</control>",
    "<md5>",
    "<SHA256>\r\n",
    "<base64>",
    "<md5>  S.csv",
    "<sha1> *out/S.csv",
    "<sha512>  -",
    "<md5> S.csv",
    "\\<md5>  a\\\\S.csv",
    "<md5>  its name at the sender.tmp",
    "d41d8cd98f00b204e9800998ecf8427e  R.csv\n<md5>  S.csv",
    "MD5 (S.csv) = <md5>",
    "SHA2-256(S.csv)= <sha256>",
    "checksum, <sha1>",
    "checksum=sha256:<sha256>",
    "; by a tool, 2026\nS.csv <crc>",
    "SHA256 hash of S.csv:\r\n<sha256>\r\nCertUtil: -hashfile command completed successfully.\r\n",
    "\r\nAlgorithm   Hash   Path\r\n---------   ----   ----\r\nSHA256      <SHA256>   C:\\out\\S.csv\r\n",
];

#[test]
fn every_form_passes_the_file_that_it_describes() {
    expect(FORMS.iter().map(|form| (form, controlled(form), "passed")));
}

#[test]
fn every_form_fails_a_file_that_lost_a_row() {
    for form in FORMS {
        let ran = controlled(form).with("S.csv", "id,amt\n1,1000.50\n").check();
        assert_eq!(ran.verdict(), Verdict::Failed, "{form}");
        assert!(!ran.rules().contains(&"control-unreadable"), "{form}");
    }
}

#[test]
fn the_text_can_be_in_any_encoding() {
    let ebcdic = b"\xC3\xD6\xE4\xD5\xE3\x7E\xF0\xF0\xF0\xF2\x40\x40\x40\x40\x15".to_vec();
    let texts = [
        "\u{FEFF}count=2\r\n\x1A".into(),
        utf16("\u{FEFF}count=2\r\n", u16::to_le_bytes),
        utf16("count=2\r\n", u16::to_le_bytes),
        encode(encoding_rs::EUC_KR, "파일명=S.csv\n총건수=2\n"),
        ebcdic,
    ];
    expect(texts.map(|bytes| (bytes.clone(), controlled("").with("S.ctl", bytes), "passed")));
}

#[test]
fn what_is_not_understood_or_not_proved_never_passes() {
    let late = "status=ok\n".repeat(150) + "count=3";
    let sha384 = format!("2\n{}  S.csv", "ab".repeat(48));
    let forms = [
        ("", "failed control-unreadable"),
        ("LOAD DATA\nINFILE 'S.csv'\nINTO TABLE s", "failed control-unreadable"),
        ("count=two", "failed control-unreadable"),
        ("count=", "failed control-unreadable"),
        ("count=-2", "failed control-unreadable"),
        ("count=2.000", "failed control-unreadable"),
        ("count=2\nsize=26 KB", "failed control-unreadable"),
        ("count=2\nmd5=12ab", "failed control-unreadable"),
        ("file=R.csv\ncount=2", "failed control-unreadable"),
        ("1112837078 26 S.csv", "failed control-unreadable control-unchecked"),
        ("count=2\ncount=3", "failed control-count"),
        ("count=3\nfile=/out/S.csv\n<md5>  S.csv", "failed control-count"),
        (&late, "failed control-count"),
        ("count=2\ntotal=1234.76", "failed control-total"),
        ("count=2\nsize=27", "failed control-size"),
        ("count=2\nd41d8cd98f00b204e9800998ecf8427e", "failed control-checksum"),
        ("count=2\nwidgets=7", "unverified control-unchecked"),
        ("count=2\nnet=$1,234.76", "unverified control-unchecked"),
        ("count=2\nnet=2000000000", "unverified control-unchecked"),
        ("2\n2000000000", "unverified control-unchecked"),
        ("2\nB165F3A5", "unverified control-unchecked"),
        ("count=2 # of 3 rows", "unverified control-unchecked"),
        ("count=2\nSTATUS|OK|3", "unverified control-unchecked"),
        ("S.csv,2,20260914", "unverified control-unchecked"),
        (&sha384, "failed control-checksum"),
        ("count=2\nrejected_id_count=7", "unverified control-unchecked"),
        ("count=2\nhash_total=7", "unverified control-unchecked"),
        ("count=2\ntotal=123475", "unverified control-unchecked"),
    ];
    expect(forms.map(|(form, brief)| (form, controlled(form), brief)));
}

#[test]
fn settings_say_what_a_figure_means() {
    expect([
        ("ignore", controlled("count=2\nwidgets=7").profile("control.ignore = ['widgets']"), "passed"),
        ("decimals", controlled("total=123475").profile("control.decimals = 2"), "passed"),
        ("amount", controlled("hash_total=3").profile("control.amount = 'id'"), "passed"),
        ("counts", clean().with(FLAG, "8").profile("control.counts = 'all'"), "passed"),
    ]);
}

#[test]
fn a_count_alone_does_not_show_that_the_last_value_is_whole() {
    let open = |form: &str| controlled(form).with("S.csv", ROWS.trim_end());
    expect([
        ("count", open("2"), "unverified control-unchecked"),
        ("and the last column's total", open("2|1234.75"), "passed"),
        ("and the size", open("count=2 size=25"), "passed"),
    ]);
}

#[test]
fn a_flag_is_checked_for_figures_and_only_noted_for_words_and_times() {
    let noted =
        ["", "OK", "20260914", "20260914020000", "2026-09-14T02:00:00Z", "Mon Sep 14 02:00:00 KST 2026", "1789344000"];
    expect(noted.map(|text| (text, clean().with(FLAG, text), "passed")));
    expect(noted.map(|text| (text, one("S.csv", ROWS).with("S.ok", text), "unverified")));
    expect(["5", "0", "count=5", "20260914 5"].map(|text| (text, clean().with(FLAG, text), "failed control-count")));
    expect([
        ("the name's date", clean().with(FLAG, "260914"), "passed"),
        ("a padded count", clean().with(FLAG, "20260914 000006"), "passed"),
        ("a time", clean().with(FLAG, "20260914 031500"), "passed"),
        ("a time or a count", clean().with(FLAG, "20260914 000005"), "unverified control-unchecked"),
        ("no time", clean().with(FLAG, "20260914 037500"), "failed control-count"),
        ("a count in no known form", clean().with(FLAG, "count(5)"), "unverified control-unchecked"),
    ]);
}

#[test]
fn companions_are_found_by_name_folder_and_suffix() {
    let (unflagged, apart) = (|| clean().without(FLAG), "control.folder = 'ctl'");
    let waiting = "waiting nothing-processed flag-missing";
    expect([
        ("extended", unflagged().with("pay_20260914.DAT.OK", ""), "passed"),
        ("a control file is a flag", unflagged().with("PAY_20260914.dat.ctl", "6"), "passed"),
        ("other suffix", unflagged().with("PAY_20260914.done", "").profile("flag.suffix = '.done'"), "passed"),
        (
            "control suffix",
            clean().with("PAY_20260914.cnt", "5").profile("control.suffix = 'cnt'"),
            "failed control-count",
        ),
        ("not required", unflagged().profile("flag.required = false"), "passed"),
        ("required of a CSV", one("S.csv", ROWS).profile("flag.required = true"), waiting),
        ("in a folder", unflagged().with("ctl/PAY_20260914.ctl", "6").profile(apart), "passed"),
        ("not in its folder", clean().profile(apart), waiting),
        (
            "of the packed file's content",
            one("S.csv.gz", gzip(ROWS.as_bytes())).with("S.csv.md5", filled("<md5>")),
            "passed",
        ),
        ("each must agree", controlled("2").with("S.csv.sha1", "0".repeat(40)), "failed control-checksum"),
    ]);
}

#[test]
fn a_date_in_any_spelling_hides_no_figure_beside_it() {
    let dates = [
        "14-SEP-2026",
        "14SEP26",
        "Mon Sep 14 2026",
        "September 14th, 2026 2:00 PM",
        "Mon, 14 Sep 2026 02:00:00 +0900",
        "2026-09-14 02:00:00.123",
        "2026-09-14T02:00:00+09:00",
        "14/09/2026",
        "2026년 9월 14일 02시 00분",
        "2026. 9. 14. 02:00:00 KST",
    ];
    for date in dates {
        let flag = |rest: &str| clean().with(FLAG, format!("{date}{rest}"));
        expect(["", "|6", ", 6 records", " 6건"].map(|rest| ((date, rest), flag(rest), "passed")));
        expect(["|5", ", 5 records", " 5건"].map(|rest| ((date, rest), flag(rest), "failed control-count")));
        expect([
            (date, flag("|6|17"), "failed control-total"),
            (date, flag(" sent 5"), "unverified control-unchecked"),
        ]);
    }
}

#[test]
fn eight_digits_after_a_count_are_a_total_only_if_they_agree() {
    let listed = |rows: &str| one("S.csv", rows).with("S.ctl", "S.csv,1,20260914");
    assert_eq!(listed("id,amt\n1,20260914\n").check().report.files[0].figures.len(), 2);
    expect([
        ("agrees", listed("id,amt\n1,20260914\n"), "passed"),
        ("nothing to add", listed("id,name\n1,Ann\n"), "passed"),
        ("differs", listed("id,amt\n1,20260915\n"), "unverified control-unchecked"),
    ]);
}
