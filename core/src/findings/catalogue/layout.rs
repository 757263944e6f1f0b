//! Layouts that cannot be used, or that deserve a second look.

catalogue! {
    "layout-missing" Error {
        means "A fixed-length file has no layout, and is in no built-in format." "고정 길이 파일에 레이아웃이 없고 내장 형식도 아닙니다.";
        next "Add layout.md, layout.csv or a copybook, or let the page propose a layout." "layout.md, layout.csv, 카피북을 추가하거나 페이지에서 레이아웃을 제안받으세요.";
        fn layout_missing(file) "There is no layout for {file}." "{file}에 쓸 레이아웃이 없습니다.";
    }
    "layout-ambiguous" Error {
        means "More than one layout could be meant." "적용할 수 있는 레이아웃이 둘 이상입니다.";
        next "Remove one, or name one with `layout` in the profile." "하나를 빼거나 프로필의 `layout`으로 지정하세요.";
        fn layout_ambiguous(layouts, file) "{layouts} could each be the layout of {file}." "{layouts} 모두 {file}의 레이아웃일 수 있습니다.";
    }
    "layout-invalid" Error {
        means "The layout cannot be understood." "레이아웃을 이해할 수 없습니다.";
        next "Mend the row or heading that the message names." "메시지에 나온 행이나 제목을 고치세요.";
        fn no_table() "There is no table with a column for the field's name and one for its length or position." "필드 이름 열과 길이 또는 위치 열이 있는 표가 없습니다.";
        fn no_data_record() "No record has the role Data." "데이터 역할의 레코드가 없습니다.";
        fn no_role(heading) "The heading {heading} stands above fields but names no role: Header, Data, Trailer or Filler." "필드 위의 제목 {heading}에 역할(Header, Data, Trailer, Filler)이 없습니다.";
        fn no_fields(record) "{record} has no fields." "{record}에 필드가 없습니다.";
        fn unnamed_field(record, row) "Field {row} of {record} has no name." "{record}의 {row}번째 필드에 이름이 없습니다.";
        fn bad_position(field, found) "{field}: {found} is no position or length." "{field}: {found}은(는) 위치나 길이가 아닙니다.";
        fn start_zero(field) "{field} starts at 0, but starts count from 1. Name the column offset to count from 0." "{field}의 시작이 0입니다. 시작 위치는 1부터 셉니다. 0부터 세려면 열 이름을 offset으로 하세요.";
        fn no_length(field) "{field} has no length." "{field}에 길이가 없습니다.";
        fn bad_type(field, found) "{field}: the type {found} is not CHAR, NUM, DATE or a COBOL picture." "{field}: 타입 {found}은(는) CHAR, NUM, DATE, COBOL 픽처가 아닙니다.";
        fn other_decimals(field, found, declared) "{field} has {declared} decimals, but its type {found} does not say so. Put them in the type, as in 9(5)V99." "{field}의 소수 자릿수는 {declared}인데 타입 {found}은(는) 그렇지 않습니다. 9(5)V99처럼 타입에 넣으세요.";
        fn date_form(field, length) "{field}: a DATE of {length} bytes needs its form, such as DATE(DDMMYY)." "{field}: {length}바이트 DATE에는 DATE(DDMMYY) 같은 형식이 필요합니다.";
        fn repeated_field(field, record) "{record} has two fields named {field}." "{record}에 {field} 필드가 둘 있습니다.";
        fn same_code(first, second) "{first} and {second} cannot be told apart: give each its own code." "{first}, {second} 레코드를 구별할 수 없습니다. 각각 코드를 지정하세요.";
        fn bad_heading(heading, why) "The brackets of {heading} cannot be read: {why}." "{heading}의 괄호를 읽을 수 없습니다: {why}.";
        fn bad_rule(field, rule, why) "{field}: the rule {rule} cannot be used: {why}." "{field}: 규칙 {rule}을(를) 쓸 수 없습니다: {why}.";
        fn bad_order(record) "{record} is out of place: a group's headers come first and its trailers last." "{record}의 위치가 잘못되었습니다. 그룹의 헤더는 처음에, 트레일러는 끝에 둡니다.";
        fn unencodable(value, encoding) "The layout's code {value} cannot be written in {encoding}." "레이아웃의 코드 {value}을(를) {encoding}(으)로 쓸 수 없습니다.";
    }
    "copybook-invalid" Error {
        means "A copybook has something that is not supported, or the profile does not fit it." "카피북에 지원하지 않는 내용이 있거나 프로필과 맞지 않습니다.";
        next "Mend the line that the message names, or the `[copybook]` settings." "메시지에 나온 행이나 `[copybook]` 설정을 고치세요.";
        fn copybook(line, why) "Line {line}: {why}." "{line}행: {why}.";
        fn copybook_setting(why) "Under [copybook] in the profile: {why}." "프로필의 [copybook]: {why}.";
    }
    "copybook-view" Warning {
        means "Nothing says when a `REDEFINES` view applies, so only the first view is read." "`REDEFINES` 뷰의 적용 조건이 없어 첫 번째 뷰만 읽습니다.";
        next "Give each view a condition in `when` under `[copybook]`." "`[copybook]`의 `when`에 뷰별 조건을 지정하세요.";
        fn views_unread(views) "Views that are not read: {views}." "읽지 않은 뷰: {views}.";
    }
    "layout-overlap" Error {
        means "Two fields share bytes." "두 필드가 같은 바이트를 차지합니다.";
        next "Mend their positions, or set `overlaps = \"allow\"` if it is meant." "위치를 고치거나, 의도한 것이면 `overlaps = \"allow\"`를 설정하세요.";
        fn overlap(field, start, other, end) "{field} starts at {start}, inside {other}, which ends at {end}." "{field}의 시작 {start}이(가) {end}에서 끝나는 {other} 안에 있습니다.";
    }
    "layout-length" Error {
        means "The layout's lengths disagree with each other." "레이아웃의 길이가 서로 맞지 않습니다.";
        next "Compare the lengths with the interface's specification." "인터페이스 명세와 길이를 대조하세요.";
        fn record_sum(record, fields, found, declared) "The fields of {record} ({fields}) add up to {found} bytes, but the layout says {declared}." "{record}의 필드({fields}) 합은 {found}바이트인데 레이아웃에는 {declared}(으)로 되어 있습니다.";
        fn field_extent(field, declared, found) "{field} has the length {declared}, but its start and end make it {found}." "{field}의 길이는 {declared}인데 시작과 끝으로는 {found}입니다.";
        fn picture_length(field, declared, found) "{field} has the length {declared}, but its type takes {found}." "{field}의 길이는 {declared}인데 타입의 길이는 {found}입니다.";
    }
    "layout-column" Note {
        means "The layout has columns whose names are not known, so nothing was read from them." "레이아웃에 이름을 알 수 없는 열이 있어 읽지 않았습니다.";
        next "If one holds types, decimals or rules, name it `type`, `decimals` or `check`." "타입, 소수 자릿수, 규칙이 든 열이면 이름을 `type`, `decimals`, `check`로 바꾸세요.";
        fn columns_unused(columns) "Columns of the layout that were not read: {columns}." "읽지 않은 레이아웃의 열: {columns}.";
    }
    "layout-gap" Warning {
        means "Some bytes of a record belong to no field, and are read as filler." "어느 필드에도 속하지 않는 바이트를 필러로 읽습니다.";
        next "Add the missing field, or a FILLER." "빠진 필드나 FILLER를 추가하세요.";
        fn gap(record, from, to, field) "Bytes {from} to {to} of {record}, before {field}, belong to no field." "{record}의 {from}~{to}바이트({field} 앞)는 어느 필드에도 속하지 않습니다.";
    }
}

