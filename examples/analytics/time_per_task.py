"""How long tasks wait and how long they are worked on, from the topic of case events alone.

    pip install -r requirements.txt
    python time_per_task.py

It takes CASELINE_KAFKA_BROKERS, CASELINE_SCHEMA_REGISTRY_URL and CASELINE_NAMESPACE from the environment,
reads the topic up to its present end, and prints one JSON line for each element.
"""

import json
import os
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext


@dataclass
class Case:
    epoch: int = 0
    # The steps of each record that was taken, so its length is the last sequence number.
    records: list = field(default_factory=list)

    def offer(self, event):
        """Takes a record only if it is the next one. A new epoch may also go back, and undoes what came after."""
        expected = len(self.records) + 1
        is_next = event["epoch"] == self.epoch and event["sequence"] == expected
        goes_back = event["epoch"] > self.epoch and event["sequence"] <= expected
        if is_next or goes_back:
            self.epoch = event["epoch"]
            self.records[event["sequence"] - 1 :] = [[step for step in event["steps"] if step["taskId"]]]

    def completed_tasks(self):
        """Gives the element, and the milliseconds of waiting and of work, of each."""
        created, worked = {}, defaultdict(int)
        for step in (step for steps in self.records for step in steps):
            task = step["taskId"]
            worked[task] += step["workedMs"] or 0
            if step["type"] == "TaskCreated":
                created[task] = step["at"]
            elif step["type"] == "TaskCompleted":
                lived = (step["at"] - created[task]) // timedelta(milliseconds=1)
                yield (step["processId"], step["elementId"]), lived - worked[task], worked[task]


def read_events():
    topic = f"{os.environ.get('CASELINE_NAMESPACE', 'caseline')}.case-events"
    decode = AvroDeserializer(SchemaRegistryClient({"url": os.environ["CASELINE_SCHEMA_REGISTRY_URL"]}))
    consumer = Consumer(
        {
            "bootstrap.servers": os.environ["CASELINE_KAFKA_BROKERS"],
            "group.id": "time-per-task",
            # What it has learnt is only in memory, so each run reads from the beginning.
            "enable.auto.commit": False,
            "enable.partition.eof": True,
        }
    )
    try:
        metadata = consumer.list_topics(topic, timeout=30).topics[topic]
        if metadata.error:
            raise KafkaException(metadata.error)
        unfinished = set(metadata.partitions)
        consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in unfinished])
        while unfinished:
            message = consumer.poll()
            if not message.error():
                yield decode(message.value(), SerializationContext(topic, MessageField.VALUE))
            elif message.error().code() == KafkaError._PARTITION_EOF:
                unfinished.discard(message.partition())
            else:
                raise KafkaException(message.error())
    finally:
        consumer.close()


def main():
    cases = defaultdict(Case)
    for event in read_events():
        cases[event["caseId"]].offer(event)

    totals = defaultdict(lambda: {"tasks": 0, "waitingMs": 0, "workingMs": 0})
    for case in cases.values():
        for element, waiting, working in case.completed_tasks():
            totals[element]["tasks"] += 1
            totals[element]["waitingMs"] += waiting
            totals[element]["workingMs"] += working
    for (process, element), total in sorted(totals.items()):
        print(json.dumps({"processId": process, "elementId": element, **total}))


if __name__ == "__main__":
    main()
