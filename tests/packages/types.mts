import { check, type Finding, type Verdict } from "tallyline";

const checked = await check({ "a.csv": new Uint8Array() });
export const verdict: Verdict = checked.report.files[0].verdict;
export const findings: Finding[] = checked.report.findings;
// @ts-expect-error: there is no such kind.
await checked.outputs(["pdf"]);
