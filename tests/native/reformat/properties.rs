//! Properties over generated layouts, rows and statements.

use super::{OUTPUT, job, job_with, with_descriptors};
use crate::support::{Files, seeded};
use proptest::{collection::vec, prelude::*, sample::select};
use tallyline::{OutputKind, host::Memory, report::Verdict};

/// Each encoding, with some of its letters that are not ASCII.
const ENCODINGS: &str = "utf-8 é한😀,euc-kr 한똠漢,shift_jis ポｱ表,euc-jp あｱ漢,gbk 汉丂,gb18030 汉😀,big5 許功,windows-1252 é€,\
    windows-1250 čł,windows-1251 жЯ,windows-1253 λΩ,windows-1254 ğş,windows-1255 אש,windows-1256 عب,windows-1257 āų,\
    windows-1258 ơđ,windows-874 กข,iso-8859-2 čł,iso-8859-5 жЯ,iso-8859-7 λΩ,iso-8859-15 é€,koi8-r жЯ,ibm866 жЯ,\
    macintosh é†,cp037 é¢,cp273 Äß,cp500 é[,cp1047 é^,cp1140 é€,cp1141 Ä€,cp1148 [€";

/// Each type, its length, and for a number its whole digits, its decimals and whether it has a sign.
const TYPES: [(&str, usize, u32, u32, bool); 19] = [
    ("CHAR", 16, 0, 0, false),
    ("CHAR RIGHT", 16, 0, 0, false),
    ("DATE", 8, 0, 0, false),
    ("DATE(DDMMYY)", 6, 0, 0, false),
    ("NUM", 6, 5, 0, true),
    ("9(4)V99", 6, 4, 2, false),
    ("S9(5)V9", 6, 5, 1, true),
    ("S9(4)", 5, 4, 0, true),
    ("S9(3) SIGN LEADING", 3, 3, 0, true),
    ("S9(3)V99 SIGN TRAILING SEPARATE", 6, 3, 2, true),
    ("ZZ,ZZ9.99-", 10, 5, 2, true),
    ("$$,$$9.99CR", 11, 4, 2, true),
    ("---,--9", 7, 5, 0, true),
    ("+9(3).9", 6, 3, 1, true),
    ("**,**9", 6, 5, 0, false),
    ("S9(7)V99 COMP-3", 5, 7, 2, true),
    ("9(4) COMP-3", 3, 4, 0, false),
    ("S9(4) COMP", 2, 4, 0, true),
    ("9(12)V99 COMP", 8, 12, 2, false),
];

/// A value of a type, in the spelling that the reader gives.
fn value(kind: usize, seed: u64, letters: &str) -> String {
    let (name, _, whole, decimals, signed) = TYPES[kind];
    let letters: Vec<char> = letters.chars().chain("a,\"Z7|".chars()).collect();
    let (year, month, day) = (1970 + seed % 100, 1 + seed / 100 % 12, 1 + seed / 1200 % 28);
    match name {
        "CHAR" | "CHAR RIGHT" => {
            (0..seed % 5).map(|at| letters[(seed >> (8 + 4 * at)) as usize % letters.len()]).collect()
        }
        "DATE" => format!("{year}{month:02}{day:02}"),
        "DATE(DDMMYY)" => format!("{day:02}{month:02}{:02}", year % 100),
        _ => {
            let units = (seed >> 8) % 10u64.pow((seed % u64::from(whole + decimals + 1)) as u32);
            let (sign, unit) = (if signed && units > 0 && seed & 64 > 0 { "-" } else { "" }, 10u64.pow(decimals));
            let fraction = format!(".{:01$}", units % unit, decimals as usize);
            format!("{sign}{}{}", units / unit, if decimals > 0 { &fraction } else { "" })
        }
    }
}