phrases! {
    fn expected(wanted, found) "expected {wanted} but found {found}" "{wanted} 자리에 {found}이(가) 있습니다";
    fn unsupported(what) "{what} is not supported" "{what}은(는) 지원하지 않습니다";
    fn under_picture(name, parent) "{name} stands under {parent}, which has a picture" "{name}이(가) 픽처가 있는 {parent} 아래에 있습니다";
    fn redefines_elsewhere(name) "{name} is not the item just before, so it cannot be redefined here" "{name}은(는) 바로 앞 항목이 아니어서 여기서 재정의할 수 없습니다";
    fn needs_when(records) "when must say which of these a record is: {records}" "when으로 다음 레코드를 구분해야 합니다: {records}";
    fn not_a_record(name) "{name} is neither a level 01 record nor a REDEFINES view of one" "{name}은(는) 01 레벨 레코드도, 그 REDEFINES 뷰도 아닙니다";
    fn not_read(name) "checks names {name}, which is not a field that is read" "checks에 지정한 {name}은(는) 읽는 필드가 아닙니다";
    fn needs_group(name) "several fields are named {name}; add OF and its group" "{name} 필드가 여럿입니다. OF와 그룹 이름을 덧붙이세요";
    fn the_end() "the end" "끝";
    fn a_name() "a name" "이름";
    fn a_number() "a number" "숫자";
    fn a_value() "a value" "값";
    fn no_such_record(name) "no record or group is named {name}" "{name} 레코드나 그룹이 없습니다";
    fn no_such_field(name) "there is no field {name}" "{name} 필드가 없습니다";
    fn not_a_number(name) "{name} is not a number" "{name}은(는) 숫자가 아닙니다";
    fn outside_group(name) "{name} is not in this record's group" "{name}은(는) 이 레코드의 그룹에 없습니다";
    fn too_deep() "it is too long or nests too deeply" "너무 길거나 중첩이 깊습니다";
    fn code_outside(code) "the code {code} lies outside the record" "코드 {code}이(가) 레코드 밖에 있습니다";
}
