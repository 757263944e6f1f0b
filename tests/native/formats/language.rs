//! Each feature of the layout language, on a file that keeps it and on one that breaks it.

use super::*;

/// `layout.md` from headings and rows of `field|type|check|when`, and data with `/` for each line end.
fn drop_of(layout: &str, data: &str) -> Files {
    let line = |line: &str| match line.trim() {
        heading if heading.starts_with('#') => format!("\n{heading}\n\n|field|type|check|when|\n|-|-|-|-|\n"),
        row => format!("|{row}|\n"),
    };
    laid_out("layout.md", &layout.lines().map(line).collect::<String>(), data.replace('/', "\n") + "\n")
}

#[track_caller]
fn assert_guards(layout: &str, good: &str, bad: &[(&str, &str)]) -> Ran {
    bad.iter().for_each(|(data, rule)| assert_fails(&drop_of(layout, data), rule));
    assert_passes(&drop_of(layout, good))
}

/// Records with a side and a signed amount, and a trailer with one figure.
fn totalled(rule: &str) -> String {
    format!("## Data (D)\nT|X(1)\nSIDE|X(1)\nAMT|NUM(3)\n## Trailer (T)\nT|X(1)\nFIGURE|NUM(4)|{rule}")
}

/// Records with one checked field, and a trailer that counts them.
fn checked(kind: &str, rule: &str) -> String {
    format!("## Data (D)\nT|X(1)\nVALUE|{kind}|{rule}\n## Trailer (T)\nT|X(1)\nN|9(1)|count(D)")
}

#[test]
fn figures_are_computed_as_written() {
    let figures = [
        ("count(D)", 3),
        ("count(*)", 4),
        ("count(data) + 2", 5),
        ("count(D where SIDE = C)", 2),
        ("count(D where SIDE != C)", 1),
        ("count(D where SIDE not in (C, X))", 1),
        ("count(D where AMT < 0)", 1),
        ("count(D where AMT <= 100 and SIDE = C)", 1),
        ("count(D where AMT > 100)", 1),
        ("count(D where D.AMT >= 100)", 2),
        ("count(D where AMT in -20..100)", 2),
        ("sum(D.AMT)", 330),
        ("sum(abs(D.AMT))", 370),
        ("sum(D.AMT) mod 100", 30),
        ("sum(D.AMT where SIDE = C) - sum(D.AMT where SIDE = 'D')", 370),
        ("abs(sum(D.AMT where SIDE = D))", 20),
        ("ceil(count(*) / 3)", 2),
    ];
    for (rule, figure) in figures {
        let data = |figure| format!("DC100/DD-20/DC250/T{figure:04}");
        let broken = if rule.contains("sum") { "trailer-total" } else { "trailer-count" };
        assert_guards(&totalled(rule), &data(figure), &[(&data(figure + 1), broken)]);
    }
}

#[test]
fn a_figure_may_be_blank_or_zero_only_where_the_rule_says() {
    assert_fails(&drop_of(&totalled("sum(D.AMT)"), "DC100/T    "), "trailer-total");
    assert_fails(&drop_of(&totalled("sum(D.AMT) or blank"), "DC100/T0000"), "trailer-total");
    for (rule, data) in
        [("sum(D.AMT) or blank", "DC100/T    "), ("sum(D.AMT) or zero", "DC100/T0000"), ("none", "DC100/T0007")]
    {
        assert_eq!(drop_of(&totalled(rule), data).check().file("x.dat").verdict, Verdict::Unverified, "{rule}");
    }
}

#[test]
fn values_are_held_to_their_rules() {
    let rules = [
        ("X(3)", "= USD", "USD", "EUR", "bad-value"),
        ("X(3)", "= \"A-1\"", "A-1", "A-2", "bad-value"),
        ("X(2)", "in (AB, 10..19)", "15", "20", "bad-value"),
        ("X(2)", "not in (XX, blank)", "AB", "  ", "bad-value"),
        ("9(2)V9", "<= 12.5", "125", "126", "bad-value"),
        ("9(2)", "> 5 or zero; != 7", "00", "07", "bad-value"),
        ("X(11)", "luhn(VALUE)", "79927398713", "79927398731", "check-digit"),
        ("X(9)", "checkdigit(VALUE, 3 7 1)", "991000122", "991000123", "check-digit"),
        ("9(2)", "sequence", "01", "02", "sequence"),
    ];
    for (kind, rule, good, bad, broken) in rules {
        assert_guards(&checked(kind, rule), &format!("D{good}/T1"), &[(&format!("D{bad}/T1"), broken)]);
    }
}

const NESTED: &str = "## Header (H)
    T|X(1)
    ID|X(1)
    ## Group STORE (required)
    ### Header STORE (S)
    T|X(1)
    NO|9(1)|sequence
    ### Group TILL
    #### Header TILL (L)
    T|X(1)
    NO|9(1)|sequence
    #### Data SALE (D)
    T|X(1)
    LINE|9(1)|sequence(STORE)
    AMT|9(1)
    #### Trailer TILL_END (M)
    T|X(1)
    AMT|9(1)|sum(SALE.AMT)
    ### Trailer STORE_END (E)
    T|X(1)
    NO|9(1)|STORE.NO
    TILLS|9(1)|count(TILL)
    ## Trailer (T)
    T|X(1)
    ID|X(1)|H.ID
    AMT|99|sum(TILL_END.AMT)";

