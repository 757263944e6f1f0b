import subprocess
import tempfile
from pathlib import Path

from airflow.sdk import dag, task
from airflow.sdk.exceptions import AirflowFailException


@dag(params={"inbox": "/data/inbox", "out": "/data/checked"})
def remittances():
    @task
    def arrivals(params=None) -> list[str]:
        paths = sorted(str(path.resolve()) for path in Path(params["inbox"]).glob("*.835"))
        if not paths:
            raise AirflowFailException("No file has arrived.")
        return paths

    @task
    def check(path: str, params=None) -> str:
        name = Path(path).name
        out = Path(params["out"], name)
        with tempfile.TemporaryDirectory() as drop:
            Path(drop, name).symlink_to(path)
            ran = subprocess.run(["cycle", drop, out, "--outputs", "parquet"], capture_output=True, text=True)
        if ran.returncode == 1:
            raise AirflowFailException(ran.stdout)  # Trying a bad file again cannot help.
        ran.check_returncode()
        return str(out / "files" / name)

    check.expand(path=arrivals())


remittances()
