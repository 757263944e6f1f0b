import json
import subprocess
from pathlib import Path

import dagster as dg


class Folders(dg.Config):
    drop: str
    out: str


@dg.asset
def remittances(config: Folders) -> dg.MaterializeResult:
    report_path = Path(config.out, "report.json")
    report_path.unlink(missing_ok=True)
    ran = subprocess.run(["cycle", config.drop, config.out, "--outputs", "parquet"], capture_output=True, text=True)
    if not report_path.exists():
        raise dg.Failure(ran.stderr)
    report = json.loads(report_path.read_text(encoding="utf-8"))
    findings = report["findings"] + [{"file": f["name"], **it} for f in report["files"] for it in f["findings"]]
    metadata = {
        "outcome": report["outcome"],
        "records": sum(file.get("records", 0) for file in report["files"]),
        "findings": dg.MetadataValue.json(findings),
    }
    if ran.returncode != 0:
        raise dg.Failure(ran.stdout, metadata=metadata, allow_retries=False)
    return dg.MaterializeResult(metadata=metadata)
