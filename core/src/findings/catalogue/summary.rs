//! The lines that sum up a file and a drop.

phrases! {
    fn in_record(record, message) "Record {record}: {message}" "레코드 {record}: {message}";
    fn passed(records, figures) "Records: {records}. Agreed: {figures}." "레코드 {records}건. 일치: {figures}.";
    fn passed_many(records, count) "Records: {records}. Control figures checked: {count}." "레코드 {records}건. 검사한 컨트롤 수치 {count}개.";
    fn unverified(records, why) "Records: {records}. {why}" "레코드 {records}건. {why}";
    fn ng(why, rest) "{why} {rest}" "{why} {rest}";
    fn reconciled(rest, target) "{rest} Reconciles with {target}." "{rest} {target}와(과) 대사 일치.";
    fn count_failed(count) "{count} failed" "실패 {count}";
    fn count_ng(count) "{count} NG in reconciliation" "대사 불일치 {count}";
    fn count_waiting(count) "{count} waiting" "대기 {count}";
    fn count_unverified(count) "{count} unverified" "미검증 {count}";
    fn count_passed(count) "{count} passed" "통과 {count}";
    fn and(first, second) "{first}, {second}" "{first}, {second}";
}
