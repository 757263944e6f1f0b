//! The drop as a whole, its profile, and what any file can suffer.

catalogue! {
    "nothing-processed" Warning {
        means "No file in the drop was ready, so nothing was checked." "준비된 파일이 없어 아무것도 검사하지 않았습니다.";
        next "Add the data files and their completion flags." "데이터 파일과 완료 플래그를 추가하세요.";
        fn nothing_ready(count) "Nothing was checked. Files still waiting: {count}." "아무것도 검사하지 않았습니다. 대기 중인 파일: {count}개.";
        fn no_data() "Nothing was checked: the drop holds no data file." "아무것도 검사하지 않았습니다. 데이터 파일이 없습니다.";
    }
    "flag-missing" Warning {
        means "A file has no completion flag yet, so it may still be in transfer." "완료 플래그가 아직 없어 전송 중일 수 있습니다.";
        next "Wait for the flag, or ask the sender whether the job finished." "플래그를 기다리거나 송신 측에 작업이 끝났는지 확인하세요.";
        fn flag_missing(flag) "Waiting for {flag}." "{flag} 파일을 기다리는 중입니다.";
        fn source_waiting(source) "Waiting for its source, {source}." "원본 {source} 파일을 기다리는 중입니다.";
    }
    "flag-orphan" Warning {
        means "A flag or control file came without its data file." "플래그 또는 컨트롤 파일만 있고 데이터 파일이 없습니다.";
        next "Ask the sender for the data file, or check its name." "송신 측에 데이터 파일을 요청하거나 파일 이름을 확인하세요.";
        fn flag_orphan(flag) "{flag} has no data file." "{flag}에 해당하는 데이터 파일이 없습니다.";
    }
    "flag-overridden" Warning {
        means "The operator had a file checked without its completion flag." "운영자가 완료 플래그 없이 파일을 검사했습니다.";
        next "Confirm with the sender that the transfer finished." "전송이 끝났는지 송신 측에 확인하세요.";
        fn flag_overridden(flag) "Checked without {flag}, at the operator's request." "운영자 요청으로 {flag} 없이 검사했습니다.";
    }
    "profile-invalid" Error {
        means "The profile cannot be used as it is written." "프로필을 그대로 사용할 수 없습니다.";
        next "Mend the setting that the message names." "메시지에 나온 설정을 고치세요.";
        fn profile_syntax(file, line, why) "{file}, line {line}: {why}" "{file} {line}행: {why}";
        fn profile_key(file, line, key, nearest) "{file}, line {line}: there is no key {key}. Did you mean {nearest}?" "{file} {line}행: {key} 키는 없습니다. {nearest} 아닌가요?";
        fn profile_value(file, key, value, wanted) "{file}: {key} cannot be {value}. It takes {wanted}." "{file}: {key}에 {value} 값을 쓸 수 없습니다. 가능한 값: {wanted}.";
        fn profile_needs_file(file, key, name) "{file}: {key} names {name}, which is not in the drop." "{file}: {key}에 지정한 {name} 파일이 없습니다.";
    }
    "profile-conflict" Error {
        means "Two profiles claim one file." "두 프로필이 같은 파일에 적용됩니다.";
        next "Narrow the `match` of one of them." "한쪽의 `match`를 좁히세요.";
        fn profile_conflict(first, second, file) "{first} and {second} both claim {file}." "{first}, {second} 모두 {file}에 적용됩니다.";
    }
    "empty-file" Error {
        means "The file holds no record at all, not even a header." "헤더를 포함해 레코드가 하나도 없습니다.";
        next "Ask the sender to send it again." "송신 측에 재전송을 요청하세요.";
        fn empty_file() "The file is empty." "빈 파일입니다.";
    }
    "bad-gzip" Error {
        means "A gzip file is cut off or damaged." "gzip 파일이 잘렸거나 손상되었습니다.";
        next "Transfer it again, in binary mode." "바이너리 모드로 다시 전송하세요.";
        fn bad_gzip(why) "The gzip stream is cut off or damaged: {why}." "gzip 스트림이 잘렸거나 손상되었습니다: {why}.";
    }
    "input-changed" Error {
        means "The file changed after it was listed or verified." "목록에 오르거나 검증된 뒤 파일이 바뀌었습니다.";
        next "Wait until the transfer has finished, then check it again." "전송이 끝난 뒤 다시 검사하세요.";
        fn input_changed() "The file changed while it was being checked, so its result is void." "검사 도중 파일이 바뀌어 결과가 무효입니다.";
    }
    "input-unreadable" Error {
        means "The file could not be opened or read." "파일을 열거나 읽을 수 없습니다.";
        next "Check its permissions, and that no other program holds it." "권한과 다른 프로그램의 사용 여부를 확인하세요.";
        fn input_unreadable(why) "The file could not be read: {why}" "파일을 읽을 수 없습니다: {why}";
    }
    "limit" Error {
        means "Input is past a stated limit, so it was not checked." "입력이 한도를 넘어 검사하지 않았습니다.";
        next "Check that this is the right file and format, or split it." "파일과 형식이 맞는지 확인하거나 파일을 나누세요.";
        fn limit_record(most) "A record is longer than the limit of {most} bytes." "레코드가 한도 {most}바이트를 넘습니다.";
        fn limit_row(most) "A row or value is longer than the limit of {most} bytes. A quote may be left open." "행 또는 값이 한도 {most}바이트를 넘습니다. 닫히지 않은 따옴표가 있을 수 있습니다.";
        fn limit_fields(most) "There are more fields than the limit of {most}." "필드 수가 한도 {most}개를 넘습니다.";
        fn limit_kinds(most) "There are more kinds of record than the limit of {most}." "레코드 종류가 한도 {most}개를 넘습니다.";
        fn limit_nesting(most) "Nesting is deeper than the limit of {most} levels." "중첩이 한도 {most}단계를 넘습니다.";
        fn limit_size(file, most) "{file} is larger than the limit of {most} bytes." "{file} 크기가 한도 {most}바이트를 넘습니다.";
        fn limit_figures(file, most) "{file} has more figures than the limit of {most}." "{file}의 수치가 한도 {most}개를 넘습니다.";
        fn limit_expanded(most) "It expands past the limit of {most} bytes." "압축을 풀면 한도 {most}바이트를 넘습니다.";
        fn limit_key(most) "Differing records that share one key take more than the limit of {most} bytes. Choose a key with more values." "같은 키를 가진 차이 레코드가 한도 {most}바이트를 넘습니다. 값이 더 다양한 키를 고르세요.";
        fn limit_digits(most) "A sum has more than the limit of {most} digits." "합계가 한도 {most}자리를 넘습니다.";
    }
    "not-verified" Note {
        means "Nothing vouches that the file is whole." "파일이 온전하다는 근거가 없습니다.";
        next "Ask the sender for a trailer or a control file." "송신 측에 트레일러나 컨트롤 파일을 요청하세요.";
        fn not_verified() "No trailer or control file says what the whole file should hold." "파일 전체 내용을 알려 주는 트레일러나 컨트롤 파일이 없습니다.";
        fn not_checked() "Not checked, because the layout or profile cannot be used." "레이아웃 또는 프로필을 사용할 수 없어 검사하지 않았습니다.";
    }
    "variation" Note {
        means "The file differs from a clean one in an ordinary way that changes no value." "값에는 영향이 없는 일반적인 형식 차이가 있습니다.";
        next "Nothing." "조치할 필요가 없습니다.";
        fn gzipped() "The file is gzipped; places count in its content." "gzip 파일입니다. 위치는 압축을 푼 내용 기준입니다.";
        fn converted(encoding) "The file was converted from {encoding} to be read; offsets count in the UTF-8 text." "{encoding}에서 변환해 읽었습니다. 오프셋은 UTF-8 기준입니다.";
        fn bom() "The file starts with a byte order mark." "파일이 BOM으로 시작합니다.";
        fn line_ends(ends) "Lines end with {ends}." "줄 끝이 {ends}입니다.";
        fn no_line_ends() "Records run end to end, with no line ends." "줄 바꿈 없이 레코드가 이어집니다.";
        fn no_final_line_end() "The last line has no line end." "마지막 줄에 줄 바꿈이 없습니다.";
        fn eof_byte() "The file ends with an end-of-file byte (0x1A)." "파일 끝에 EOF 바이트(0x1A)가 있습니다.";
        fn blank_lines() "Blank lines follow the last record." "마지막 레코드 뒤에 빈 줄이 있습니다.";
        fn short_lines(count) "Lines that lack only trailing spaces or filler: {count}." "뒤쪽 공백이나 필러만 빠진 줄: {count}개.";
        fn long_lines(count) "Lines with spaces past the record's end: {count}." "레코드 뒤에 공백이 더 붙은 줄: {count}개.";
        fn wide_padding() "Text is padded with full-width spaces." "텍스트가 전각 공백으로 채워져 있습니다.";
        fn sep_line() "The sep= line is not counted as a row." "sep= 줄은 행으로 세지 않습니다.";
        fn title_rows(count) "Title rows above the table, not counted: {count}." "표 위의 제목 행(세지 않음): {count}개.";
        fn empty_rows(count) "Empty rows, not counted: {count}." "빈 행(세지 않음): {count}개.";
    }
    "header-date" Warning {
        means "The date in the file's header is not the one in its name." "헤더의 날짜가 파일 이름의 날짜와 다릅니다.";
        next "Check that an old file was not sent again under a new name." "예전 파일이 새 이름으로 재전송된 것은 아닌지 확인하세요.";
        fn header_date(declared, found) "The name says {declared}; the header says {found}." "파일 이름은 {declared}, 헤더는 {found}입니다.";
    }
    "archive-renamed" Warning {
        means "An archive of that name holds other bytes, and was kept." "같은 이름의 보관본에 다른 내용이 있어 그대로 두었습니다.";
        next "Find out why two different files came under one name." "같은 이름으로 다른 파일이 온 이유를 확인하세요.";
        fn archive_renamed(taken, path) "{taken} holds other bytes, so this file is archived as {path}." "{taken}에 다른 내용이 있어 {path}(으)로 보관했습니다.";
    }
}

phrases! {
    fn an_encoding() "an encoding's name, such as utf-8, euc-kr, shift_jis or cp037" "utf-8, euc-kr, shift_jis, cp037 같은 인코딩 이름";
    fn one_character() "one ASCII character other than a quote or a line end" "따옴표와 줄 바꿈을 제외한 ASCII 문자 하나";
    fn a_suffix() "the end of a file name, such as .done" ".done 같은 파일 이름의 끝부분";
    fn a_pattern() "a file pattern, such as SALES_*" "SALES_* 같은 파일 패턴";
}
