//! Delimited files, workbooks, JSON and XML.

catalogue! {
    "csv-ragged" Error {
        means "A row has more or fewer fields than the first." "필드 수가 첫 행과 다른 행이 있습니다.";
        next "Look for a delimiter or line break in a value that is not quoted." "따옴표 없는 값에 구분자나 줄 바꿈이 있는지 확인하세요.";
        fn ragged(found, declared) "The row has {found} fields, not {declared}." "행의 필드가 {declared}개가 아닌 {found}개입니다.";
    }
    "csv-unclosed-quote" Error {
        means "The file ends inside a quoted value." "따옴표 안에서 파일이 끝납니다.";
        next "The file was cut off, or a quote is stray. Ask the sender to send it again." "파일이 잘렸거나 따옴표가 잘못 들어갔습니다. 재전송을 요청하세요.";
        fn unclosed_quote() "A quote opens in this row and never closes." "이 행에서 열린 따옴표가 닫히지 않습니다.";
    }
    "csv-bad-quote" Error {
        means "Text follows a closing quote, so rows or fields may have run together." "닫는 따옴표 뒤에 글자가 있어 행이나 필드가 합쳐졌을 수 있습니다.";
        next "The sender must double each quote inside a quoted value." "송신 측이 값 안의 따옴표를 두 번 써야 합니다.";
        fn bad_quote(column) "Text follows the closing quote of field {column}." "{column}번째 필드의 닫는 따옴표 뒤에 글자가 있습니다.";
    }
    "header-doubtful" Warning {
        means "The first row could be a header or a record, so a count proves nothing." "첫 행이 헤더인지 레코드인지 알 수 없어 건수가 근거가 되지 않습니다.";
        next "Set `header` under `[csv]` in the profile." "프로필의 `[csv]`에 `header`를 설정하세요.";
        fn header_doubtful(found) "The first row, {found}, was read as a header, but it could be a record." "첫 행 {found}을(를) 헤더로 읽었지만 레코드일 수도 있습니다.";
    }
    "bad-workbook" Error {
        means "A workbook cannot be opened." "통합 문서를 열 수 없습니다.";
        next "Transfer it again in binary mode, or save it as .xlsx without a password." "바이너리 모드로 다시 전송하거나 암호 없이 .xlsx로 저장하세요.";
        fn bad_workbook(why) "The workbook is cut off, damaged or not .xlsx: {why}" "통합 문서가 잘렸거나 손상되었거나 .xlsx가 아닙니다: {why}";
    }
    "bad-json" Error {
        means "A JSON or JSON Lines file is cut off or malformed." "JSON 또는 JSON Lines 파일이 잘렸거나 형식이 틀립니다.";
        next "Ask the sender to send it again." "송신 측에 재전송을 요청하세요.";
        fn bad_json(why) "The JSON is cut off or malformed: {why}." "JSON이 잘렸거나 형식이 틀립니다: {why}.";
    }
    "bad-xml" Error {
        means "An XML file is cut off or malformed." "XML 파일이 잘렸거나 형식이 틀립니다.";
        next "Ask the sender to send it again." "송신 측에 재전송을 요청하세요.";
        fn bad_xml(why) "The XML is cut off or malformed: {why}." "XML이 잘렸거나 형식이 틀립니다: {why}.";
    }
    "records-ambiguous" Warning {
        means "More than one list or sheet could hold the records, or the one named is not there. It is an error when a count or a reconciliation depends on it." "레코드일 수 있는 목록이나 시트가 여럿이거나 지정한 것이 없습니다. 건수 확인이나 대사에 필요하면 오류입니다.";
        next "Set `path` or `sheet` under `[records]` in the profile." "프로필의 `[records]`에 `path` 또는 `sheet`를 설정하세요.";
        fn records_ambiguous(choices) "The records could be any of: {choices}." "레코드 후보가 여럿입니다: {choices}.";
        fn records_absent(declared, choices) "The file has no {declared}. It has: {choices}." "파일에 {declared}이(가) 없습니다. 있는 것: {choices}.";
    }
}

phrases! {
    fn counted_below_header() "rows below the header" "헤더 아래의 행";
    fn counted_rows() "rows; there is no header" "모든 행(헤더 없음)";
    fn counted_in_sheet(rows, sheet) "{rows}, in the sheet {sheet}" "{sheet} 시트에서 {rows}";
    fn counted_items(path) "items of the list {path}" "목록 {path}의 항목";
    fn counted_document() "the document itself" "문서 자체";
    fn counted_lines() "lines that hold a JSON value" "JSON 값이 있는 줄";
    fn counted_elements(path) "the elements {path}" "{path} 요소";
    fn ends_inside(name) "it ends inside <{name}>" "<{name}> 안에서 끝납니다";
    fn wrong_end_tag(name) "</{name}> closes nothing that is open" "</{name}>에 대응하는 여는 태그가 없습니다";
    fn outside_root() "there is content outside the root element" "루트 요소 밖에 내용이 있습니다";
    fn no_root() "there is no root element" "루트 요소가 없습니다";
}
