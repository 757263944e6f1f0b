//! X12 interchanges: their envelopes, segments, elements and balances.

catalogue! {
    "bad-interchange" Error {
        means "The file cannot be cut into X12 segments." "파일을 X12 세그먼트로 나눌 수 없습니다.";
        next "The file is damaged, or is not X12. Ask the sender to send it again." "파일이 손상되었거나 X12가 아닙니다. 재전송을 요청하세요.";
        fn no_isa() "The file does not start with an ISA segment." "파일이 ISA 세그먼트로 시작하지 않습니다.";
        fn bad_isa() "The ISA segment does not have 16 elements and three different delimiters." "ISA 세그먼트에 요소 16개와 서로 다른 구분자 3개가 없습니다.";
        fn no_segment_id() "The text here does not start with a segment's name." "이 위치의 내용이 세그먼트 이름으로 시작하지 않습니다.";
    }
    "transaction-set" Error {
        means "The file holds something other than 835 remittances, so its content was not checked." "835 지급 명세가 아닌 내용이 있어 검사하지 않았습니다.";
        next "Check that this is the right file." "올바른 파일인지 확인하세요.";
        fn other_set(found, declared) "The transaction set is {found}; only {declared} can be checked." "트랜잭션 세트가 {found}입니다. {declared}만 검사할 수 있습니다.";
        fn no_set() "The file holds no transaction." "파일에 트랜잭션이 없습니다.";
    }
    "duplicate-control-number" Error {
        means "An envelope or a payment is in the file twice." "같은 엔벨로프 또는 지급이 파일에 두 번 있습니다.";
        next "Do not post it twice. Ask the sender which one stands." "이중으로 반영하지 말고 어느 쪽이 유효한지 송신 측에 확인하세요.";
        fn number_twice(field, found, first) "{field} {found} was already used at segment {first}." "{field} {found}은(는) 세그먼트 {first}에서 이미 쓰였습니다.";
        fn payment_twice(field, found, first) "The payment with {field} {found} was sent twice: it is also at segment {first}." "{field} {found}의 지급이 두 번 전송되었습니다. 세그먼트 {first}에도 있습니다.";
        fn trace_twice(field, found, first) "{field} {found} is also that of a different payment, at segment {first}." "{field} {found}은(는) 세그먼트 {first}의 다른 지급에도 쓰였습니다.";
    }
    "segment-missing" Warning {
        means "A required segment is not there. It fails the file if a balance needs it." "필수 세그먼트가 없습니다. 금액 검증에 필요한 것이면 파일이 실패합니다.";
        next "Ask the sender to add it." "송신 측에 추가를 요청하세요.";
        fn segment_missing(field, within) "There is no {field} in {within}." "{within}에 {field}이(가) 없습니다.";
    }
    "segment-unexpected" Warning {
        means "A segment is unknown, repeated or out of place. It fails the file if it holds an amount that then cannot be balanced." "알 수 없거나 중복되었거나 위치가 틀린 세그먼트입니다. 그 금액을 검증할 수 없으면 파일이 실패합니다.";
        next "Ask the sender to mend it. A value in it may be absent from the tables." "송신 측에 수정을 요청하세요. 그 값은 표에 없을 수 있습니다.";
        fn unknown_segment(found) "The transaction set has no segment {found}." "이 트랜잭션 세트에는 {found} 세그먼트가 없습니다.";
        fn misplaced(field, within) "{field} cannot stand in {within}." "{field}은(는) {within}에 올 수 없습니다.";
        fn out_of_order(field, within) "{field} comes too late in {within}." "{within}에서 {field}의 순서가 틀립니다.";
        fn repeated(field, within, declared) "There are more of {field} in {within} than the {declared} allowed." "{within}의 {field}이(가) 허용된 {declared}개보다 많습니다.";
        fn preamble(count) "The {count} bytes before ISA are no part of the interchange, and were skipped." "ISA 앞의 {count}바이트는 인터체인지에 속하지 않아 건너뛰었습니다.";
    }
    "element-missing" Warning {
        means "A required element is empty. It fails the file if an envelope or a balance needs it." "필수 요소가 비어 있습니다. 엔벨로프나 금액 검증에 필요한 것이면 파일이 실패합니다.";
        next "Ask the sender to fill it in." "송신 측에 값을 요청하세요.";
        fn element_missing(field) "{field} is required, and is empty." "필수 요소 {field}이(가) 비어 있습니다.";
    }
    "element-length" Warning {
        means "An element or a segment is longer or shorter than the standard allows. It fails the file if adjustments would be left out." "요소나 세그먼트의 길이가 표준과 다릅니다. 조정 금액이 빠지게 되면 파일이 실패합니다.";
        next "Check that the system that loads it does not cut the value." "적재하는 시스템에서 값이 잘리지 않는지 확인하세요.";
        fn element_length(field, found, declared) "{field} has {found} characters, not {declared}." "{field}의 길이가 {declared}자가 아닌 {found}자입니다.";
        fn extra_elements(field, found, declared) "{field} has {found} elements, of which only {declared} are defined." "{field}의 요소가 {found}개인데 정의된 것은 {declared}개뿐입니다.";
    }
    "element-code" Warning {
        means "An element holds a code that is not in its list." "코드 목록에 없는 값입니다.";
        next "Ask the sender what the code means." "송신 측에 코드의 뜻을 문의하세요.";
        fn element_code(field, found, declared) "{field} holds {found}, which is none of {declared}." "{field}의 값 {found}은(는) {declared} 중에 없습니다.";
    }
    "service-balance" Error {
        means "A service line's charge less its adjustments is not what was paid." "서비스 라인의 청구액에서 조정액을 뺀 값이 지급액과 다릅니다.";
        next "Ask the payer for a corrected remittance." "지급 기관에 정정된 명세를 요청하세요.";
        fn service_balance(field, declared, gross, less, found, difference) "{field} pays {declared}, but the charge {gross} less adjustments of {less} is {found} ({difference})." "{field}의 지급액은 {declared}인데 청구액 {gross}에서 조정액 {less}을(를) 빼면 {found}입니다({difference}).";
    }
    "claim-balance" Error {
        means "A claim's charge less its own and its lines' adjustments is not what was paid." "청구 건의 청구액에서 건과 라인의 조정액을 뺀 값이 지급액과 다릅니다.";
        next "Ask the payer for a corrected remittance." "지급 기관에 정정된 명세를 요청하세요.";
        fn claim_balance(field, declared, gross, less, found, difference) "{field} pays {declared}, but the charge {gross} less the claim's and its lines' adjustments of {less} is {found} ({difference})." "{field}의 지급액은 {declared}인데 청구액 {gross}에서 건과 라인의 조정액 {less}을(를) 빼면 {found}입니다({difference}).";
    }
    "transaction-balance" Error {
        means "The claims' payments less the provider adjustments are not the amount paid." "청구 건 지급액 합계에서 기관 조정액을 뺀 값이 총 지급액과 다릅니다.";
        next "Claims may be lost. Ask the payer for a corrected remittance." "청구 건이 유실되었을 수 있습니다. 지급 기관에 정정된 명세를 요청하세요.";
        fn transaction_balance(field, declared, gross, less, found, difference) "{field} pays {declared}, but the claims' {gross} less provider adjustments of {less} is {found} ({difference})." "{field}의 지급액은 {declared}인데 청구 건 합계 {gross}에서 기관 조정액 {less}을(를) 빼면 {found}입니다({difference}).";
        fn negative_payment(field, declared) "{field} is {declared}, but a payment cannot be negative: the balance must be carried forward in PLB." "{field}이(가) {declared}입니다. 지급액은 음수일 수 없으며 잔액은 PLB로 이월해야 합니다.";
    }
}

phrases! {
    fn counted_claims() "claims (CLP segments)" "청구 건(CLP 세그먼트)";
    fn the_loop(name) "the loop {name}" "루프 {name}";
    fn limit_transactions(most) "There are more envelopes and payments than the limit of {most}." "엔벨로프와 지급의 수가 한도 {most}개를 넘습니다.";
}
