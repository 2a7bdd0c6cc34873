"""librdkafka's mock cluster, which speaks Kafka's protocol on loopback from a thread of ours."""

import ctypes
import functools
from ctypes import c_char_p, c_int, c_size_t, c_void_p

import pytest
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition

from .node import flavour

_BROKER_IDS = (1, 2, 3)
_PARTITIONS = 4
_PRODUCER = 0
# Each function's result, then its arguments.
_SIGNATURES = {
    "rd_kafka_conf_new": (c_void_p,),
    "rd_kafka_conf_set": (c_int, c_void_p, c_char_p, c_char_p, c_char_p, c_size_t),
    "rd_kafka_new": (c_void_p, c_int, c_void_p, c_char_p, c_size_t),
    "rd_kafka_destroy": (None, c_void_p),
    "rd_kafka_mock_cluster_new": (c_void_p, c_void_p, c_int),
    "rd_kafka_mock_cluster_destroy": (None, c_void_p),
    "rd_kafka_mock_cluster_bootstraps": (c_char_p, c_void_p),
    "rd_kafka_mock_topic_create": (c_int, c_void_p, c_char_p, c_int, c_int),
    "rd_kafka_mock_broker_set_down": (c_int, c_void_p, c_int),
    "rd_kafka_mock_broker_set_up": (c_int, c_void_p, c_int),
}


def skip_where_librdkafka_cannot_run():
    if flavour() == "thread":
        pytest.skip("ThreadSanitizer crashes in C11 threads, which cartd's librdkafka starts")


@functools.cache
def _library():
    library = ctypes.CDLL("librdkafka.so.1")
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


class MockKafka:
    """Three brokers with one topic, and a consumer of all its partitions."""

    def __init__(self, topic="cartd"):
        self.topic = topic

    def take(self):
        """The messages that have come since the last call."""
        return [m for m in self._consumer.consume(1000, timeout=0.02) if not m.error()]

    def stop(self):
        """Drops and refuses connections, but keeps the messages."""
        for broker in _BROKER_IDS:
            assert _library().rd_kafka_mock_broker_set_down(self._cluster, broker) == 0

    def start(self):
        for broker in _BROKER_IDS:
            assert _library().rd_kafka_mock_broker_set_up(self._cluster, broker) == 0

    def __enter__(self):
        skip_where_librdkafka_cannot_run()
        library = _library()
        settings = library.rd_kafka_conf_new()
        library.rd_kafka_conf_set(settings, b"log_level", b"3", None, 0)
        self._handle = library.rd_kafka_new(_PRODUCER, settings, None, 0)
        self._cluster = library.rd_kafka_mock_cluster_new(self._handle, len(_BROKER_IDS))
        assert self._cluster, "the mock cluster did not start"
        library.rd_kafka_mock_topic_create(self._cluster, self.topic.encode(), _PARTITIONS, 3)
        self.addresses = library.rd_kafka_mock_cluster_bootstraps(self._cluster).decode()
        self._consumer = Consumer(
            {
                "bootstrap.servers": self.addresses,
                "group.id": "tests",
                "enable.auto.commit": False,
                "fetch.wait.max.ms": 20,
                "fetch.error.backoff.ms": 20,
                "reconnect.backoff.max.ms": 100,
                "log_level": 0,
            }
        )
        self._consumer.assign(
            [TopicPartition(self.topic, number, OFFSET_BEGINNING) for number in range(_PARTITIONS)]
        )
        return self

    def __exit__(self, *_):
        self._consumer.close()
        _library().rd_kafka_mock_cluster_destroy(self._cluster)
        _library().rd_kafka_destroy(self._handle)
