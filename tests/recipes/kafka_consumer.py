"""kafka_consumer.py BROKERS OUT_DIR: each message of the topic `remittances` is one 835."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from confluent_kafka import Consumer, KafkaException, Producer


def handle(message, out, producer):
    # The folder is named by the message's place, so a message that comes again writes the same files.
    folder = Path(out, f"{message.partition()}-{message.offset()}")
    with tempfile.TemporaryDirectory() as drop:
        Path(drop, "era.835").write_bytes(message.value() or b"")
        ran = subprocess.run(["cycle", drop, folder, "--outputs", "archive,parquet"], capture_output=True)
    if ran.returncode != 1:
        ran.check_returncode()  # Our own trouble: stop, and commit nothing.
        os.sync()
        return
    errors = []
    producer.produce(
        "remittances.rejected",
        message.value(),
        message.key(),
        headers={"reason": ran.stdout.splitlines()[0]},
        on_delivery=lambda error, _: errors.append(error),
    )
    producer.flush(30)
    if errors != [None]:
        raise RuntimeError(f"The rejected file was not delivered: {errors}")


def consume(brokers, out):
    """Yields after each commit."""
    settings = {"group.id": "tallyline", "enable.auto.commit": False, "auto.offset.reset": "earliest"}
    consumer = Consumer({"bootstrap.servers": brokers, **settings})
    producer = Producer({"bootstrap.servers": brokers})
    consumer.subscribe(["remittances"])
    try:
        while True:
            if (message := consumer.poll(1)) is None:
                continue
            if message.error():
                raise KafkaException(message.error())
            handle(message, out, producer)
            consumer.commit(message, asynchronous=False)
            yield message.offset()
    finally:
        consumer.close()


if __name__ == "__main__":
    for offset in consume(*sys.argv[1:]):
        print("committed", offset, flush=True)
