//! What fails a remittance, and what only warns.

use super::{NAME, edited, files, recounted, resent, rule_fixtures, run, sample, swapped};
use tallyline::{Severity, report::Verdict};

#[track_caller]
fn fails(text: impl AsRef<[u8]>, rules: &[&str]) {
    let ran = run(text);
    let errors: Vec<_> = ran.file(NAME).findings.iter().filter(|it| it.is_error()).map(|it| it.rule.as_str()).collect();
    assert_eq!(errors, rules, "{:#?}", ran.file(NAME).findings);
    assert!(!ran.tree.keys().any(|path| path.starts_with("files/")), "a failed file gave a table");
}

#[track_caller]
fn warns(text: String, rules: &[&str]) {
    let ran = run(text);
    assert_eq!((ran.file(NAME).verdict, &ran.rules()[..]), (Verdict::Passed, rules), "{:#?}", ran.file(NAME).findings);
}

#[test]
fn each_rule_has_a_level_and_a_place() {
    for (rule, files) in rule_fixtures() {
        let ran = files.check();
        let finding = ran.file(NAME).findings.iter().find(|it| it.rule == rule).unwrap_or_else(|| panic!("no {rule}"));
        assert!(finding.level.is_some() && finding.record.is_some() && finding.offset.is_some(), "{finding:#?}");
    }
}

#[test]
fn an_imbalance_names_its_loop_its_bytes_and_both_sides() {
    let text = swapped("*120*76.5*", "*120*76.51*");
    let ran = run(&text);
    let [finding] = &ran.file(NAME).findings[..] else { panic!("{:?}", ran.rules()) };
    assert_eq!((finding.rule.as_str(), finding.level, finding.record), ("service-balance", Some(3), Some(27)));
    assert_eq!(finding.path.as_deref(), Some("interchange#1/group#1/transaction#1/2000#1/2100#1/2110#2"));
    assert_eq!(&text[finding.offset.unwrap() as usize..][..finding.length.unwrap() as usize], "76.51");
    assert_eq!((finding.declared.as_deref(), finding.found.as_deref()), (Some("76.51"), Some("76.50")));
}

#[test]
fn every_amount_in_a_balance_counts() {
    fails(swapped("**253*1.5", "**253*1.6"), &["claim-balance", "service-balance"]);
    fails(swapped("CAS*PR*1*150", "CAS*PR*1*149"), &["claim-balance"]);
    fails(swapped("*L6*-2.75", "*L6*2.75"), &["transaction-balance"]);
    warns(swapped("CAS*CO*45*60", "CAS*CO*1*10**2*10**3*10**4*10**5*10**6*10"), &[]);
    warns(swapped("WO:LM2607C3*40", "WO*8*WO*8*WO*8*WO*8*WO*8"), &[]);
    fails(swapped("CAS*CO*45*60", "CAS*CO*1*10**2*10**3*10**4*10**5*10**6*10**7*5"), &["element-length"]);
    fails(swapped("WO:LM2607C3*40", "WO*8*WO*8*WO*8*WO*8*WO*8").replace("-2.75", "-2.75*WO*1"), &["element-length"]);
    let negative = swapped("*1204.25*", "*-755.75*").replace("C3*40", "C3*2000");
    fails(negative, &["transaction-balance"]);
}

#[test]
fn an_amount_that_cannot_be_read_or_is_missing_fails_with_one_cause() {
    for amount in ["6O", "60.001", "6,0", "6 0", "-", ".", "1e2", "60-", "1000000000000000000000"] {
        fails(swapped("CAS*CO*45*60", &format!("CAS*CO*45*{amount}")), &["bad-number"]);
    }
    fails(swapped("AMT*B6*240", "AMT*B6*x"), &["bad-number"]);
    fails(swapped("*95*0**0**2", "*95***0**2"), &["element-missing"]);
    fails(swapped("**253*1.5", "**253"), &["element-missing"]);
    fails(swapped("*L6*-2.75", "*L6"), &["element-missing"]);
    for amount in ["60.", "60.000", "0060", " 60 "] {
        warns(swapped("CAS*CO*45*60", &format!("CAS*CO*45*{amount}")), &[]);
    }
}

#[test]
fn an_amount_with_no_place_fails() {
    let bpr = format!("{}\n", sample().lines().nth(3).unwrap());
    fails(edited(&bpr, ""), &["segment-missing"]);
    fails(edited(&bpr, &format!("BPR*I*0*C*NON************20260916~\n{bpr}")), &["segment-unexpected"]);
    fails(edited("LX*1~\n", "LX*1~\nCAS*CO*45*5~\n"), &["segment-unexpected"]);
    fails(edited("LX*1~\n", "LX*1~\nSVC*HC:1*5*5~\n"), &["segment-unexpected"]);
    fails(edited("SE*44", "CAS*CO*45*5~\nSE*44"), &["segment-unexpected"]);
}