fn survives(encoding: &str, letters: &str, kinds: &[usize], seeds: &[u64], framing: &str, widths: &str) {
    let is_binary = kinds.iter().any(|&kind| TYPES[kind].0.contains("COMP"));
    let framing = if is_binary && framing == "lines" { "fixed" } else { framing };
    let fields = kinds.iter().enumerate().map(|(at, &kind)| format!("|F{at}|{}|`{}`|\n", TYPES[kind].1, TYPES[kind].0));
    let total =
        kinds.iter().position(|&kind| TYPES[kind].2 > 0).map(|at| format!("|TOTAL|20|NUM(20,2)|sum(D.F{at})|\n"));
    let layout = format!(
        "## Data (D)\n\n|field|length|type|\n|-|-|-|\n|TYPE|1|CHAR|\n{}\n## Trailer (T)\n\n|field|length|type|check|\n|-|-|-|-|\n\
        |TYPE|1|CHAR||\n|N|3|NUM|count(D)|\n{}",
        fields.collect::<String>(),
        total.unwrap_or_default()
    );
    let row = |(number, seed): (usize, &u64)| {
        let values = kinds.iter().zip(1..).map(|(&kind, at)| value(kind, seed.rotate_left(7 * at), letters));
        [(number + 1).to_string()].into_iter().chain(values).collect::<Vec<_>>()
    };
    let (rows, mut table): (Vec<_>, _) =
        (seeds.iter().enumerate().map(row).collect(), csv::Writer::from_writer(Vec::new()));
    table.write_record(["_row".to_owned()].into_iter().chain((0..kinds.len()).map(|at| format!("F{at}")))).unwrap();
    rows.iter().for_each(|row| table.write_record(row).unwrap());
    let profile = format!("encoding = \"{encoding}\"\nframing = \"{framing}\"\nwidths = \"{widths}\"\n");
    let files = Files::default().with("layout.md", &layout);
    let drop = files.clone().with("a.csv", table.into_inner().unwrap());
    let ran = drop.with("tallyline.toml", format!("{profile}[csv]\ndelimiter = \",\"\n[write]")).check();
    let written =
        ran.tree.get("files/a.csv/a.dat").unwrap_or_else(|| panic!("{profile}{layout}{:?}", ran.report.lines()));
    let back = files.with("a.dat", written).with("a.ok", "").with("tallyline.toml", profile);
    let ran = back.run_on(&Memory::default(), &[OutputKind::Csv]);
    assert_eq!(ran.file("a.dat").verdict, Verdict::Passed);
    let without_record =
        |row: csv::StringRecord| row.iter().take(1).chain(row.iter().skip(2)).map(str::to_owned).collect();
    let read = csv::Reader::from_reader(&ran.tree["files/a.dat/data.csv"][..]).into_records();
    assert_eq!(read.map(|row| without_record(row.unwrap())).collect::<Vec<Vec<String>>>(), rows, "{encoding} {layout}");
}

#[test]
fn layouts_and_rows_survive_writing_and_reading_in_each_encoding() {
    let encodings: Vec<_> = ENCODINGS.split(',').map(|entry| entry.split_once(' ').unwrap()).collect();
    let manner = (select(&["lines", "fixed", "rdw", "bdw"][..]), select(&["bytes", "chars"][..]));
    let drawn = (vec(0..TYPES.len(), 0..6), vec(any::<u64>(), 1..8), manner);
    proptest!(seeded(6), |(cases in vec(drawn, encodings.len()).no_shrink())| {
        for ((encoding, letters), (kinds, seeds, (framing, widths))) in encodings.iter().zip(cases) {
            survives(encoding, letters, &[kinds, vec![0]].concat(), &seeds, framing, widths);
        }
    });
}

