"""Runs the script on its input, which producers.ts describes, with librdkafka."""

import sys

from confluent_kafka import Producer


def open_producer(codec, transactional_id=None):
    config = {"bootstrap.servers": sys.argv[1], "compression.type": codec, "linger.ms": 1000}
    # The broker's limit is on what it gets, but this one is on a record before it is compressed.
    config["message.max.bytes"] = 100_000_000
    if transactional_id:
        config["transactional.id"] = transactional_id
    producer = Producer(config)
    if transactional_id:
        producer.init_transactions()
    return producer


def check(error, _):
    if error:
        raise RuntimeError(error)


producers = {}
for line in sys.stdin:
    name, verb, *words = line.rstrip("\n").split("\t")
    if verb == "open":
        producers[name] = open_producer(*words)
    elif verb == "send":
        producers[name].produce(words[0], key=words[1], value=words[2], on_delivery=check)
    elif verb == "flush":
        producers[name].flush()
    else:
        getattr(producers[name], f"{verb}_transaction")()
