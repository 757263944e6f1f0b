//! DFSORT statements, and writing interface files.

catalogue! {
    "statement-invalid" Error {
        means "A DFSORT statement is wrong, or asks for something that is not supported." "DFSORT 제어문이 잘못되었거나 지원하지 않는 기능을 사용합니다.";
        next "Mend the statement at the line and column given." "표시된 줄과 열의 제어문을 고치세요.";
        fn statement(line, column, why) "line {line}, column {column}: {why}" "{line}줄 {column}열: {why}";
    }
    "statement-remark" Warning {
        means "A remark looks like operands. A blank ends the operands, so DFSORT does not act on it either." "주석이 피연산자처럼 보입니다. 공백에서 피연산자가 끝나므로 DFSORT도 이를 실행하지 않습니다.";
        next "If it is meant to be run, remove the blank before it." "실행해야 하는 내용이면 앞의 공백을 지우세요.";
        fn remark(line, column, found) "line {line}, column {column}: {found} follows a blank, so it is only a remark." "{line}줄 {column}열: {found}은(는) 공백 뒤에 있어 주석일 뿐입니다.";
    }
    "lrecl-mismatch" Error {
        means "The records that the statements build are not as long as the profile's `lrecl`." "제어문이 만드는 레코드의 길이가 프로필의 `lrecl`과 다릅니다.";
        next "End BUILD with a blank in the last column, such as 133:X, or change `lrecl`." "133:X처럼 마지막 열의 공백으로 BUILD를 끝내거나 `lrecl`을 바꾸세요.";
        fn lrecl(output, found, declared) "The records of {output} are built with {found} bytes, but lrecl is {declared}. Make BUILD end in column {declared}, or change lrecl." "{output}의 레코드는 {found}바이트이지만 lrecl은 {declared}입니다. BUILD가 {declared}열에서 끝나게 하거나 lrecl을 바꾸세요.";
    }
    "value-cut" Error {
        means "A value would lose characters, digits, its sign or its decimal point in the output." "출력에서 값의 글자, 숫자, 부호 또는 소수점이 사라집니다.";
        next "Widen the field or mend the value. For DFSORT statements, `allow_cut` under `[reformat]` accepts the loss." "필드를 넓히거나 값을 고치세요. DFSORT 제어문에서는 `[reformat]`의 `allow_cut`으로 손실을 허용할 수 있습니다.";
        fn cut(field, found, needed, option, declared) "{field} holds {found}, which needs {needed} bytes, but has {option}={declared}. Raise {option}, or set allow_cut = true." "{field}의 값 {found}에는 {needed}바이트가 필요하지만 {option}={declared}입니다. {option}을(를) 늘리거나 allow_cut = true로 설정하세요.";
        fn splits(field, found) "{field} starts or ends inside the character {found}. Move its edge, or set allow_cut = true to blank that character." "{field}의 경계가 글자 {found}의 중간에 있습니다. 경계를 옮기거나 allow_cut = true로 그 글자를 공백으로 바꾸세요.";
        fn splits_quotes(field, found) "{field} meets its delimiter inside the quoted value {found}. Add PAIR=QUOTE, or set allow_cut = true." "{field}의 구분자가 따옴표로 묶인 값 {found} 안에 있습니다. PAIR=QUOTE를 추가하거나 allow_cut = true로 설정하세요.";
        fn number_lost(field, found, why) "{field} holds {found}, {why}, or set allow_cut = true." "{field}의 값 {found}: {why} 또는 allow_cut = true로 설정하세요.";
        fn too_wide(field, found, needed, unit, declared) "{field} holds {found}, which takes {needed} {unit}; the field has {declared}. Shorten the value." "{field}의 값 {found}은(는) {needed}{unit}이지만 필드는 {declared}입니다. 값을 줄이세요.";
        fn does_not_fit(field, found, declared) "{field} holds {found}, which {declared} cannot hold in full. Mend the value or the layout." "{field}의 값 {found}은(는) {declared}에 온전히 들어가지 않습니다. 값이나 레이아웃을 고치세요.";
        fn no_room(field, found, record) "{field} holds {found}, for which this form of {record} has no room. Empty the cell, or mend the values that decide the form." "{field}의 값 {found}은(는) 이 형태의 {record}에 들어갈 자리가 없습니다. 칸을 비우거나 형태를 정하는 값을 고치세요.";
    }
    "number-doubtful" Warning {
        means "A sort key or a condition reads a field as a number that is not what the field shows." "정렬 키나 조건이 필드에 보이는 것과 다른 숫자로 필드를 읽습니다.";
        next "Check the field's position and format, and omit records that hold no number there." "필드의 위치와 형식을 확인하고, 그 자리에 숫자가 없는 레코드는 제외하세요.";
        fn number_doubtful(field, found, why) "{field} holds {found}, {why}, or set allow_cut = true." "{field}의 값 {found}: {why} 또는 allow_cut = true로 설정하세요.";
    }
    "record-short" Error {
        means "A variable-length record ends before a field that the statements use." "가변 길이 레코드가 제어문이 쓰는 필드보다 먼저 끝납니다.";
        next "Add VLFILL or VTOF to the OUTFIL, or first omit short records by their length, which is 1,2,BI." "OUTFIL에 VLFILL이나 VTOF를 추가하거나, 길이(1,2,BI)로 짧은 레코드를 먼저 제외하세요.";
        fn record_short(field, found) "The record has {found} bytes with its RDW, so it lacks the field {field}." "레코드가 RDW 포함 {found}바이트여서 필드 {field}이(가) 없습니다.";
    }
    "framing-unfit" Error {
        means "Records cannot be told apart in the input, or could not be in the output." "입력 또는 출력에서 레코드를 구분할 수 없습니다.";
        next "Set the framing, the encoding or the record length as the message says." "메시지대로 framing, encoding 또는 레코드 길이를 지정하세요.";
        fn length_unknown() "The file has no line ends. State its record length with a statement such as RECORD TYPE=F,LENGTH=80." "파일에 줄 끝이 없습니다. RECORD TYPE=F,LENGTH=80 같은 제어문으로 레코드 길이를 지정하세요.";
        fn holds_line_end(field) "A record of {field} would hold a line end, which splits it in two. Remove the line break, or set framing = \"fixed\"." "{field}의 레코드에 줄 끝 바이트가 들어가 둘로 나뉩니다. 줄 바꿈을 없애거나 framing = \"fixed\"로 설정하세요.";
        fn holds_control(field, found) "{field} holds {found}, whose line break or control character cannot stand in a record." "{field}의 값 {found}에 레코드에 넣을 수 없는 줄 바꿈이나 제어 문자가 있습니다.";
        fn too_long_for_descriptor(most) "The record is longer than the {most} bytes that a descriptor can state." "레코드가 기술어로 나타낼 수 있는 {most}바이트보다 깁니다.";
        fn not_records() "The statements need lines or records, and this format has neither. Narrow the profile's match." "제어문은 줄이나 레코드에만 쓸 수 있습니다. 프로필의 match를 좁히세요.";
        fn not_delimited() "Statements can only be generated from a delimited file with at most 1,000 columns." "제어문은 열이 1,000개 이하인 구분자 파일에서만 만들 수 있습니다.";
        fn not_by_bytes(encoding) "Records cannot be padded by bytes in {encoding}. Choose another encoding." "{encoding}에서는 레코드를 바이트 단위로 채울 수 없습니다. 다른 인코딩을 고르세요.";
    }
    "sort-limit" Error {
        means "The records to be sorted take more room than the limit." "정렬할 레코드가 한도보다 큽니다.";
        next "Drop records with INCLUDE or OMIT, or shorten them with INREC and widen them again with OUTREC." "INCLUDE나 OMIT으로 레코드를 줄이거나, INREC으로 짧게 만든 뒤 OUTREC으로 다시 늘리세요.";
        fn sort_limit(most) "The records to be sorted take, with their keys, more than the limit of {most} bytes." "정렬할 레코드와 키가 한도인 {most}바이트를 넘습니다.";
    }
    "value-missing" Error {
        means "The layout needs a value that neither a table nor the profile gives." "레이아웃에 필요한 값이 표에도 프로필에도 없습니다.";
        next "Add the column, or give the value in `header` under `[write]`." "열을 추가하거나 `[write]`의 `header`에 값을 지정하세요.";
        fn no_column(field, columns) "There is no column for {field}. The table has: {columns}." "{field}에 해당하는 열이 없습니다. 표의 열: {columns}.";
        fn two_columns(field) "More than one column could be {field}." "{field}에 해당하는 열이 둘 이상입니다.";
        fn no_value(field, record) "Nothing gives {field} of {record}. Give it in header under [write]; \"\" leaves it blank." "{record}의 {field} 값이 없습니다. [write]의 header에 지정하세요. \"\"는 공백으로 둡니다.";
        fn never_blank(field, declared) "{field} is empty, but {declared} cannot be blank." "{field}이(가) 비어 있지만 {declared}은(는) 공백일 수 없습니다.";
        fn no_such_field(field, names) "The profile's header gives {field}, which the layout does not have. It has: {names}." "프로필의 header에 있는 {field}이(가) 레이아웃에 없습니다. 레이아웃의 필드: {names}.";
        fn table_unfit(table) "Nothing was written, because {table} belongs to the same file and is not ready." "같은 파일에 속한 {table}이(가) 준비되지 않아 아무것도 쓰지 않았습니다.";
        fn mark_unclear(field) "Nothing in {field} shows whether its marks stand before decimals or thousands. Set decimal under [csv]." "{field}의 기호가 소수점인지 천 단위 구분인지 알 수 없습니다. [csv]의 decimal을 설정하세요.";
        fn dates_unclear(field) "Nothing in {field} shows whether the day or the month comes first. Set dates under [csv]." "{field}에서 일과 월의 순서를 알 수 없습니다. [csv]의 dates를 설정하세요.";
    }
    "row-misplaced" Error {
        means "A row has no place in the file that is being written." "행이 들어갈 자리가 파일에 없습니다.";
        next "Give each row the `_row` of its parent as `_parent`, and keep rows in the order of their parents." "각 행의 `_parent`에 상위 행의 `_row`를 넣고, 행을 상위 행의 순서대로 두세요.";
        fn misplaced(record) "The layout has no place for this {record}: its _parent is missing or out of order, or there can be only one." "이 {record}이(가) 들어갈 자리가 없습니다. _parent가 없거나 순서가 틀렸거나, 하나만 올 수 있습니다.";
        fn mistaken(record) "Written as {record}, these values would be read back as another kind of record." "이 값들을 {record}(으)로 쓰면 다른 종류의 레코드로 읽힙니다.";
        fn two_tables(first, second) "{first} and {second} are the same table of one file." "{first}와(과) {second}은(는) 한 파일의 같은 표입니다.";
    }
    "written-otherwise" Warning {
        means "The written file does not hold just what was given." "쓴 파일의 내용이 주어진 값과 똑같지는 않습니다.";
        next "Check that this is meant before you send the file." "파일을 보내기 전에 의도한 것인지 확인하세요.";
        fn unused(columns) "Columns that the layout has no field for, and that were not written: {columns}." "레이아웃에 필드가 없어 쓰지 않은 열: {columns}.";
        fn left_blank(record, names) "Fields of {record} that nothing gives, and that were left blank: {names}." "값이 없어 공백으로 둔 {record}의 필드: {names}.";
        fn recomputed(field, declared, found) "{field} was given as {declared}, but the records give {found}, which was written." "{field}은(는) {declared}(으)로 주어졌지만 레코드로 계산한 {found}을(를) 썼습니다.";
        fn mark_assumed(field, mark) "Nothing in {field} shows its decimal mark; it was read as {mark}. Set decimal under [csv]." "{field}의 소수점 기호를 알 수 없어 {mark}(으)로 읽었습니다. [csv]의 decimal을 설정하세요.";
    }
    "written" Note {
        means "A file was made from this one." "이 파일로 다른 파일을 만들었습니다.";
        next "Nothing." "조치할 것이 없습니다.";
        fn reformatted(output, count, encoding) "Reformatted into {output}, in {encoding}. Records: {count}." "{output}({encoding})(으)로 변환했습니다. 레코드: {count}건.";
        fn written(output, count, encoding) "Written as {output}, in {encoding}, and read back with the layout. Data records: {count}." "{output}({encoding})(으)로 쓰고 레이아웃으로 다시 읽어 확인했습니다. 데이터 레코드: {count}건.";
    }
}

