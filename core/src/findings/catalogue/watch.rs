//! A watched inbox: why a file waits, and every alarm.

catalogue! {
    "inbox-waiting" Note {
        means "A file in the inbox is not taken yet." "수신 폴더의 파일을 아직 가져가지 않았습니다.";
        next "Nothing, unless it stays." "계속 남아 있지 않다면 조치할 필요가 없습니다.";
        fn still_changing(file) "Waiting for {file} to stop changing." "{file} 파일의 변경이 멈추기를 기다리는 중입니다.";
        fn travels_with(file) "Waiting for {file}, which it travels with." "함께 이동할 {file} 파일을 기다리는 중입니다.";
        fn still_empty() "It is empty so far." "아직 빈 파일입니다.";
        fn looks_cut() "It ends in the middle of a line and nothing shows that it is whole, so its transfer may have stalled." "줄 중간에서 끝나고 온전하다는 근거가 없어 전송이 멈췄을 수 있습니다.";
        fn looks_like_target(flag, own) "It has the layout's columns, so {flag} may announce its source. {own} would release it." "레이아웃과 열이 같아 {flag} 파일이 원본의 플래그일 수 있습니다. {own} 파일이 오면 바로 처리합니다.";
        fn queued() "Waiting for its turn." "차례를 기다리는 중입니다.";
    }
    "inbox-overdue" Warning {
        means "A file or a flag has waited longer than `flagTimeout`." "파일 또는 플래그가 `flagTimeout`보다 오래 대기했습니다.";
        next "Ask the sender whether the transfer finished." "전송이 끝났는지 송신 측에 확인하세요.";
        fn overdue(file, since, why) "{file} has waited since {since}. {why}" "{file} 파일이 {since}부터 대기 중입니다. {why}";
        fn more_overdue(count) "More files that have waited too long: {count}." "그 밖에 너무 오래 대기한 파일: {count}개.";
    }
    "inbox-late" Warning {
        means "A file that should have come has not." "와야 할 파일이 오지 않았습니다.";
        next "Ask the sender whether the job ran." "송신 측에 작업이 실행되었는지 확인하세요.";
        fn not_come(pattern, due) "No {pattern} had come by {due}." "{due}까지 {pattern} 파일이 오지 않았습니다.";
        fn target_not_come(file, since) "NG: {file} was checked at {since}, and its target has not come." "NG: {file} 파일을 {since}에 검사했으나 대상 파일이 오지 않았습니다.";
    }
    "inbox-duplicate" Warning {
        means "The same content came twice." "같은 내용이 두 번 왔습니다.";
        next "Make sure that it is not loaded twice." "두 번 적재되지 않도록 확인하세요.";
        fn duplicate(file, earlier, when) "{file} has the same content as {earlier}, which was checked at {when}." "{file} 파일의 내용이 {when}에 검사한 {earlier} 파일과 같습니다.";
    }
    "inbox-failed" Warning {
        means "A file from the inbox failed, or did not reconcile." "수신 폴더의 파일이 실패했거나 대사가 맞지 않습니다.";
        next "Open the report of its run." "해당 실행의 보고서를 확인하세요.";
        fn failed(file, why) "{file} failed. {why}" "{file} 실패. {why}";
        fn ng(file, why) "NG: {file}. {why}" "NG: {file}. {why}";
    }
    "inbox-changed" Warning {
        means "A file was replaced or removed between its check and its move." "검사와 이동 사이에 파일이 바뀌거나 없어졌습니다.";
        next "Ask the sender which version holds. The run's outputs are of the one that was checked." "어느 파일이 맞는지 송신 측에 확인하세요. 산출물은 검사한 파일 기준입니다.";
        fn changed_before_move(file, run) "{file} changed or left after {run} was written, so it was not moved." "{run} 작성 후 {file} 파일이 바뀌거나 없어져 옮기지 않았습니다.";
    }
    "watch-stopped" Warning {
        means "Nobody watched the folder for a while." "한동안 폴더를 감시하지 못했습니다.";
        next "Keep the tab open and the computer awake, or watch from a server." "탭을 열어 두고 절전 모드를 끄거나, 서버에서 감시하세요.";
        fn stopped(from, to) "Watching stopped from {from} to {to}." "{from}부터 {to}까지 감시가 멈췄습니다.";
    }
    "watch-taken" Error {
        means "Another watcher has the folder." "다른 감시자가 폴더를 사용 중입니다.";
        next "Stop the other one, or wait until its heartbeat runs out." "다른 감시자를 멈추거나 하트비트가 만료될 때까지 기다리세요.";
        fn taken(other, until) "Another watcher, {other}, has this folder until at least {until}." "다른 감시자({other})가 적어도 {until}까지 이 폴더를 사용합니다.";
    }
    "watch-trouble" Error {
        means "The folder could not be read or written. Nothing is lost, and the work is tried again." "폴더를 읽거나 쓸 수 없습니다. 잃은 것은 없으며 다시 시도합니다.";
        next "Check the disk's space, the folder's permissions and its connection." "디스크 공간, 폴더 권한, 연결 상태를 확인하세요.";
        fn trouble(why) "The folder cannot be used: {why}" "폴더를 사용할 수 없습니다: {why}";
        fn stuck(file, why) "{file} could not be finished: {why}" "{file} 처리를 끝내지 못했습니다: {why}";
        fn damaged(path) "{path} is damaged, or was written by a later release." "{path} 파일이 손상되었거나 더 새로운 버전에서 작성되었습니다.";
        fn interrupted() "Another watcher used the folder meanwhile, so this one starts afresh." "그동안 다른 감시자가 폴더를 사용해 처음부터 다시 시작합니다.";
    }
}

phrases! {
    fn a_delay() "a time from 100ms to 1h, such as 2s" "2s처럼 100ms에서 1h 사이의 시간";
    fn a_timeout() "a time with its unit, from 1s to 30d, such as 30m" "30m처럼 단위가 있는 1s에서 30d 사이의 시간";
    fn a_regex() "a regular expression or a file pattern" "정규식 또는 파일 패턴";
    fn a_time_of_day() "a time of day, such as 06:30" "06:30 같은 시각";
    fn a_weekday() "days such as mon or mon-fri" "mon, mon-fri 같은 요일";
    fn a_subfolder() "a folder inside the inbox, other than results, archive, journal and that of control files" "results, archive, journal, 컨트롤 파일 폴더를 제외한 수신 폴더의 하위 폴더";
    fn a_path_inside() "a path inside the inbox, outside the folders that the watcher writes" "감시자가 쓰는 폴더를 제외한 수신 폴더 안의 경로";
    fn a_token(tokens) "only these tokens: {tokens}" "다음 토큰만: {tokens}";
    fn a_whole_name(token) "a whole path with the file's name in it, so add {token}" "파일 이름을 포함한 전체 경로({token} 추가)";
    fn one_value(other) "the same value as in {other}, since a folder has one watcher" "{other}와(과) 같은 값(폴더의 감시자는 하나입니다)";
}
