//! Reconciliation. These are warnings on the source: they make the result NG and leave its verdict alone.

catalogue! {
    "records-differ" Warning {
        means "Source and target do not hold the same records." "원본과 대상의 레코드가 다릅니다.";
        next "Open differences.csv." "differences.csv를 확인하세요.";
        fn records_differ(target, missing, extra, changed) "Against {target}: {missing} missing, {extra} extra, {changed} changed." "{target} 대비 누락 {missing}건, 초과 {extra}건, 변경 {changed}건.";
    }
    "target-missing" Warning {
        means "The profile expects a reconciliation, and one of its files did not come." "프로필은 대사를 요구하지만 필요한 파일이 없습니다.";
        next "Add the file, or check its name." "파일을 추가하거나 이름을 확인하세요.";
        fn target_missing(target) "The target {target} is not in the drop." "대상 {target} 파일이 없습니다.";
        fn nothing_paired(profile) "{profile} asks for a reconciliation, but no source and target pair up. Add the missing file, or set source and target under [reconcile]." "{profile}은(는) 대사를 요구하지만 짝이 되는 원본과 대상이 없습니다. 빠진 파일을 추가하거나 [reconcile]에 source와 target을 설정하세요.";
        fn source_missing(source) "The source {source} is not in the drop." "원본 {source} 파일이 없습니다.";
    }
    "target-failed" Warning {
        means "The target could not be compared." "대상 파일을 비교할 수 없습니다.";
        next "See the target's own findings." "대상 파일의 발견 사항을 확인하세요.";
        fn target_failed(target) "The target {target} failed its own checks." "대상 {target} 파일이 자체 검사에 실패했습니다.";
        fn target_waiting(target) "The target {target} is still waiting." "대상 {target} 파일이 아직 대기 중입니다.";
        fn no_table(file) "{file} has no table to compare." "{file}에는 비교할 표가 없습니다.";
        fn no_such_table(file, table, tables) "{file} has no table {table}. It has: {tables}." "{file}에 {table} 표가 없습니다. 있는 표: {tables}.";
        fn two_targets(targets) "{targets} could each be the target. Set target under [reconcile]." "{targets} 모두 대상일 수 있습니다. [reconcile]에 target을 설정하세요.";
    }
    "column-missing" Warning {
        means "A column that should be compared is not there, or is there twice." "비교할 열이 없거나 중복됩니다.";
        next "Pair it with `columns`, or list it in `ignore`, under `[reconcile]`." "`[reconcile]`의 `columns`로 짝을 짓거나 `ignore`에 넣으세요.";
        fn column_missing(field, target) "{target} has no column for {field}." "{target}에 {field}에 해당하는 열이 없습니다.";
        fn column_repeated(field, target) "{target} has more than one column for {field}." "{target}에 {field}에 해당하는 열이 둘 이상입니다.";
        fn column_unknown(field, key) "The profile's {key} names {field}, which the source does not have." "프로필의 {key}에 지정한 {field}이(가) 원본에 없습니다.";
    }
    "header-unclear" Warning {
        means "A first row that could be a record was read as a header, and the other file does not have it." "레코드일 수 있는 첫 행을 헤더로 읽었는데 상대 파일에는 그 행이 없습니다.";
        next "Set `header` under `[csv]`, or name a `key` under `[reconcile]`." "`[csv]`에 `header`를 설정하거나 `[reconcile]`에 `key`를 지정하세요.";
        fn header_unclear(file) "The first row of {file} was not compared, and could be a record. Set header under [csv]." "{file}의 첫 행은 비교하지 않았는데 레코드일 수 있습니다. [csv]에 header를 설정하세요.";
    }
    "column-extra" Note {
        means "The target has columns that the source does not." "원본에 없는 열이 대상에 있습니다.";
        next "Nothing." "조치할 필요가 없습니다.";
        fn column_extra(columns) "Columns of the target that were not compared: {columns}." "비교하지 않은 대상 열: {columns}.";
    }
    "table-extra" Note {
        means "A file has several kinds of data record, and one reconciliation compares one of them." "파일에 데이터 레코드가 여러 종류 있으며, 대사는 그중 하나만 비교합니다.";
        next "To compare another, name it with `table` under `[reconcile]`." "다른 종류를 비교하려면 `[reconcile]`의 `table`로 지정하세요.";
        fn table_extra(table, file, tables) "Only the {table} records of {file} were compared, not {tables}." "{file}의 {table} 레코드만 비교했습니다. 비교하지 않은 레코드: {tables}.";
    }
    "value-unreadable" Warning {
        means "A number or date cannot be read in its column's convention. It counts as a difference." "열의 표기 방식으로 읽을 수 없는 숫자나 날짜입니다. 차이로 봅니다.";
        next "Export the column in one form, or set `decimal` or `dates` under `[csv]`." "한 가지 형식으로 내보내거나 `[csv]`에 `decimal` 또는 `dates`를 설정하세요.";
        fn value_unreadable(field, count, found) "Values of {field} that cannot be read: {count}, such as {found}." "{field}에서 읽을 수 없는 값: {count}개(예: {found}).";
    }
    "spelling-unclear" Note {
        means "No value in a column shows which convention it uses." "열의 표기 방식을 알려 주는 값이 없습니다.";
        next "Set `decimal` or `dates` under `[csv]`." "`[csv]`에 `decimal` 또는 `dates`를 설정하세요.";
        fn mark_assumed(field, file, mark) "Nothing in {field} of {file} shows its decimal mark; it was read as {mark}." "{file}의 {field}에서 소수점 기호를 알 수 없어 {mark}(으)로 읽었습니다.";
        fn order_unclear(field, file) "Nothing in {field} of {file} shows whether the day or the month comes first." "{file}의 {field}에서 일과 월 중 무엇이 먼저인지 알 수 없습니다.";
    }
    "excel-damage" Warning {
        means "A spreadsheet seems to have treated a code as a number." "스프레드시트가 코드를 숫자로 처리한 것으로 보입니다.";
        next "Export the target again without opening it in a spreadsheet, or import the column as text." "스프레드시트로 열지 말고 다시 내보내거나 열을 텍스트로 가져오세요.";
        fn lost_zeros(field, count, declared, found) "A spreadsheet dropped leading zeros from {field}: {declared} became {found}. Records: {count}." "스프레드시트가 {field}의 앞자리 0을 없앴습니다: {declared} → {found}. {count}건.";
        fn rounded_code(field, count, declared, found) "A spreadsheet rounded {field}: {declared} became {found}. Records: {count}." "스프레드시트가 {field}을(를) 반올림했습니다: {declared} → {found}. {count}건.";
    }
    "text-cut" Warning {
        means "The target holds only the start of some values." "대상에 값의 앞부분만 있습니다.";
        next "Widen the target's column and load again." "대상 열을 넓힌 뒤 다시 적재하세요.";
        fn text_cut(field, count, declared, found) "{field} was cut short: {declared} became {found}. Records: {count}." "{field}이(가) 잘렸습니다: {declared} → {found}. {count}건.";
    }
    "target-short" Warning {
        means "The target lacks exactly the source's last records." "원본의 마지막 레코드들만 대상에 없습니다.";
        next "The load or the export stopped early. Run it again." "적재나 내보내기가 중간에 멈췄습니다. 다시 실행하세요.";
        fn target_short(count) "The target stops early: it lacks the source's last records, {count} of them." "대상이 일찍 끝납니다. 원본의 마지막 {count}건이 없습니다.";
    }
    "loaded-twice" Warning {
        means "The target holds records more often than the source does." "대상에 같은 레코드가 원본보다 많습니다.";
        next "Remove the repeats, and find out why the load ran twice." "중복을 제거하고 적재가 두 번 실행된 이유를 확인하세요.";
        fn loaded_twice(count) "Extra records that repeat one already loaded: {count}." "이미 적재된 레코드를 반복하는 초과 레코드: {count}건.";
    }
    "amount-scale" Warning {
        means "Every amount is off by the same power of ten." "모든 금액이 같은 10의 거듭제곱만큼 다릅니다.";
        next "Check the implied decimals in the layout and in the load." "레이아웃과 적재의 소수 자릿수를 확인하세요.";
        fn amounts_larger(field, factor) "Every {field} in the target is {factor} times the source's." "대상의 모든 {field}이(가) 원본의 {factor}배입니다.";
        fn amounts_smaller(field, factor) "Every {field} in the source is {factor} times the target's." "원본의 모든 {field}이(가) 대상의 {factor}배입니다.";
    }
    "amount-sign" Warning {
        means "Every changed amount differs only by its sign." "변경된 금액이 모두 부호만 다릅니다.";
        next "Check how the load treats signs, debits and credits." "적재 시 부호와 차변·대변 처리를 확인하세요.";
        fn amount_sign(field, count) "{field} has the opposite sign in the target. Records: {count}." "대상의 {field} 부호가 반대입니다. {count}건.";
    }
}
