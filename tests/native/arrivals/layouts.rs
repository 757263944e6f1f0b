//! Layouts and profiles as people keep them.

use crate::{cycle::sample::*, support::Files};
use encoding_rs::EUC_KR;

fn with_layout(name: &str, bytes: impl AsRef<[u8]>) -> Files {
    clean().without("layout.md").with(name, bytes)
}

/// The data record as a table, with each field's place written by `place(start, length)`.
fn table(headings: &str, place: fn(usize, usize) -> String) -> String {
    let fields = [("REC_TYPE", 1, 1, "CHAR"), ("ID", 2, 4, "CHAR"), ("DAY", 6, 8, "DATE"), ("AMT", 14, 9, "NUM")];
    let rows = fields.into_iter().chain([("PAYEE", 23, 18, "CHAR")]);
    rows.fold(format!("{headings}\n"), |table, (name, start, length, kind)| {
        table + &format!("{name},{},{kind}\n", place(start, length))
    })
}

#[test]
fn every_form_of_a_table_gives_the_same_fields() {
    let korean =
        table("항목명,길이,타입", |_, length| length.to_string()).replace("CHAR", "문자").replace("NUM", "숫자");
    let titled = format!("Payments interface v2,,\n,,\n{}\n,,\nTotal,40,\n", DATA_ONLY.replace("DAY", "\nDAY"));
    let forms: [(&str, Vec<u8>); 19] = [
        (
            "layout.csv",
            table("name,offset,end,type", |start, length| format!("{},{}", start - 1, start + length - 2)).into(),
        ),
        (
            "layout.csv",
            table("name,offset,end,type", |start, length| format!("{},{}", start - 1, start + length - 1)).into(),
        ),
        (
            "layout.csv",
            (table("name,start,length,type", |start, length| format!("{start},{length}")) + "Total,1,40,\n").into(),
        ),
        (
            "layout.csv",
            table("Field Name,Start,Type", |start, _| start.to_string()).replace(",23,CHAR", ",23,X(18)").into(),
        ),
        ("layout.csv", table("name,end,type", |start, length| (start + length - 1).to_string()).into()),
        ("layout.csv", table("name,offset,size,type", |start, length| format!("{},{length}", start - 1)).into()),
        ("layout.csv", table("name,from,to,type", |start, length| format!("{start},{}", start + length - 1)).into()),
        ("layout.csv", table("name,position,type", |start, length| format!("{start}-{}", start + length - 1)).into()),
        (
            "layout.csv",
            table("name,Start (0-based),len,type", |start, length| format!("{},{length}.0", start - 1)).into(),
        ),
        ("layout.csv", table("name,length,note,type", |_, length| format!("{length},+|- as sent")).into()),
        ("layout.csv", format!("\u{FEFF}sep=;\r\n{}", DATA_ONLY.replace(',', ";").replace('\n', "\r\n")).into()),
        ("layout.csv", titled.clone().into()),
        ("layout.csv", korean.clone().into()),
        ("layout.csv", encode(EUC_KR, &korean)),
        ("layout.tsv", DATA_ONLY.replace(',', "\t").into()),
        ("layout.tsv", utf16(&format!("\u{FEFF}{}", korean.replace(',', "\t")), u16::to_le_bytes)),
        ("layout.xlsx", workbook(&[("Sheet1", &titled)])),
        ("layout.xlsx", workbook(&[("Cover", "Revision history\nv1,first"), ("명세", &korean)])),
        ("LAYOUT.CSV", DATA_ONLY.to_lowercase().replace("rec_type", "REC_TYPE").into()),
    ];
    for (name, bytes) in forms {
        let ran = with_layout(name, &bytes).run();
        assert_eq!(ran.text(PARSED), clean().run().text(PARSED), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn headers_and_trailers_are_found_in_every_form() {
    let header = "field,length,type\nREC_TYPE,1,CHAR\nFILE_DATE,8,DATE\nFILLER,31,CHAR\n";
    let trailer = "field,length,type\nREC_TYPE,1,CHAR\n총건수,5,NUM\n합계금액,12,NUM\nFILLER,22,CHAR\n";
    let sheets = [("Header (H)", header), ("Data (D)", DATA_ONLY), ("Trailer (T)", trailer)];
    let by_column = |label: fn(&str) -> &str| {
        let rows = sheets
            .iter()
            .flat_map(|(name, rows)| rows.lines().skip(1).map(move |row| format!("{},{row}\n", label(name))));
        format!("record,field,length,type\n{}", rows.collect::<String>())
    };
    let korean =
        LAYOUT.replace("Header", "1. 헤더 레코드").replace("Data", "2. 데이터부").replace("Trailer", "3. 트레일러");
    expect([
        ("sheets", with_layout("layout.xlsx", workbook(&sheets)), "passed"),
        (
            "sections",
            with_layout("layout.csv", sheets.map(|(name, rows)| format!("{name},,\n{rows}\n")).concat()),
            "passed",
        ),
        ("a column of roles", with_layout("layout.csv", by_column(|name| name)), "passed"),
        ("a column of codes", with_layout("layout.csv", by_column(|name| &name[..1])), "passed"),
        ("Korean", with_layout("layout.md", encode(EUC_KR, &korean)), "passed"),
        ("bold headings", with_layout("layout.md", LAYOUT.replace("## ", "**").replace(")\n", ")**\n")), "passed"),
    ]);
}

#[test]
fn a_doubtful_layout_is_refused_by_name() {
    let unread_trailer = LAYOUT.split("## Trailer").next().unwrap().to_owned() + "## Trailer (T)\n\nAs in the annex.\n";
    let faults = [
        (with_layout("layout.csv", "field,start,length\nA,1,5\nB,5,36\n"), "layout-overlap", "B starts at 5, inside A"),
        (with_layout("layout.md", LAYOUT.replace("| 18 |", "| 17 |")), "layout-length", "PAYEE 17"),
        (with_layout("layout.csv", "field,start,length\nA,0,40\n"), "layout-invalid", "offset"),
        (with_layout("layout.csv", "field,length,type\nA,40,BLOB\n"), "layout-invalid", "BLOB"),
        (with_layout("layout.md", unread_trailer), "layout-invalid", "has no fields"),
        (clean().profile("[csv]\ndelimeter = ';'"), "profile-invalid", "Did you mean \"delimiter\""),
        (clean().profile("encoding = 'korean-ish'"), "profile-invalid", "korean-ish"),
    ];
    for (files, rule, words) in faults {
        let ran = files.check();
        assert_eq!((ran.report.exit_status(), ran.rules()[0]), (2, rule), "{words}");
        assert!(ran.report.lines()[0].contains(words), "{:?}", ran.report.lines());
    }
}

#[test]
fn a_profile_can_be_saved_as_notepad_saves_it() {
    let text = "# 일일 지급 내역\r\n[control]\r\namount = '청구금액'\r\n";
    let drop = one("a.csv", "번호,청구금액,입금금액\n1,5,7\n").with("a.ctl", "total=5");
    let saved =
        [encode(EUC_KR, text), format!("\u{FEFF}{text}").into(), utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes)];
    expect(saved.map(|bytes| (bytes.len(), drop.clone().with("tallyline.toml", bytes), "passed")));
}

#[test]
fn decimals_count_in_whichever_column_they_stand() {
    let parsed = |layout: &str| one("a.dat", "0012345\n").with("a.ok", "").with("layout.csv", layout).run();
    for layout in [
        "field,length,type,picture\nAMT,7,N,9(5)V99",
        "field,length,type,format\nAMT,7,DISPLAY,S9(5)V99",
        "field,length,type,implied decimals\nAMT,7,NUM,2",
        "field,length,type,dec\nAMT,7,9(7),2",
        "field,type,scale\nAMT,NUMBER(7),2",
        "field,end,type,decimals\nAMT,7,N,2",
        "field,picture,decimals\nAMT,9(5)V99,2",
    ] {
        assert_eq!(parsed(layout).text("files/a.dat/parsed.txt"), "123.45\n", "{layout}");
    }
    assert_eq!(parsed("field,picture,decimals\nAMT,9(6)V9,2").rules()[0], "layout-invalid");
    assert_eq!(
        parsed("field,start,length\nID,1,2\nNO,3,1\nTOTAL,4,3\nN,7,1").text("files/a.dat/parsed.txt"),
        "00|1|234|5\n"
    );
}
