"""Each recipe, on a remittance that balances and on one that does not. `run` gives each class its program."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from decimal import Decimal
from pathlib import Path

HERE = Path(__file__).parent
GOOD = (HERE.parent / "fixtures/x12/REMIT_20260914.835").read_bytes()
BAD = GOOD.replace(b"*1204.25*", b"*1204.26*")


class Recipe(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.drop, self.out = self.folder / "in", self.folder / "out"
        self.drop.mkdir()
        (self.drop / "a.835").write_bytes(GOOD)

    def step(self):
        return subprocess.run([HERE / "step.sh", self.drop, self.out], capture_output=True, text=True)

    def with_tables(self):
        return sorted(str(path.parent.relative_to(self.out)) for path in self.out.rglob("claims.parquet"))


class Shell(Recipe):
    def test_it_is_silent_and_ready_only_when_nothing_failed(self):
        ran = self.step()
        self.assertEqual((ran.returncode, ran.stdout + ran.stderr, (self.out / "READY").exists()), (0, "", True))
        (self.drop / "a.835").write_bytes(BAD)
        ran = self.step()
        self.assertEqual((ran.returncode, (self.out / "READY").exists(), self.with_tables()), (1, False, []))
        self.assertIn("transaction-balance", ran.stderr)

    def test_the_manual_shows_the_code_that_is_run(self):
        manual = (HERE.parent.parent / "docs/pipelines.md").read_text()
        for name in ["step.sh", "denials.sql"]:
            self.assertIn((HERE / name).read_text(), manual)


class Duckdb(Recipe):
    def test_claims_join_the_adjustments_of_their_own_file(self):
        import duckdb

        (self.drop / "b.835").write_bytes(GOOD.replace(b"CLP*00019", b"CLP*00029"))
        self.assertEqual(self.step().returncode, 0)
        duckdb.execute("set file_search_path = ?", [str(self.out)])
        rows = duckdb.execute((HERE / "denials.sql").read_text()).fetchall()
        self.assertEqual(rows, [("00019", "197", Decimal(95)), ("00029", "197", Decimal(95))])


class Dagster(Recipe):
    def test_findings_are_metadata(self):
        import dagster as dg
        from dagster_asset import remittances

        config = {"ops": {"remittances": {"config": {"drop": str(self.drop), "out": str(self.out)}}}}
        config["loggers"] = {"console": {"config": {"log_level": "CRITICAL"}}}
        [made] = dg.materialize([remittances], run_config=config).asset_materializations_for_node("remittances")
        self.assertEqual((made.metadata["outcome"].value, made.metadata["records"].value), ("passed", 4))
        (self.drop / "a.835").write_bytes(BAD)
        failure = dg.materialize([remittances], run_config=config, raise_on_error=False).failure_data_for_node("remittances")
        [finding] = failure.user_failure_data.metadata["findings"].value
        self.assertEqual((finding["file"], finding["rule"], self.with_tables()), ("a.835", "transaction-balance", []))


class Airflow(Recipe):
    def test_each_file_is_a_task_of_its_own(self):
        shutil.copy(HERE / "airflow_dag.py", self.folder)
        settings = {"AIRFLOW_HOME": self.folder, "AIRFLOW__CORE__DAGS_FOLDER": self.folder, "AIRFLOW__CORE__LOAD_EXAMPLES": "0"}

        def airflow(*arguments):
            return subprocess.run(["airflow", *arguments], env=os.environ | settings, capture_output=True, text=True)

        self.assertEqual(airflow("db", "migrate").returncode, 0)
        test = ["dags", "test", "remittances", "--conf", json.dumps({"inbox": str(self.drop), "out": str(self.out)})]
        ran = airflow(*test)
        self.assertEqual(ran.returncode, 0, ran.stdout + ran.stderr)
        (self.drop / "b.835").write_bytes(BAD)
        (self.drop / "c.835").write_bytes(GOOD)
        ran = airflow(*test)
        self.assertEqual((ran.returncode, self.with_tables()), (1, ["a.835/files/a.835", "c.835/files/c.835"]))
        self.assertIn("transaction-balance", ran.stdout + ran.stderr)


class Kafka(Recipe):
    """The broker is the mock cluster of the client library, on the loopback address."""

    def test_it_commits_only_what_is_written_or_dead_lettered(self):
        from confluent_kafka import Consumer, Producer, TopicPartition
        from kafka_consumer import consume

        # It must outlive the clients, which are closed after the test.
        self.cluster = cluster = Producer({"test.mock.num.brokers": 1, "log_level": 0})
        [brokers] = [f"{broker.host}:{broker.port}" for broker in cluster.list_topics(timeout=20).brokers.values()]
        for value in [GOOD, BAD, GOOD]:
            cluster.produce("remittances", value, partition=0)
        self.assertEqual(cluster.flush(20), 0)
        observer = Consumer({"bootstrap.servers": brokers, "group.id": "tallyline", "enable.auto.commit": False})
        self.addCleanup(observer.close)

        def committed():
            return observer.committed([TopicPartition("remittances", 0)], timeout=20)[0].offset

        messages = consume(brokers, self.out)
        self.assertEqual([next(messages), next(messages), committed()], [0, 1, 2])
        (self.out / "0-2").write_text("A file is in the way of the output folder.")
        self.assertRaises(subprocess.CalledProcessError, next, messages)
        self.assertEqual((committed(), self.with_tables()), (2, ["0-0/files/era.835"]))
        observer.assign([TopicPartition("remittances.rejected", partition, 0) for partition in range(4)])
        rejected = observer.poll(20)
        self.assertEqual(rejected.value(), BAD)
        self.assertIn(b"transaction-balance", dict(rejected.headers())["reason"])