/// Words that statements are made of, for changing them at random.
const WORDS: [&str; 24] = [
    "", ",", "(", ")", "'", ":", "=", " ", "\n", "0", "1", "4", "44", "32760", "%1", "%", "ZD", "PD", "BI", "FS",
    "SFF", "C'한'", "X'00'", "BLANKS",
];

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sorting_is_stable_however_the_file_is_shared(rows in vec((-30..30i32, "[ab]{2}"), 1..120), wide in 1..40usize, job_bytes in 20..900u64) {
        let line = |(at, (number, text)): &(usize, (i32, String))| format!("{number:>4}{text:>wide$.wide$}{at:03}\n");
        let mut rows: Vec<_> = rows.into_iter().enumerate().collect();
        let files = job(&format!(" SORT FIELDS=(5,{wide},CH,A,1,4,SFF,D)"), rows.iter().map(line).collect::<String>());
        rows.sort_by_key(|(_, (number, text))| (text[..wide.min(2)].to_owned(), -number));
        let ran = files.run_on(&Memory::splitting(13, job_bytes), &[]);
        prop_assert_eq!(ran.text(OUTPUT), rows.iter().map(line).collect::<String>());
    }

    #[test]
    fn lines_of_every_length_keep_their_bytes(lines in vec("[a-z,]{1,9}|[a-z,]{0,140}", 0..60), marked: bool, crlf: bool, ending in select(&["", "\n", "\n\n\x1A"][..]), key in 1..40usize, chunk in 1..300usize, job_bytes in 1..900u64) {
        let mut lines = [vec!["first".repeat(8)], lines, vec!["last".to_owned()]].concat();
        let text = ["\u{FEFF}".repeat(marked.into()), lines.join("\n"), ending.to_owned()].concat().replace('\n', if crlf { "\r\n" } else { "\n" });
        let width = lines.iter().map(String::len).max().unwrap();
        lines.iter_mut().for_each(|line| *line = format!("{line:width$}\n"));
        let made = |statements: &str| job(statements, &text).run_on(&Memory::splitting(chunk, job_bytes), &[]).text(OUTPUT).to_owned();
        prop_assert_eq!(made(" OPTION COPY"), lines.concat());
        lines.sort_by_key(|line| line[..key].to_owned());
        prop_assert_eq!(made(&format!(" SORT FIELDS=(1,{key},CH,A)")), lines.concat());
        let starts: String = lines.iter().map(|line| format!("{}|\n", &line[..key])).collect();
        prop_assert_eq!(made(&format!(" SORT FIELDS=(1,{key},CH,A)\n OUTREC BUILD=(1,{key},C'|')")), starts);
    }

    #[test]
    fn copying_never_depends_on_how_the_file_is_shared(lines in vec("[ax]?,[0-9]{1,3}(\\.5)?\r?", 1..60), stop in 1..90u32, allow: bool, chunk in 1..40usize, job_bytes in 1..90u64) {
        let stop = if stop < 40 { format!(",STOPAFT={stop}") } else { String::new() };
        let text = format!(" OPTION COPY,SKIPREC=3{stop}\n OMIT COND=(1,1,CH,EQ,C'x')
 INREC PARSE=(%=(ENDBEFR=C','),%1=(FIXLEN=4)),OVERLAY=(9:%1,UFF,ZD)");
        let files = job_with(&text, lines.join("\n") + "\n", "", &format!("allow_cut = {allow}"));
        prop_assert_eq!(files.run_on(&Memory::splitting(chunk, job_bytes), &[]), files.check());
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn damaged_statements_and_arbitrary_bytes_give_outputs_or_a_reason(
        changes in vec((any::<prop::sample::Index>(), select(&WORDS[..])), 0..3),
        bytes in vec(prop_oneof![any::<u8>(), select(&b",\n 1-\"\xED\x95\x9C"[..])], 1..60),
        encoding in select(&["utf-8", "shift_jis", "gb18030", "cp037"][..]),
        variable: bool,
    ) {
        let text = " SORT FIELDS=(5,2,ZD,A,5,3,PD,D)\n OMIT COND=(5,1,CH,EQ,6,2,CH,OR,5,4,FS,LT,-1)
 INREC PARSE=(%1=(ENDBEFR=C',',PAIR=QUOTE,FIXLEN=3),\n %2=(SUBPOS=2,STARTAT=BLANKS,FIXLEN=4)),\n OVERLAY=(6:%2,%1,SFF,EDIT=(SI.TT))
 OUTFIL BUILD=(1,4,5,3,SQZ=(SHIFT=RIGHT,MID=C'--'),6,2,FI,PD,7,2)";
        let mut words: Vec<&str> = text.split_inclusive([',', '=', '(']).flat_map(|word| <[&str; 2]>::from(word.split_at(word.len() - 1))).collect();
        for (at, word) in changes {
            *at.get_mut(&mut words) = word;
        }
        let input = if variable { with_descriptors(&[&String::from_utf8_lossy(&bytes), "1"]) } else { bytes };
        let ran = job_with(&words.concat(), input, &format!("encoding = \"{encoding}\""), "allow_cut = true").check();
        prop_assert_eq!(ran.tree.contains_key(OUTPUT), ran.report.files.iter().any(|file| file.verdict.is_handed_on()));
    }
}
