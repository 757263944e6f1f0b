//! The guess of a file's encoding.

use crate::{cycle::sample::*, support::Files};
use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

const NAMES: [(&Encoding, &str); 6] = [
    (EUC_KR, "김민준 이서연 박지호 최수아 정도윤 강하은 한빛상사 서울물산 홍길동 조예준 임시우 대한식품 오지민"),
    (SHIFT_JIS, "東京商事 佐藤花子 鈴木一郎 伊藤さくら 中村電機 山田太郎 高橋 小林 加藤 吉田 山本 松本 たなか"),
    (GBK, "北京公司 上海贸易 杨秀英 王伟 李娜 张敏 刘洋 陈静 赵磊 黄勇 周杰 孙丽 朱明"),
    (UTF_8, "이서연 Søren Köln 山田 Peña André Zürich 박지호 Café Иванов São Åsa 홍길동"),
    (WINDOWS_1252, "Müller José Françoise Søren Peña Köln Zürich André Gonçalves ÖZTÜRK Straße Núñez CRÈME"),
    (WINDOWS_1251, "Иванов Петров Сидорова Москва Смирнов Кузнецов Ольга Попов Соколов Мария Новиков Морозов Волков"),
];

fn list(values: impl IntoIterator<Item = Vec<u8>>) -> Files {
    let rows = values.into_iter().flat_map(|value| [b"1,", &value[..], b"\n"].concat());
    one("a.csv", b"id,name\n".iter().copied().chain(rows).collect::<Vec<u8>>())
}

fn guessed(files: &Files) -> (String, String) {
    let ran = files.check();
    (ran.report.files[0].reading.encoding.clone().unwrap(), ran.brief())
}

#[test]
fn a_few_values_are_enough() {
    for (encoding, names) in NAMES {
        for count in 1..=13 {
            let files = list(names.split(' ').take(count).map(|name| encode(encoding, name)));
            let brief = if count < 3 && encoding != UTF_8 { "unverified encoding-doubtful" } else { "unverified" };
            assert_eq!(guessed(&files), (encoding.name().into(), brief.into()), "{count} values");
        }
    }
}

#[test]
fn one_damaged_value_does_not_change_the_guess() {
    for (encoding, names) in &NAMES[..4] {
        for count in [1, 3, 6, 13] {
            let mut values: Vec<_> = names.split(' ').take(count).map(|name| encode(encoding, name)).collect();
            values[0].pop();
            let (guess, brief) = guessed(&list(values));
            assert!(guess == encoding.name() && brief.starts_with("failed bad-encoding"), "{count}: {guess} {brief}");
        }
    }
}

#[test]
fn short_names_that_mislead_the_guess_are_not_handed_on_in_silence() {
    let (guess, brief) = guessed(&list(["渡辺", "山本", "加藤"].map(|name| encode(SHIFT_JIS, name))));
    assert!(guess == "Shift_JIS" || brief == "unverified encoding-doubtful", "{guess} {brief}");
}

#[test]
fn values_late_in_a_large_file_decide() {
    let mut payees = vec!["ACME"; 7000];
    payees.extend(KOREAN);
    let lines: Vec<_> = records(payees.len(), &payees).iter().map(|text| pad(encode(EUC_KR, text))).collect();
    assert_eq!(guessed(&payments(join(&lines, "\n"))), ("EUC-KR".into(), "passed".into()));
    let rows = payees.iter().map(|payee| encode(EUC_KR, &format!("{payee:40}")));
    assert_eq!(guessed(&list(rows)), ("EUC-KR".into(), "unverified".into()));
}

#[test]
fn padding_and_a_repeated_unit_do_not_outvote_the_names() {
    for (encoding, names) in &NAMES[..3] {
        for filler in ["　　　", if *encoding == EUC_KR { "원" } else { "元" }] {
            let first = (0..2500).map(|_| format!("{filler} {:120}", ""));
            let names = names.split(' ').map(|name| name.to_owned() + &"　".repeat(6));
            assert_eq!(guessed(&list(first.chain(names).map(|text| encode(encoding, &text)))).0, encoding.name());
        }
    }
}

#[test]
fn a_stated_encoding_is_held_to() {
    let utf8: Vec<_> = records(6, &KOREAN).into_iter().map(|text| pad(text.into())).collect();
    expect([
        ("right", clean().profile("encoding = 'CP949'"), "passed"),
        ("not UTF-8", clean().profile("encoding = 'utf-8'"), "failed bad-encoding"),
        ("really UTF-8", payments(join(&utf8, "\n")).profile("encoding = 'latin1'"), "failed bad-encoding"),
        ("not for CSV", one("a.csv", "id,to\n1,김민준\n").profile("encoding = 'euc-kr'"), "unverified"),
    ]);
}

#[test]
fn half_width_katakana_is_japanese_and_other_capitals_are_not() {
    let names = "ｲｼｶﾜ ﾏﾂﾓﾄ ﾊﾔｼ ｼﾐｽﾞ ﾓﾘ ｲｹﾀﾞ ﾊｼﾓﾄ ｱﾍﾞ ｵｶﾞﾜ ｺﾞﾄｳ ｵｶﾀﾞ ﾑﾗｶﾐ ｺﾝﾄﾞｳ ｻｶﾓﾄ";
    for count in 1..=14 {
        let files = list(names.split(' ').take(count).map(|name| encode(SHIFT_JIS, name)));
        // Until a second name has an odd length, they could be Chinese with one damaged value.
        if count < 8 {
            assert!(guessed(&files).1.ends_with("encoding-doubtful"), "{count}");
            continue;
        }
        assert_eq!(guessed(&files), ("Shift_JIS".into(), "unverified encoding-doubtful".into()), "{count}");
    }
    for (encoding, names) in &NAMES[4..] {
        let files = list(names.to_uppercase().replace("STRASSE", "").split(' ').map(|name| encode(encoding, name)));
        let (guess, brief) = guessed(&files);
        assert!(guess != "Shift_JIS" && brief == "unverified", "{guess} {brief}");
    }
}

#[test]
fn a_little_utf8_is_not_taken_for_the_stated_encoding_in_silence() {
    let stated = |payee| {
        let lines: Vec<_> = records(2, &[payee]).into_iter().map(|text| pad(text.into())).collect();
        payments(join(&lines, "\n")).profile("encoding = 'euc-kr'")
    };
    expect(
        [("Zoë", "passed encoding-doubtful"), ("이수", "failed bad-encoding")]
            .map(|(name, brief)| (name, stated(name), brief)),
    );
}

#[test]
fn a_trimmed_file_shows_its_unit_by_where_its_words_start() {
    let drop = |lines: &str| {
        let layout = "field,length,type\nNAME,10,CHAR\nTOWN,12,CHAR\n";
        one("a.dat", lines).with("a.ok", "2").with("layout.csv", layout)
    };
    let by_characters = "Zoë       Graz\nMaximilianWien\n";
    expect([
        ("characters", drop(by_characters), "failed width-unit"),
        ("converted", drop("이수      Graz\nMaximilianWien\n"), "failed width-unit"),
        ("agreed", drop(by_characters).profile("widths = 'chars'"), "passed"),
        ("the value's own space", drop(by_characters).profile("widths = 'bytes'"), "passed"),
        ("bytes", drop("Zoë      Graz\nFrançoiseA Coruña\n"), "passed"),
        ("bytes, and a stray space", drop("Zoë      Graz\nZoë       Wien\n"), "passed"),
    ]);
}