#[test]
fn groups_nest_and_each_level_is_checked() {
    let good = "HA/S1/L1/D12/D23/M5/L2/D34/M4/E12/S2/L1/D11/M1/E21/TA10";
    let edits = [
        ("M4", "M5", "trailer-total"),
        ("E12", "E13", "trailer-count"),
        ("E21", "E11", "field-mismatch"),
        ("TA", "TB", "field-mismatch"),
        ("L2", "L3", "sequence"),
        ("D34", "D14", "sequence"),
        ("/M5", "", "trailer-missing"),
        ("/E12", "", "trailer-missing"),
        ("/L2", "", "header-missing"),
        ("/S1", "/S1/HA", "record-order"),
        ("TA10", "TA10/S3", "after-trailer"),
    ];
    edits.iter().for_each(|(old, new, rule)| assert_fails(&drop_of(NESTED, &good.replace(old, new)), rule));
    assert_fails(&drop_of(NESTED, "HA/TA00"), "record-order");
    let ran = assert_passes(&drop_of(NESTED, good));
    assert_eq!(
        ran.text("files/x.dat/SALE.csv"),
        "_row,_record,_parent,LINE,AMT\n1,4,1,1,2\n2,5,1,2,3\n3,8,2,3,4\n4,13,3,1,1\n"
    );
    assert_eq!(ran.text("files/x.dat/TILL.csv"), "_row,_record,_parent,NO\n1,3,1,1\n2,7,1,2\n3,12,2,1\n");
    for job in 1..20 {
        assert_eq!(drop_of(NESTED, good).run_on(&Memory::splitting(3, job), &[]).report, ran.report);
    }
}

#[test]
fn records_come_as_often_as_their_brackets_say() {
    let layout = "## Header (H, optional)\nT|X(1)\n## Data OPENING (O, once)\nT|X(1)\n## Data (D, required)\nT|X(1)\n\
        ## Trailer (T)\nT|X(1)\nN|9(1)|count(D)\n## Filler (all 9)\nT|XX";
    let bad = [
        ("D/T1", "record-order"),
        ("O/O/D/T1", "record-order"),
        ("O/T0", "record-order"),
        ("O/D/T1/98", "unknown-record"),
    ];
    assert_guards(layout, "O/D/D/T2", &bad);
    assert_eq!(assert_passes(&drop_of(layout, "H/O/D/T1/99/99")).file("x.dat").records, Some(2));
}

#[test]
fn kinds_are_told_apart_at_any_position_or_by_a_condition() {
    let layout = "## Header (H at 2)\nMODE|X(1)\nT|X(1)\n\
        ## Data A (D at 2, A at 3)\nID|X(1)\nT|X(1)\nS|X(1)\nAMT|9(1)\n\
        ## Data B (D at 2)\nID|X(1)\nT|X(1)\nS|X(1)\nTEXT|X(1)\n\
        ## Data C (D at 2, when H.MODE = C)\nID|X(1)\nT|X(1)\nS|X(1)\nQTY|9(1)\n\
        ## Trailer (T at 2)\nN|9(1)|count(B)\nT|X(1)";
    assert_guards(layout, "xH/1DA5/2DBx/1T", &[("xH/1DAx/0T", "bad-number"), ("CH/2DBx/0T", "bad-number")]);
}

#[test]
fn a_field_with_a_condition_is_there_only_when_it_holds() {
    let layout = "## Data (D)\nT|X(1)\nUNIT|X(1)\nQTY|99||UNIT = N\n## Trailer (T)\nT|X(1)\nN|99|sum(D.QTY)";
    let ran = assert_guards(layout, "DN12/D-xx/T12", &[("DNxx/T00", "bad-number")]);
    assert_eq!(ran.text("files/x.dat/parsed.txt"), "N|12\n-|\n");
}

#[test]
fn a_rule_that_cannot_be_used_makes_the_layout_unusable() {
    let rules = [
        ("count(X)", "named X"),
        ("sum(D.AMONT)", "AMONT"),
        ("count(D where SIED = C)", "SIED"),
        ("count(D where SIDE = C and AMONT > 0)", "AMONT"),
        ("count(D where D.SIED = C)", "SIED"),
        ("count(D where T.SIED = C)", "SIED"),
        ("count(D where AMT = C)", "not a number"),
        ("count(D where SIDE = C or SIDE = D)", "expected"),
        ("count(D) mod 0", "a number"),
        ("count(D", "expected"),
        ("7", "expected"),
    ];
    rules.iter().for_each(|(rule, words)| assert_refused(&drop_of(&totalled(rule), "T0000"), words));
}

#[test]
fn a_condition_never_leaves_a_record_out_unseen() {
    let layout = |second: &str, field: &str| {
        format!(
            "## Data A (A)\nT|X(1)\nSIDE|X(1)\n## Data {second} (B)\nT|X(1)\n{field}\n## Trailer (T)\nT|X(1)\nN|9(1)|count(data where SIDE = C)"
        )
    };
    assert_refused(&drop_of(&layout("B", "SIED|X(1)"), "AC/BC/T1"), "B.SIDE");
    assert_refused(&drop_of(&layout("A", "SIDE|9(1)"), "AC/B1/T1"), "not a number");
    // A form of one record may lack the field.
    assert_passes(&drop_of(&layout("A", "OTHER|X(1)"), "AC/BC/T1"));
}
