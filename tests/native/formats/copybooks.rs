//! The clauses and source forms of a copybook.

use super::*;

fn parsed(copybook: &str, profile: &str, data: impl AsRef<[u8]>) -> String {
    let files = laid_out("x.cpy", copybook, data).with("tallyline.toml", profile);
    with_tables(&files).text("files/x.dat/parsed.txt").trim_end().to_owned()
}

const EBCDIC: &str = "encoding = 'cp037'\nframing = 'fixed'\n";

#[test]
fn each_picture_and_usage_gives_its_exact_value() {
    let values: [(&str, &[u8], &str); 29] = [
        ("PIC X(3)", b"\xC1\x82\x40", "Ab"),
        ("PICTURE IS A(2) JUSTIFIED RIGHT", b"\x40\xC1", "A"),
        ("PIC 9(3) VALUE ZERO", b"\xF0\xF4\xF2", "42"),
        ("PIC S99V9", b"\xF1\xF2\xD3", "-12.3"),
        ("PIC S99 SIGN IS LEADING", b"\xD1\xF2", "-12"),
        ("PIC S99 SIGN LEADING SEPARATE CHARACTER", b"\x60\xF1\xF2", "-12"),
        ("PIC S99 TRAILING SEPARATE", b"\xF1\xF2\x4E", "12"),
        ("PIC 99PPP", b"\xF1\xF2", "12000"),
        ("PIC SVPP99", b"\xF1\xD2", "-0.0012"),
        ("PIC Z,ZZ9.99-", b"\xF1\x6B\xF2\xF3\xF4\x4B\xF5\xF0\x60", "-1234.50"),
        ("PIC $$9.9CR", b"\x40\x5B\xF7\x4B\xF5\xC3\xD9", "-7.5"),
        ("PIC **9", b"\x5C\x5C\xF7", "7"),
        ("PIC +9(2) BLANK WHEN ZERO", b"\x4E\xF0\xF7", "7"),
        ("PIC S9(3)V99 COMP-3", b"\x12\x34\x5D", "-123.45"),
        ("PIC 9(4) USAGE IS PACKED-DECIMAL", b"\x01\x23\x4F", "1234"),
        ("PIC S9(3) COMPUTATIONAL-3", b"\x00\x0D", "0"),
        ("PIC 9(21) COMP-3", b"\x99\x99\x99\x99\x99\x99\x99\x99\x99\x99\x9F", "999999999999999999999"),
        ("PIC S9(4) COMP", b"\xFF\xFD", "-3"),
        ("PIC 9(4) COMP-0", b"\x01\x00", "256"),
        ("PIC 9(5) COMP-4", b"\x00\x01\x00\x00", "65536"),
        ("PIC S9(8)V99 BINARY", b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x9C", "-1.00"),
        ("PIC 9(4) COMP-5", b"\xFF\xFF", "65535"),
        ("COMP-1", b"\xC2\x76\xA0\x00", "-118.625"),
        ("USAGE COMP-2", b"\x41\x18\0\0\0\0\0\0", "1.5"),
        ("PIC 9 OCCURS 2 TIMES ASCENDING KEY IS A INDEXED BY I", b"\xF1\xF2", "1|2"),
        ("PIC X VALUE 'IT''S. OK'", b"\xC1", "A"),
        ("COMP-3.\n 10 B PIC 9.\n 10 C PIC S9", b"\x1F\x2D", "1|-2"),
        ("SIGN LEADING SEPARATE.\n 10 B PIC 9.\n 10 C PIC S9", b"\xF1\x60\xF2", "1|-2"),
        ("PIC X.\n 05 FILLER PIC X.\n 05 PIC X.\n 05 B PIC X", b"\xC1\xC2\xC3\xC4", "A|D"),
    ];
    for (clauses, bytes, value) in values {
        assert_eq!(parsed(&format!("01 R.\n 05 A {clauses}."), EBCDIC, bytes), value, "{clauses}");
    }
}

#[test]
fn the_profile_says_how_the_machine_stores_floats_and_native_numbers() {
    let copybook = "01 R.\n 05 A COMP-1.\n 05 B PIC 9(4) COMP-5.";
    assert_eq!(parsed(copybook, "[copybook]\nfloat = 'ieee'", b"\x3F\xC0\0\0\x01\x02"), "1.5|258");
    assert_eq!(
        parsed(copybook, "[copybook]\nfloat = 'ieee-little'\ncomp5 = 'little'", b"\0\0\xC0\x3F\x01\x02"),
        "1.5|513"
    );
}

#[test]
fn each_code_page_has_its_own_characters() {
    let pages = [("cp037", "¢¬¤Ý"), ("cp273", "Ä^¤Ý"), ("cp500", "[^¤Ý"), ("cp1047", "¢^¤["), ("cp1140", "¢¬€Ý")];
    for (page, text) in pages {
        assert_eq!(parsed("01 A PIC X(4).", &format!("encoding = '{page}'"), b"\x4A\x5F\x9F\xAD"), text);
    }
}

#[test]
fn a_bad_packed_digit_or_sign_is_a_finding() {
    let bad = [
        ("S9(3)", b"\x1A\x3C"),
        ("S9(3)", b"\x12\x34"),
        ("S9(3)", b"\x40\x40"),
        ("S9(3)", b"\0\0"),
        ("9(3)", b"\x12\x3D"),
        ("S99", b"\x12\x3C"),
    ];
    for (picture, bytes) in bad {
        assert_fails(&laid_out("x.cpy", &format!("01 A PIC {picture} COMP-3."), bytes), "bad-number");
    }
}

#[test]
fn fixed_and_free_source_read_alike() {
    let numbered = |at: usize, code: &str| format!("{:06}{code:66}ACCT{at:04}\r\n", at * 100);
    let code =
        ["* 05 OLD PIC X(9).", " 01  R.", "/", "     05  FIRST-NA", "-        ME PIC X(2).", "     05  N", "  PIC 99."];
    let sources = [
        code.iter().enumerate().map(|(at, code)| numbered(at, code)).collect::<String>() + "\x1A",
        "01 r. *> a record\n  05 first-name pic x(2).\n  05 n, pic 99.".to_owned(),
        "\u{FEFF}\t05 FIRST-NAME\tPIC X(2). 05 N PIC 99.\n\tEJECT\n".to_owned(),
    ];
    for source in sources {
        let ran = with_tables(&laid_out("x.cpy", &source, "AB07\n"));
        assert_eq!(
            ran.text("layout.csv"),
            "seq,field,start,length,type\n1,FIRST-NAME,1,2,CHAR\n2,N,3,2,99\n",
            "{source}"
        );
        assert_eq!(ran.text("files/x.dat/parsed.txt"), "AB|7\n");
    }
}

#[test]
fn what_is_not_supported_is_an_error_with_its_line() {
    let entries = [
        "05 B PIC 9(4) COMP SYNC.",
        "05 B PIC N(4).",
        "05 B PIC 9(4) COMP-6.",
        "05 B POINTER.",
        "05 B.",
        "66 B RENAMES A.",
        "COPY OTHER.",
        "10 B PIC X.",
        "05 B REDEFINES Z PIC X.",
        "05 B PIC X OCCURS 2 DEPENDING ON Z.",
        "05 B PIC X 05 C PIC X.",
        "05 B PIC X VALUE 'A' 05 C PIC X.",
        "88 IS-A VALUE 'A'\n 05 C PIC X.",
    ];
    for entry in entries {
        assert_refused(&laid_out("x.cpy", &format!("01 R.\n 05 A PIC X.\n {entry}"), "AB"), "Line 3:");
    }
}

#[test]
fn occurrences_follow_their_counter() {
    let copybook = "01 R.\n 05 N PIC 9.\n 05 G OCCURS 1 TO 3 DEPENDING ON N.\n 10 V PIC 9.\n 05 LAST PIC X.";
    assert_eq!(parsed(copybook, "", "17A\n3789B\n"), "1|7|||A\n3|7|8|9|B");
    assert_eq!(parsed(copybook, "framing = 'counters'", "17A3789B"), "1|7|||A\n3|7|8|9|B");
    assert_eq!(parsed(copybook, "framing = 'fixed'", "17??A3789B"), "1|7|||A\n3|7|8|9|B");
    for data in ["4789A\n", "0A\n"] {
        assert_fails(&laid_out("x.cpy", copybook, data), "bad-value");
    }
    assert_fails(&laid_out("x.cpy", copybook, "27A\n"), "record-length");
}

#[test]
fn a_counter_that_shares_its_name_is_found_by_its_group() {
    let copybook = |counter| {
        format!("01 R.\n 05 A.\n 10 N PIC 9.\n 05 B.\n 10 N PIC 9.\n 05 V PIC X OCCURS 2 DEPENDING ON {counter}.")
    };
    assert_eq!(parsed(&copybook("N OF B"), "framing = 'fixed'", "12XY"), "1|2|X|Y");
    assert_refused(&laid_out("x.cpy", &copybook("N"), "12XY"), "several fields");
}

const VIEWS: &str = "01 R.\n 05 K PIC X.\n 88 IS-NUMBER VALUES 'N', '1' THRU '3' WHEN SET TO FALSE 'T'.\n \
    88 IS-LAST VALUE HIGH-VALUES.\n 05 T PIC XX.\n 05 N REDEFINES T PIC 9V9.";

#[test]
fn a_fields_value_chooses_the_view() {
    for when in ["IS-NUMBER", "K in (N, 2)", "K != T"] {
        assert_eq!(parsed(VIEWS, &format!("copybook.when.N = '{when}'"), "Tab\nN12\n234\n"), "T|ab|\nN||1.2\n2||3.4");
    }
    assert_eq!(parsed(VIEWS, "", "N12\n"), "N|12");
}

#[test]
fn a_setting_that_reaches_nothing_is_refused() {
    let settings = [
        ("when.Z = 'K = N'", "no field Z"),
        ("when.N = 'Z = N'", "Z"),
        ("when.N = 'IS-LAST'", "Line 4"),
        ("checks.N = '> 0'", "not a field that is read"),
        ("checks.'Q.T' = '= ab'", "not a field that is read"),
        ("trailer = 'N'", "neither"),
    ];
    for (setting, words) in settings {
        assert_refused(
            &laid_out("x.cpy", VIEWS, "Tab\n").with("tallyline.toml", format!("[copybook]\n{setting}")),
            words,
        );
    }
}

#[test]
fn header_and_trailer_may_be_records_or_views_in_any_order() {
    let profile = "[copybook]\nheader = 'H'\ntrailer = 'T'\nchecks = { TOTAL = 'sum(D.AMT)' }\n";
    let records = "01 H.\n 05 K PIC X VALUE 'H'.\n 05 ID PIC X.\n01 D.\n 05 K PIC X VALUE 'D'.\n 05 AMT PIC 9.\n\
        01 T.\n 05 K PIC X VALUE 'T'.\n 05 TOTAL PIC 9.";
    let views = "01 R.\n 05 K PIC X.\n 05 H.\n 10 ID PIC X.\n 05 D REDEFINES H.\n 10 AMT PIC 9.\n \
        05 T REDEFINES H.\n 10 TOTAL PIC 9.";
    for (copybook, when) in [(records, ""), (views, "when = { H = 'K = H', T = 'K = T' }"), (views, "")] {
        let files = |data| laid_out("x.cpy", copybook, data).with("tallyline.toml", format!("{profile}{when}"));
        assert_eq!(assert_passes(&files("Hx\nD3\nD4\nT7\n")).file("x.dat").records, Some(2));
        assert_fails(&files("Hx\nD3\nT7\n"), "trailer-total");
    }
}

#[test]
fn a_picture_can_show_a_decimal_comma() {
    let copybook = "01 R.\n 05 A PIC Z.ZZ9,99.\n 05 B PIC ZZ9,9-.\n 05 C PIC Z.ZZ9.\n";
    assert_eq!(parsed(copybook, "", "2.040,75  3,5-1.200\n    0,10100,0     7\n"), "2040.75|-3.5|1200\n0.10|100.0|7");
    assert_eq!(parsed("01 R.\n 05 A PIC Z,ZZ9.\n 05 B PIC 9.999.\n", "", "1,2001.200\n"), "1200|1.200");
}

#[test]
fn an_identifier_past_column_72_may_hold_a_full_stop() {
    let lines = ["000100 01 R.", "000200     05 A", "000300        PIC X(2)."];
    assert_eq!(parsed(&lines.map(|line| format!("{line:72}ACCT.V01\n")).concat(), "", "ab\n"), "ab");
}

#[test]
fn only_text_fields_say_whether_a_file_is_ebcdic() {
    let packed = "01 R.\n 05 A PIC X(4).\n 05 B PIC 9(5) COMP-3.\n";
    assert_eq!(parsed(packed, "", b"\xC5\xE4\xD9\0\x32\x35\x1F"), "EUR|32351");
    assert_eq!(parsed("01 R.\n 05 A PIC X(3).\n 05 B PIC S9(4) COMP.\n", "", b"EUR\xFF\xF7"), "EUR|-9");
    assert_eq!(parsed("01 R.\n 05 A PIC X(3).\n", "", b"\xC5\xE4\xD9\xC7\xC2\xD7"), "EUR\nGBP");
    assert_eq!(parsed(&packed.replace("X(4)", "X(6)"), "", b"\xB1\xE8\xB9\xCE\xC1\xD8\x40\x40\x1F"), "김민준|40401");
}

#[test]
fn lines_may_keep_room_for_unused_occurrences() {
    let copybook = "01 R.\n 05 N PIC 9.\n 05 A PIC X OCCURS 1 TO 2 DEPENDING ON N.\n 05 Z PIC X.\n";
    for data in ["1a z\n2abz\n", "1az\n2abz\n", "1az \n2abz\n"] {
        assert_eq!(parsed(copybook, "", data), "1|a||z\n2|a|b|z", "{data}");
    }
    let stated = laid_out("x.cpy", copybook, "1a z\n").with("tallyline.toml", "copybook.occurs = 'used'");
    assert_eq!(errors(stated.check().file("x.dat")), ["record-length"]);
}

#[test]
fn binary_fields_may_start_as_gzip_or_utf16_do() {
    let copybook = "01 R.\n 05 A PIC 9(4) COMP-5 OCCURS 2.\n";
    assert_eq!(parsed(copybook, "", b"\x1F\x8B\x08\x00"), "8075|2048");
    assert_eq!(parsed(copybook, "", b"\xFF\xFE\x00\x07"), "65534|7");
    assert_eq!(parsed(copybook, "", crate::cycle::sample::gzip(b"\x00\x01\x00\x02")), "1|2");
}