#[test]
fn a_broken_envelope_fails() {
    for (from, to) in [("SE*44", "SE*45"), ("SE*44", "SE*"), ("SE*44", "SE*4x"), ("GE*1", "GE*2"), ("IEA*1", "IEA*0")] {
        fails(swapped(from, to), &["trailer-count"]);
    }
    for (from, to) in [("44*0001", "44*0002"), ("GE*1*2051", "GE*1"), ("IEA*1*000002051", "IEA*1*000002052")] {
        fails(swapped(from, to), &["field-mismatch"]);
    }
    for trailer in ["SE*44*0001~\n", "GE*1*2051~\n", "IEA*1*000002051~\n"] {
        fails(swapped(trailer, ""), &["trailer-missing"]);
    }
    fails(swapped("ST*835*0001~\n", ""), &["header-missing", "trailer-count", "transaction-set"]);
    fails(&sample()[sample().find("ST*835").unwrap()..sample().find("GE*1").unwrap()], &["header-missing"]);
    fails(sample() + "CLP*1*1*5*5~", &["after-trailer"]);
    fails(sample() + "ISA*00*  ", &["trailer-missing"]);
    fails("not X12 at all", &["bad-interchange"]);
    fails(swapped("LQ*HE*N54", &"N".repeat(70_000)), &["limit"]);
}

#[test]
fn the_end_of_a_lost_interchange_is_not_taken_for_a_preamble() {
    fails(format!("GE*1*7~IEA*1*000000007~{}", sample()), &["bad-interchange"]);
    warns(format!("Mailbox 17, message 1 of 1\r\n{}", sample()), &["segment-unexpected"]);
}

#[test]
fn a_payment_sent_twice_fails_in_any_envelope() {
    let other = resent().replace("EFT0042817", "EFT0042818");
    fails(sample() + &resent(), &["duplicate-control-number"]);
    fails(sample() + &other.replace("000002052", "000002051"), &["duplicate-control-number"]);
    warns(sample() + &other, &[]);
    warns(sample() + &other.replace("2052", "2051").replace("*LARKSPUR  ", "*ELSEWHERE "), &[]);
    warns(sample() + &resent().replace("1204.25", "1203.25").replace("C3*40", "C3*41"), &["duplicate-control-number"]);
}

#[test]
fn advices_that_pay_nothing_may_share_a_trace_number() {
    let unpaid = |text: String| text.replace("*1204.25*", "*0*").replace("C3*40", "C3*1244.25");
    warns(unpaid(sample() + &resent().replace("CLP*00017", "CLP*00027")), &[]);
    fails(unpaid(sample() + &resent()), &["duplicate-control-number"]);
}

#[test]
fn only_an_835_passes() {
    fails(sample() + &resent().replace("ST*835", "ST*820"), &["transaction-set"]);
    fails(format!("{}IEA*0*000002051~", &sample()[..106]), &["transaction-set"]);
}

#[test]
fn the_rest_of_level_two_warns() {
    warns(edited("LX*1~\n", ""), &["segment-missing"]);
    warns(edited("NM1*QC*1*MOCK*DEE****MI*LM100004~\n", ""), &["segment-missing"]);
    warns(edited("DTM*232", "N3*1 ELM ST~\nDTM*232"), &["segment-unexpected"]);
    // The line stays open, so the CAS after the misplaced name is still its own.
    warns(edited("CAS*PR*3*35", "NM1*74*1*X~\nCAS*PR*3*35"), &["segment-unexpected"]);
    warns(swapped("DTM*472*20260903", "DTM*472*20260931"), &["bad-date"]);
    warns(swapped("*205**1", "*205**one"), &["bad-number"]);
    warns(swapped("CLP*00017*1", "CLP*00017*99"), &["element-code"]);
}

#[test]
fn version_4010_has_its_own_codes_and_needs() {
    let text =
        recounted(&swapped("CAS*CO*45*-60", "CAS*CR*45*-60").replace("PER*BL*PROVIDER DESK*TE*5035550142~\n", ""));
    warns(text.replace("*^*00501", "*U*00401").replace("005010X221A1", "004010X091A1"), &[]);
    warns(text, &["segment-missing", "element-code"]);
}

#[test]
fn a_fault_on_every_claim_is_one_finding_with_a_count() {
    let claims = "CLP*9*1*0*0**12~\nNM1*QC*1*X~\n".repeat(250);
    let ran = files(edited("PLB*", &format!("{claims}PLB*"))).check();
    let [finding] = &ran.file(NAME).findings[..] else { panic!("{:?}", ran.rules()) };
    assert_eq!((finding.severity, finding.count, finding.others.len()), (Severity::Warning, 250, 99));
}
