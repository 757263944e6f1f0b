// A control for every key of the profile. The type makes the list fall out of step loudly.
import type { FileReport, Profile } from "../engine/engine";

export type Control = "text" | "number" | "signed" | "list" | "map" | "encoding" | "yes-no" | "expectations" | string[];
/** The control, its label in English and Korean, and the value that applies when the key is not set. */
export type Key = [Control, string, string, (string | ((file: FileReport) => string | null | undefined))?];

type Section = "csv" | "flag" | "control" | "records" | "copybook" | "reconcile" | "reformat" | "write" | "watch";
type Keys<Settings> = { [Name in keyof Required<NonNullable<Settings>>]: Key };

export const GENERAL: Keys<Omit<Profile, Section | "version">> = {
  match: ["text", "Files that it is for", "적용할 파일 패턴"],
  layout: ["text", "Layout or built-in format", "레이아웃 또는 내장 형식", (file) => file.reading.layout],
  encoding: ["encoding", "Encoding", "인코딩", (file) => file.reading.layout && file.reading.encoding],
  widths: [["bytes", "chars"], "Widths count", "길이 단위", "bytes"],
  framing: [
    ["lines", "fixed", "rdw", "bdw", "field", "counters"],
    "Framing",
    "레코드 구분 방식",
    (file) => file.reading.framing,
  ],
  overlaps: [["allow", "refuse"], "Overlapping fields", "겹치는 필드", "refuse"],
};

export const SECTIONS: { [Name in Section]: [string, string, Keys<Profile[Name]>] } = {
  csv: [
    "Delimited files",
    "구분자 파일",
    {
      delimiter: ["text", "Delimiter", "구분자", (file) => file.reading.delimiter?.replace("\t", "tab")],
      header: [
        "yes-no",
        "First row is a header",
        "첫 행이 헤더",
        ({ reading }) => reading.header && { present: "true", absent: "false", doubtful: null }[reading.header],
      ],
      skip: ["number", "Lines above the table", "표 위의 줄 수"],
      encoding: ["encoding", "Encoding", "인코딩", (file) => file.reading.delimiter && file.reading.encoding],
      decimal: [[".", ","], "Decimal mark", "소수점 기호"],
      dates: [["ymd", "dmy", "mdy"], "Order in dates", "날짜 순서"],
    },
  ],
  flag: [
    "Completion flag",
    "완료 플래그",
    {
      suffix: ["text", "Suffix", "접미사", ".ok"],
      required: ["yes-no", "Required", "필수 여부"],
    },
  ],
  control: [
    "Control files",
    "컨트롤 파일",
    {
      folder: ["text", "Folder", "폴더"],
      suffix: ["text", "Suffix", "접미사", ".ctl"],
      counts: [["data", "all"], "Records that a count includes", "건수에 포함되는 레코드", "data"],
      amount: ["text", "Field that a total is of", "합계 대상 필드"],
      decimals: ["number", "Implied decimals of a total", "합계의 생략된 소수 자릿수", "0"],
      ignore: ["list", "Keys that only inform", "참고용 키"],
    },
  ],
  records: [
    "Where the records are",
    "레코드 위치",
    {
      path: ["text", "JSON or XML path", "JSON 또는 XML 경로"],
      sheet: ["text", "Sheet", "시트", (file) => file.reading.sheet],
      skip_start: ["number", "Bytes to skip at the start", "앞에서 건너뛸 바이트", "0"],
      skip_end: ["number", "Bytes to skip at the end", "끝에서 건너뛸 바이트", "0"],
      rdw_order: [["big", "little"], "RDW byte order", "RDW 바이트 순서", "big"],
      rdw_counts_itself: ["yes-no", "RDW counts itself", "RDW가 자신을 포함", "true"],
      length_field: ["text", "Field that gives the length", "길이를 담은 필드"],
      length_adjust: ["signed", "Bytes to add to that length", "그 길이에 더할 바이트", "0"],
    },
  ],
  copybook: [
    "Copybook",
    "카피북",
    {
      float: [["ibm", "ieee", "ieee-little"], "COMP-1 and COMP-2", "COMP-1, COMP-2", "ibm"],
      comp5: [["big", "little"], "COMP-5 byte order", "COMP-5 바이트 순서", "big"],
      occurs: [["all", "used"], "Occurrences that take room", "자리를 차지하는 반복 항목"],
      header: ["text", "View that is the header", "헤더인 뷰"],
      trailer: ["text", "View that is the trailer", "트레일러인 뷰"],
      when: ["map", "When each view applies", "뷰별 적용 조건"],
      checks: ["map", "Control rules by field", "필드별 검사 규칙"],
    },
  ],
  reconcile: [
    "Reconciliation",
    "대사",
    {
      source: ["text", "Source", "원본", (file) => file.reconciliation && file.name],
      target: ["text", "Target", "대상", (file) => file.reconciliation?.target],
      table: ["text", "Source's table", "원본 표", (file) => file.reconciliation?.table],
      target_table: ["text", "Target's table", "대상 표"],
      key: ["list", "Key", "키"],
      amount: ["text", "Amount", "금액", (file) => file.reconciliation?.amount],
      ignore: ["list", "Columns to ignore", "제외할 열"],
      columns: ["map", "Target's name for a column", "대상의 열 이름"],
      types: ["map", "Type of a column", "열 타입"],
    },
  ],
  reformat: [
    "Reformatting",
    "변환",
    {
      statements: ["text", "File of DFSORT statements", "DFSORT 문 파일"],
      allow_cut: ["yes-no", "Cut values as DFSORT does", "DFSORT처럼 값 자르기 허용", "false"],
      lrecl: ["number", "Output record length", "출력 레코드 길이"],
    },
  ],
  write: [
    "Writing",
    "쓰기",
    {
      header: ["map", "Header values", "헤더 값"],
      control: ["yes-no", "Also write a control file", "컨트롤 파일도 만들기", "false"],
      line_end: [["lf", "crlf"], "Line end", "줄 끝", "lf"],
    },
  ],
  watch: [
    "Watching a folder",
    "폴더 감시",
    {
      delay: ["text", "Time between polls", "폴링 간격", "2s"],
      readLock: [["changed", "none"], "Read lock", "읽기 잠금", "changed"],
      // biome-ignore lint/suspicious/noTemplateCurlyInString: these are the tokens of the setting
      move: ["text", "Move to", "이동 위치", "processed/${date:now:yyyyMMdd}/${file:name}"],
      moveFailed: ["text", "Move failed files to", "실패 시 이동 위치", "errors"],
      maxMessagesPerPoll: ["number", "Files per poll", "폴링당 파일 수", "20"],
      include: ["text", "Include", "포함"],
      exclude: ["text", "Exclude", "제외"],
      flagTimeout: ["text", "Longest wait for a flag", "플래그 대기 한도", "30m"],
      expect: ["expectations", "Expected files", "와야 할 파일"],
    },
  ],
};

/** Sections that mean something even with no key set. */
export const SWITCHES: Record<string, [string, string] | undefined> = {
  reconcile: ["A missing target is NG", "대상 파일이 없으면 NG"],
  write: ["Write each table by the layout", "각 표를 레이아웃대로 쓰기"],
};
