//! Control files, and figures inside flags.

catalogue! {
    "control-count" Error {
        means "The control file's count is not the number of records." "컨트롤 파일의 건수가 실제 레코드 수와 다릅니다.";
        next "Ask the sender to send the file again. If their count includes headers and trailers, set `counts = \"all\"` under `[control]`." "재전송을 요청하세요. 건수에 헤더와 트레일러가 포함된다면 `[control]`에 `counts = \"all\"`을 설정하세요.";
        fn count(file, declared, found, counted) "{file} declares {declared} records; the file has {found}, counting {counted}." "{file}에는 {declared}건, 실제는 {found}건입니다(기준: {counted}).";
    }
    "control-total" Error {
        means "The control file's total is not the sum of the records." "컨트롤 파일의 합계가 실제 합계와 다릅니다.";
        next "Ask the sender to send the file again." "송신 측에 재전송을 요청하세요.";
        fn total(file, declared, field, found) "{file} declares a total of {declared}; {field} adds up to {found}." "{file}의 합계는 {declared}, {field}의 실제 합계는 {found}입니다.";
        fn total_unreadable(file, field, count) "{file} declares a total, but values of {field} are no numbers: {count} of them." "{file}에 합계가 있지만 {field}의 값 {count}개가 숫자가 아닙니다.";
    }
    "control-size" Error {
        means "The control file's size is not the file's." "컨트롤 파일의 크기가 실제 크기와 다릅니다.";
        next "The file was cut off, or sent in text mode. Transfer it again in binary mode." "파일이 잘렸거나 텍스트 모드로 전송되었습니다. 바이너리 모드로 다시 전송하세요.";
        fn size(file, declared, found) "{file} declares {declared} bytes; the file has {found}." "{file}에는 {declared}바이트, 실제는 {found}바이트입니다.";
    }
    "control-checksum" Error {
        means "The control file's checksum is not the file's." "컨트롤 파일의 체크섬이 실제와 다릅니다.";
        next "The bytes changed, perhaps only their line ends. Transfer the file again in binary mode." "바이트가 바뀌었습니다(줄 끝만 바뀌었을 수도 있습니다). 바이너리 모드로 다시 전송하세요.";
        fn checksum(file, algorithm, declared, found) "{file} declares the {algorithm} {declared}; the file has {found}." "{file}의 {algorithm}은(는) {declared}, 실제는 {found}입니다.";
    }
    "control-unreadable" Error {
        means "A control file cannot be understood, or is about another file." "컨트롤 파일을 이해할 수 없거나 다른 파일에 대한 것입니다.";
        next "Ask the sender for a form such as `count=20`." "`count=20` 같은 형식으로 보내 달라고 요청하세요.";
        fn no_figure(file) "{file} holds no count, total, size or checksum." "{file}에 건수, 합계, 크기, 체크섬이 없습니다.";
        fn bad_figure(file, found) "{file} has a figure that cannot be read: {found}." "{file}에 읽을 수 없는 수치가 있습니다: {found}.";
        fn other_file(file, found) "{file} is about another file: {found}." "{file}은(는) 다른 파일({found})에 대한 것입니다.";
    }
    "control-unchecked" Warning {
        means "Part of a control file proves nothing, so the file is not verified." "컨트롤 파일의 일부가 근거가 되지 않아 검증되지 않았습니다.";
        next "Add the setting that the message names, or ask the sender for a checksum." "메시지에 나온 설정을 추가하거나 체크섬을 요청하세요.";
        fn unknown_figure(file, found) "{file} has a figure whose meaning is not known: {found}. List its key in ignore under [control] if it only informs." "{file}에 의미를 알 수 없는 수치가 있습니다: {found}. 참고용이면 [control]의 ignore에 키를 넣으세요.";
        fn count_or_time(file, found) "{file} has {found} after a date. It may be a time, or a count that is not the file's." "{file}의 날짜 뒤에 {found}이(가) 있습니다. 시각일 수도 있고 실제와 다른 건수일 수도 있습니다.";
        fn total_or_date(file, found) "{file} has {found} after the count. It may be a date, or a total that is not the file's." "{file}의 건수 뒤에 {found}이(가) 있습니다. 날짜일 수도 있고 실제와 다른 합계일 수도 있습니다.";
        fn no_amount(file, declared) "{file} declares a total of {declared}, but not of which field. Set amount under [control]." "{file}의 합계 {declared}이(가) 어느 필드의 것인지 알 수 없습니다. [control]에 amount를 설정하세요.";
        fn implied_decimals(file, declared, found, decimals) "{file} declares {declared} and the records add up to {found}. Set decimals = {decimals} under [control] if the point is implied." "{file}에는 {declared}, 실제 합계는 {found}입니다. 소수점이 생략된 것이면 [control]에 decimals = {decimals}을(를) 설정하세요.";
        fn count_doubtful(file, declared) "{file} declares {declared} records, but the first row could be a header or a record. Set header under [csv]." "{file}에는 {declared}건이지만 첫 행이 헤더인지 레코드인지 알 수 없습니다. [csv]에 header를 설정하세요.";
        fn header_decides() "The control figures agree, but the first row could be a record that the outputs leave out. Set header under [csv]." "컨트롤 수치는 일치하지만 첫 행이 출력에서 빠지는 레코드일 수 있습니다. [csv]에 header를 설정하세요.";
        fn count_alone() "The count agrees, but the last line has no line end, so its last value may be cut off." "건수는 맞지만 마지막 줄에 줄 바꿈이 없어 마지막 값이 잘렸을 수 있습니다.";
    }
    "control-note" Note {
        means "A flag or control file holds a word, date or time, which is not checked." "플래그나 컨트롤 파일에 검사하지 않는 단어, 날짜, 시각이 있습니다.";
        next "Nothing." "조치할 필요가 없습니다.";
        fn remarks(file, found) "{file} also says {found}." "{file}의 기타 내용: {found}.";
    }
}

phrases! {
    fn counted_all() "every record, with headers and trailers" "헤더와 트레일러를 포함한 모든 레코드";
}