phrases! {
    fn expected(wanted, found) "{wanted} should stand here, not {found}." "여기에는 {found}이(가) 아니라 {wanted}이(가) 와야 합니다.";
    fn lacks(what, wanted) "{what} needs {wanted}." "{what}에는 {wanted}이(가) 필요합니다.";
    fn unsupported(found, known) "{found} is not supported here. These are: {known}." "여기서는 {found}을(를) 지원하지 않습니다. 지원 항목: {known}.";
    fn twice(found) "{found} is given twice." "{found}이(가) 두 번 나옵니다.";
    fn clash(found, other) "{found} cannot go with {other}." "{found}은(는) {other}와(과) 함께 쓸 수 없습니다.";
    fn unclosed(mark) "This {mark} is never closed. A blank ends the operands, and a line goes on only after a comma." "이 {mark}이(가) 닫히지 않았습니다. 공백에서 피연산자가 끝나며, 쉼표 뒤에서만 다음 줄로 이어집니다.";
    fn not_continued() "The statement should go on, but no line follows." "제어문이 이어져야 하지만 다음 줄이 없습니다.";
    fn undefined(found) "{found} is not defined by the PARSE of this statement." "{found}은(는) 이 제어문의 PARSE에 정의되어 있지 않습니다.";
    fn column_taken(column, built) "Column {column} is already built: the items before it end in column {built}." "{column}열은 이미 채워졌습니다. 앞 항목이 {built}열에서 끝납니다.";
    fn past_end(end, length) "The field ends at byte {end}, but the record has {length} here." "필드는 {end}바이트에서 끝나지만 여기서 레코드는 {length}바이트입니다.";
    fn too_much(most) "This is past the limit of {most}." "한도인 {most}을(를) 넘습니다.";
    fn unencodable(found, encoding) "{encoding} cannot write {found}." "{encoding}(으)로는 {found}을(를) 쓸 수 없습니다.";
    fn no_operation() "Nothing says whether to copy or to sort. Add OPTION COPY or SORT FIELDS." "복사인지 정렬인지 알 수 없습니다. OPTION COPY나 SORT FIELDS를 추가하세요.";
    fn keep_rdw() "Variable-length records must keep their RDW: start BUILD with 1,4, keep OVERLAY past column 4, or use OUTFIL VTOF." "가변 길이 레코드는 RDW를 유지해야 합니다. BUILD를 1,4로 시작하거나, OVERLAY를 5열부터 쓰거나, OUTFIL VTOF를 쓰세요.";
    fn only_variable() "This is for variable-length records, and the file has none. For lines, add RECORD TYPE=V." "가변 길이 레코드에만 쓸 수 있습니다. 줄 단위 파일이면 RECORD TYPE=V를 추가하세요.";
    fn a_number(least, most) "a number from {least} to {most}" "{least}~{most}의 숫자";
    fn a_constant() "a constant such as C',' or X'05'" "C','나 X'05' 같은 상수";
    fn a_byte() "a constant of one byte" "1바이트 상수";
    fn single_bytes() "characters of one byte each" "1바이트 문자";
    fn hex_pairs() "pairs of hex digits" "16진수 두 자리씩";
    fn a_list() "a list in brackets" "괄호로 묶은 목록";
    fn a_comma() "a comma" "쉼표";
    fn a_name() "a name of letters and digits" "영문자와 숫자로 된 이름";
    fn an_item() "a field, a constant, X or Z" "필드, 상수, X 또는 Z";
    fn operands() "operands" "피연산자";
    fn nothing() "nothing" "빈 값";
    fn a_like_value() "a field or constant of the same kind" "같은 종류의 필드나 상수";
    fn loses_digits() "which loses digits. Raise LENGTH or widen the pattern" "숫자가 잘립니다. LENGTH나 패턴을 늘리세요";
    fn loses_sign() "whose sign comes out wrong. Use SFF, a minus, and an output that has a sign" "부호가 달라집니다. SFF와 빼기 기호, 부호가 있는 출력 형식을 쓰세요";
    fn has_exponent() "whose exponent is taken for more digits. Write the number out" "지수가 숫자의 일부로 읽힙니다. 지수 없이 쓰세요";
    fn no_digits() "which has no digits and counts as 0. Skip or omit the record" "숫자가 없어 0이 됩니다. 레코드를 건너뛰거나 제외하세요";
    fn not_of_format() "which is no number of that format. Use UFF or SFF for written numbers" "해당 형식의 숫자가 아닙니다. 글자로 쓴 숫자에는 UFF나 SFF를 쓰세요";
    fn other_places(places, usual) "with {places} decimal places where {usual} are expected, and the point is ignored. Give each value the same places" "소수 자릿수가 {usual}이(가) 아닌 {places}이고 소수점은 무시됩니다. 자릿수를 맞추세요";
    fn bytes_in(encoding) "bytes in {encoding}" "바이트({encoding})";
    fn characters() "characters" "자";
    fn counted_records() "lines or records" "줄 또는 레코드";
}
