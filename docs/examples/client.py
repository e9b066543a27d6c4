"""Writes two made-up stories to ensue's Kafka topic, and prints what it predicts.

Usage: python3 client.py BROKERS [PREFIX], while "ensue run --follow --brokers BROKERS" is up.
It needs confluent-kafka and msgpack.
"""

import json
import sys
import uuid

import msgpack
from confluent_kafka import Consumer, KafkaException, Producer


def main(brokers: str, prefix: str = "ensue.") -> None:
    producer = Producer({"bootstrap.servers": brokers, "partitioner": "murmur2_random"})
    # A document may be JSON or msgpack.
    ferry = {
        "id": "ferry",
        "text": "A ferry ran aground off Tessaly. Water flooded the lower deck.",
    }
    dam = {
        "id": "dam",
        "text": "The Kalda dam burst after heavy rain. Police closed the road.",
    }
    producer.produce(prefix + "documents", key="ferry", value=json.dumps(ferry))
    producer.produce(prefix + "documents", key="dam", value=msgpack.packb(dam))
    if producer.flush(30):
        sys.exit("Kafka did not take the documents")

    consumer = Consumer(
        {
            "bootstrap.servers": brokers,
            "group.id": f"example-{uuid.uuid4()}",
            "auto.offset.reset": "earliest",
        }
    )
    consumer.subscribe([prefix + "predictions"])
    waiting = {"ferry", "dam"}
    while waiting:
        message = consumer.poll(120)
        if message is None:
            sys.exit("no prediction came; is ensue running?")
        if message.error():
            raise KafkaException(message.error())
        prediction = msgpack.unpackb(message.value())
        if prediction["id"] in waiting:
            waiting.remove(prediction["id"])
            for event in prediction["next"][:3]:
                print(f"{prediction['id']}: {event['probability']:.1%} {event['text']}")
    consumer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
