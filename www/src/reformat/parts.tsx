// What both ways of making a file have: keys of the profile, a file that it names, and what came of it.
import { core, type FileReport, type Finding, type Profile } from "../engine/engine";
import { Field } from "../profile/Field";
import type { Key } from "../profile/keys";
import { DownloadButton } from "../results/Downloads";
import { FindingLine, Findings } from "../results/Findings";
import { add, chosen, complain, results, stale, tab } from "../state/drop";
import { useFetched } from "../state/fetched";
import { t } from "../state/preferences";
import { changeProfile } from "../state/settings";

export interface Props {
  file: FileReport;
  /** As the latest run had it. */
  profile: Profile;
}

interface SettingProps<Value> {
  name: string;
  of: Key;
  value: Value;
  set(value: Value): void;
}

export function Setting<Value>({ name, of: [control, english, korean, usual], value, set }: SettingProps<Value>) {
  const encodings = useFetched(control, () => (control === "encoding" ? core.encodings() : null)) ?? [];
  return (
    <Field
      label={t(english, korean)}
      usual={typeof usual === "string" ? usual : ""}
      found={false}
      set={(value) => set(value as Value)}
      {...{ name, control, value, encodings }}
    />
  );
}

interface OpenProps {
  file: string;
  label: string;
  action: string;
  naming(profile: Profile, name: string): Profile;
}

/** Adds a file to the drop and names it in the profile, so that the core reads it in whatever encoding it has. */
export function OpenNamed({ file, label, action, naming }: OpenProps) {
  const open = async (input: HTMLInputElement) => {
    const picked = input.files?.[0];
    input.value = "";
    if (!picked) return;
    await changeProfile(file, (profile) => naming(profile, picked.name));
    add([[picked.name, picked]]);
    [chosen.value, tab.value] = [file, "reformat"];
  };
  return (
    <label class="button">
      {label}
      <input type="file" data-action={action} onChange={(event) => open(event.currentTarget).catch(complain)} />
    </label>
  );
}

export function Products({ file }: { file: string }) {
  const paths = useFetched([file, results.value?.report.summary.en], () => core.products(file)) ?? [];
  const offered = results.value?.downloads.map((output) => output.path) ?? [];
  return (
    <div class="row" data-products>
      {paths.map((path) => !stale.value && offered.includes(path) && <DownloadButton key={path} path={path} />)}
    </div>
  );
}

/** What the latest run says of making the file. */
export function RunFindings({ file }: { file: FileReport }) {
  if (stale.value) return null;
  const matters = (finding: Finding) => finding.severity !== "note" || finding.rule === "written";
  const faults = results.value?.report.findings.filter((finding) => finding.severity === "error") ?? [];
  return (
    <>
      {faults.map((finding) => (
        <FindingLine key={finding.message} finding={finding} />
      ))}
      {faults.length === 0 && <Findings file={{ ...file, findings: file.findings.filter(matters) }} />}
    </>
  );
}
