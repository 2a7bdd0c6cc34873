"""Brokers that are up, but restrict the user or take no messages."""

import pytest
from confluent_kafka import libversion
from feeds import add, wait_broker_error, wait_published

from harness import API_KEY, ReservedPort, run_cartd, unique, wait_until
from harness.kafka import skip_where_librdkafka_cannot_run
from harness.rabbitmq import PASSWORD, USER

pytestmark = pytest.mark.xdist_group("rabbitmq")


@pytest.fixture
def storage():
    return "mysql"


def doctor(database, events):
    flags = "--storage", "mysql", "--mysql", database.url, "--api-key", API_KEY
    return run_cartd("doctor", *flags, "--events", events).stdout


def test_a_user_who_may_only_write(serve, feed, rabbitmq, database):
    user = unique("writer")
    rabbitmq.control("add_user", user, PASSWORD)
    rabbitmq.control("set_permissions", user, "^$", ".*", "^$")
    url = feed.url.replace(f"{USER}:", f"{user}:")
    cart = serve("--events", url).client.cart()
    add(cart)
    feed.wait_final(cart)

    for wrong, reason in (f"{url}-absent", "NOT_FOUND"), (f"{url}&queue=own", "ACCESS_REFUSED"):
        found = doctor(database, wrong)
        assert reason in found
        assert "start it" not in found


def test_a_memory_alarm_is_named_and_waited_out(feed, rabbitmq, node, cart):
    add(cart)
    feed.wait_final(cart)
    rabbitmq.control("set_vm_memory_high_watermark", "0")
    try:
        wait_until(lambda: "memory resource limit alarm set" in rabbitmq.stdout, "the alarm")
        connections = rabbitmq.stdout.count("accepting AMQP connection")
        add(cart)
        assert "alarm blocks publishing: low on memory" in wait_broker_error(node)["broker_error"]
        wait_until(lambda: node.status()["outbox_age_seconds"] >= 3, "several tries")
        assert rabbitmq.stdout.count("accepting AMQP connection") == connections
    finally:
        rabbitmq.control("set_vm_memory_high_watermark", "0.4")
    wait_published(node)
    feed.wait_final(cart)
    wait_until(lambda: "broker_error" not in node.status(), "no error")


@pytest.mark.parametrize("mechanism", ["SCRAM-SHA-512", "PLAIN"])
def test_doctor_warns_of_a_librdkafka_whose_scram_kafka_4_refuses(database, mechanism):
    skip_where_librdkafka_cannot_run()
    with ReservedPort() as nobody:
        url = f"kafka://shop:secret@127.0.0.1:{nobody.number}?sasl.mechanism={mechanism}"
        found = doctor(database, url)
    is_faulty = mechanism != "PLAIN" and libversion()[1] < 0x02060100
    assert ("librdkafka 2.6.1" in found) == is_faulty
