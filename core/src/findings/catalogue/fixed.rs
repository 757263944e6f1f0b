//! Fixed-length files: their records, values, order and trailers.

catalogue! {
    "record-length" Error {
        means "A record is not as long as the layout says." "레코드 길이가 레이아웃과 다릅니다.";
        next "If every record is off, mend the layout. If not, ask the sender to send the file again." "모든 레코드가 다르면 레이아웃을 고치고, 아니면 재전송을 요청하세요.";
        fn too_short(found, declared, lost) "The record has {found} bytes, not {declared}: it stops before the end of {lost}." "레코드가 {declared}바이트가 아닌 {found}바이트로, {lost} 필드가 끝나기 전에 멈춥니다.";
        fn too_long(found, declared) "The record has {found} bytes, not {declared}." "레코드가 {declared}바이트가 아닌 {found}바이트입니다.";
        fn blank_line() "A blank line stands among the records." "레코드 사이에 빈 줄이 있습니다.";
        fn line_break(inside) "A line break inside {inside} splits the record in two." "{inside} 안의 줄 바꿈이 레코드를 둘로 나눕니다.";
        fn layout_off(found, declared, off) "Every record of this kind has {found} bytes, but the layout adds up to {declared}: the layout is {off} bytes off." "이 종류의 레코드는 모두 {found}바이트인데 레이아웃은 {declared}바이트입니다. 레이아웃이 {off}바이트 어긋납니다.";
        fn cut_record(found, declared) "The file was cut off in transfer: its last record has {found} of {declared} bytes." "전송 중 파일이 잘렸습니다. 마지막 레코드가 {declared}바이트 중 {found}바이트뿐입니다.";
    }
    "width-unit" Error {
        means "Records fit the layout only when counted in another unit, so fields would be cut in the wrong place." "다른 단위로 세어야 레이아웃에 맞으므로 필드가 엉뚱한 곳에서 잘립니다.";
        next "Ask for the file as it was before conversion, or set `widths` as the message says." "변환 전 파일을 요청하거나 메시지대로 `widths`를 설정하세요.";
        fn converted_after_padding(found, declared, before, now) "The record has {found} bytes, but would have {declared} in {before}: the file was converted to {now} after it was padded." "레코드는 {found}바이트지만 {before}로는 {declared}바이트입니다. 자릿수를 맞춘 뒤 {now}로 변환된 파일입니다.";
        fn padded_by_characters(found, declared) "The record has {found} bytes but {declared} characters: it was padded by characters. Set widths = \"chars\" if that is agreed." "레코드는 {found}바이트, {declared}글자입니다. 글자 수로 자릿수를 맞췄습니다. 합의된 방식이면 widths = \"chars\"로 설정하세요.";
        fn trimmed_and_shifted(field, shift) "{field} starts late by just the bytes that the characters before it add ({shift}): the lines were padded by characters or before a conversion, then trimmed. Set widths = \"chars\" if that is agreed, or widths = \"bytes\" if the spaces are the value's." "{field}이(가) 앞 글자들이 늘린 만큼인 {shift}바이트 늦게 시작합니다. 글자 수로 또는 변환 전에 자릿수를 맞춘 뒤 공백을 잘라낸 파일입니다. 합의된 방식이면 widths = \"chars\", 공백이 값의 일부이면 widths = \"bytes\"로 설정하세요.";
        fn padded_by_bytes(found, declared) "The record has {found} characters but {declared} bytes: it was padded by bytes. Set widths = \"bytes\"." "레코드는 {found}글자, {declared}바이트입니다. 바이트로 자릿수를 맞췄습니다. widths = \"bytes\"로 설정하세요.";
    }
    "bad-framing" Error {
        means "A record's length cannot be read, so no later record can be found." "레코드 길이를 읽을 수 없어 이후 레코드를 찾을 수 없습니다.";
        next "Check `framing` in the profile, and that the file was sent in binary mode." "프로필의 `framing`과 바이너리 모드 전송 여부를 확인하세요.";
        fn bad_descriptor(found) "The bytes {found} are no valid length for a record or block." "바이트 {found}은(는) 올바른 레코드 또는 블록 길이가 아닙니다.";
    }
    "unknown-record" Error {
        means "A record has a code that the layout does not know." "레이아웃에 없는 코드의 레코드입니다.";
        next "Add the record to the layout, or ask the sender what it is." "레이아웃에 레코드를 추가하거나 송신 측에 문의하세요.";
        fn unknown_record(found, codes) "The record that starts {found} has none of the layout's codes: {codes}." "{found}(으)로 시작하는 레코드는 레이아웃의 코드({codes})에 없습니다.";
    }
    "header-missing" Error {
        means "A header that the layout declares is not there." "레이아웃에 정의된 헤더가 없습니다.";
        next "The file's start may be lost. Ask the sender to send it again." "파일 앞부분이 유실되었을 수 있습니다. 재전송을 요청하세요.";
        fn header_missing(record) "Missing before this record: {record}." "이 레코드 앞에 {record}이(가) 있어야 합니다.";
    }
    "trailer-missing" Error {
        means "A trailer that should close the file or a group is not there." "파일이나 그룹을 닫는 트레일러가 없습니다.";
        next "The file was probably cut off in transfer. Ask the sender to send it again." "전송 중 잘렸을 가능성이 큽니다. 재전송을 요청하세요.";
        fn trailer_missing(record) "Missing before this record: {record}." "이 레코드 앞에 {record}이(가) 있어야 합니다.";
        fn ends_early(record) "The file ends without {record}: it was cut off in transfer." "{record} 없이 파일이 끝납니다. 전송 중 잘렸습니다.";
        fn ends_inside(record) "The file ends inside a record, without {record}: it was cut off in transfer." "{record} 없이 레코드 중간에서 파일이 끝납니다. 전송 중 잘렸습니다.";
    }
    "after-trailer" Error {
        means "Records follow the file's trailer." "파일 트레일러 뒤에 레코드가 있습니다.";
        next "Two files may have been joined. Ask the sender for each on its own." "두 파일이 합쳐졌을 수 있습니다. 따로 보내 달라고 요청하세요.";
        fn after_trailer(record) "The trailer is followed by {record}." "트레일러 뒤에 {record}이(가) 있습니다.";
    }
    "record-order" Error {
        means "A record is missing, repeated or out of order." "레코드가 빠졌거나 중복되었거나 순서가 틀립니다.";
        next "Ask the sender to send the file again." "송신 측에 재전송을 요청하세요.";
        fn out_of_order(record) "Repeated or out of order: {record}." "{record}은(는) 여기에 올 수 없습니다. 중복되었거나 순서가 틀립니다.";
        fn record_missing(record) "The layout needs {record} here." "레이아웃상 여기에 {record}이(가) 필요합니다.";
    }
    "bad-number" Error {
        means "A number field holds something else." "숫자 필드에 숫자가 아닌 값이 있습니다.";
        next "Check the field's type and position in the layout. If they are right, the sender must mend the value." "레이아웃의 타입과 위치를 확인하세요. 맞다면 송신 측이 값을 고쳐야 합니다.";
        fn bad_number(field, found, declared) "{field} holds {found}, which is no number of the type {declared}." "{field}의 값 {found}은(는) {declared} 타입의 숫자가 아닙니다.";
    }
    "bad-date" Error {
        means "A date field holds a day that does not exist." "날짜 필드에 존재하지 않는 날짜가 있습니다.";
        next "Check the date's form in the layout. If it is right, the sender must mend the value." "레이아웃의 날짜 형식을 확인하세요. 맞다면 송신 측이 값을 고쳐야 합니다.";
        fn bad_date(field, found, declared) "{field} holds {found}, which is no date of the form {declared}." "{field}의 값 {found}은(는) {declared} 형식의 날짜가 아닙니다.";
    }
    "bad-encoding" Error {
        means "Text is not valid in the file's encoding." "파일의 인코딩으로 올바르지 않은 텍스트입니다.";
        next "If the encoding is wrong, choose another. If it is right, the sender must cut values between characters." "인코딩이 틀렸다면 바꾸세요. 맞다면 송신 측이 글자 경계에서 값을 잘라야 합니다.";
        fn half_character(field, encoding, found) "{field} ends in half a character of {encoding} ({found}): the value was cut at the field's width." "{field} 끝에 {encoding} 글자의 절반({found})만 있습니다. 필드 폭에서 값이 잘렸습니다.";
        fn undecodable(field, encoding, found) "{field} holds bytes that are not {encoding}: {found}." "{field}에 {encoding}이(가) 아닌 바이트가 있습니다: {found}.";
        fn undecodable_text(encoding, found) "The file holds bytes that are not {encoding}: {found}." "파일에 {encoding}이(가) 아닌 바이트가 있습니다: {found}.";
        fn not_text() "The file is a workbook or a zip archive under another name, not text." "이 파일은 텍스트가 아니라 이름만 바뀐 통합 문서나 zip 파일입니다.";
        fn really_utf8(declared) "The profile says {declared}, but the file is UTF-8, and its text would be garbled." "프로필은 {declared}이지만 파일은 UTF-8이어서 글자가 깨집니다.";
        fn unwritable(field, found, encoding) "{field} holds {found}, which {encoding} cannot write." "{field}의 값 {found}은(는) {encoding}(으)로 쓸 수 없습니다.";
    }
    "encoding-doubtful" Warning {
        means "The values do not settle the encoding, so their text may be garbled." "값만으로는 인코딩을 확정할 수 없어 글자가 깨졌을 수 있습니다.";
        next "Look at those values, and state the encoding in the profile." "해당 값을 확인하고 프로필에 인코딩을 지정하세요.";
        fn katakana_doubtful(found) "{found} is a guess from bytes that half-width katakana shares with other alphabets." "{found}은(는) 반각 가타카나와 다른 문자가 함께 쓰는 바이트로 추정한 인코딩입니다.";
        fn maybe_utf8(declared) "The file was read as {declared}, but the little text that it has outside ASCII is also valid UTF-8." "{declared}(으)로 읽었지만 ASCII가 아닌 몇 안 되는 글자는 UTF-8로도 올바릅니다.";
        fn encoding_doubtful(found) "{found} is a guess from very little text." "{found}은(는) 아주 적은 글자로 추정한 인코딩입니다.";
    }
    "bad-value" Error {
        means "A field holds a value that its rule does not allow." "규칙이 허용하지 않는 값입니다.";
        next "Ask the sender to mend the value, or add it to the rule." "송신 측에 수정을 요청하거나 규칙에 값을 추가하세요.";
        fn bad_value(field, found, declared) "{field} holds {found}; the layout asks for {declared}." "{field}의 값은 {found}인데 레이아웃 규칙은 {declared}입니다.";
    }
    "sequence" Error {
        means "A sequence number does not follow the one before it." "일련번호가 이어지지 않습니다.";
        next "A record may be lost or doubled. Ask the sender to send the file again." "레코드가 유실되거나 중복되었을 수 있습니다. 재전송을 요청하세요.";
        fn sequence(field, found, declared) "{field} is {found} where {declared} should come next." "{field}은(는) {declared} 차례인데 {found}입니다.";
    }
    "check-digit" Error {
        means "A check digit does not fit the digits that it guards." "검증 숫자가 맞지 않습니다.";
        next "The number was mistyped or damaged. The sender must mend it." "번호가 잘못 입력되었거나 손상되었습니다. 송신 측이 고쳐야 합니다.";
        fn check_digit(field, declared, over, found) "{field} is {declared}, but {over} gives {found}." "{field}은(는) {declared}인데 {over}(으)로 계산하면 {found}입니다.";
    }
    "field-mismatch" Error {
        means "A field does not repeat the one that it should, as in a trailer of another batch." "반복되어야 할 필드의 값이 다릅니다. 다른 배치의 트레일러일 수 있습니다.";
        next "Ask the sender to send the file again." "송신 측에 재전송을 요청하세요.";
        fn field_mismatch(field, found, other, declared) "{field} is {found}, but {other} is {declared}." "{field}은(는) {found}인데 {other}은(는) {declared}입니다.";
    }
    "trailer-count" Error {
        means "A control count is not the number of records." "컨트롤 건수가 실제 레코드 수와 다릅니다.";
        next "Records were lost or added. Ask the sender to send the file again." "레코드가 유실되거나 추가되었습니다. 재전송을 요청하세요.";
        fn trailer_count(field, declared, found, difference) "{field} declares {declared}; the file has {found} ({difference})." "{field}에는 {declared}건, 실제는 {found}건입니다({difference}).";
        fn blank_count(field, found) "{field} is blank, so it vouches for nothing. The file has {found}." "{field}이(가) 비어 있어 근거가 되지 않습니다. 실제는 {found}건입니다.";
    }
    "trailer-total" Error {
        means "A control total is not the sum of the records." "컨트롤 합계가 실제 합계와 다릅니다.";
        next "An amount changed, or records were lost or added. Ask the sender to send the file again." "금액이 바뀌었거나 레코드가 유실 또는 추가되었습니다. 재전송을 요청하세요.";
        fn trailer_total(field, declared, found, difference) "{field} declares {declared}; the records add up to {found} ({difference})." "{field}에는 {declared}, 실제 합계는 {found}입니다({difference}).";
        fn blank_total(field, found) "{field} is blank, so it vouches for nothing. The records add up to {found}." "{field}이(가) 비어 있어 근거가 되지 않습니다. 실제 합계는 {found}입니다.";
    }
    "trailer-unchecked" Warning {
        means "A trailer has a figure that no rule checks, so the file is not verified." "검사 규칙이 없는 트레일러 수치가 있어 검증되지 않았습니다.";
        next "Give the field a rule in the layout's `check` column, or `none` if it only informs." "레이아웃의 `check` 열에 규칙을 넣거나, 참고용이면 `none`으로 표시하세요.";
        fn trailer_unchecked(field) "No rule checks the trailer's {field}." "트레일러의 {field}을(를) 검사하는 규칙이 없습니다.";
        fn trailer_set_aside(found) "The last line, {found}, was set aside as a trailer. The layout does not describe it, so it proves nothing." "마지막 줄 {found}을(를) 트레일러로 분리했습니다. 레이아웃에 정의가 없어 근거가 되지 않습니다.";
    }
    "header-set-aside" Note {
        means "The layout lists only the data record, and the first line has a code of its own." "레이아웃에 데이터 레코드만 있고 첫 줄의 코드가 다릅니다.";
        next "Add the header to the layout." "레이아웃에 헤더를 추가하세요.";
        fn header_set_aside(found) "The first line, {found}, was set aside as a header." "첫 줄 {found}을(를) 헤더로 분리했습니다.";
    }
}

phrases! {
    fn the_header(name) "the header {name}" "헤더 {name}";
    fn the_trailer(name) "the trailer {name}" "트레일러 {name}";
    fn the_record(name) "the record {name}" "레코드 {name}";
    fn a_trailer() "a trailer to match its header" "헤더에 대응하는 트레일러";
    fn counted_data() "data records, without headers and trailers" "헤더와 트레일러를 뺀 데이터 레코드";
}
