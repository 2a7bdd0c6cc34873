"""Failovers, resharding and restarts, one after another, with `--ack replica`."""

import os
import random
import subprocess
import time

import pytest

from harness.cluster import Cluster
from harness.faults import frozen
from harness.haproxy import DRAIN_DELAY, HaProxy
from harness.process import find_program
from harness.sentinel import Sentinels
from harness.shop import Shop

ACK = ["--ack", "replica"]


@pytest.fixture
def rng(report):
    seed = int(os.environ.get("CHAOS_SEED", random.randrange(1 << 32)))
    report(f"CHAOS_SEED={seed}")
    return random.Random(seed)


def endure(shop, report, name, step, **options):
    """Repeats `step(load)` for half of CHAOS_SECONDS, then audits the shop."""
    deadline = time.monotonic() + float(os.environ.get("CHAOS_SECONDS", 60)) / 2
    steps = 0
    with shop.load(**options) as load:
        while steps == 0 or time.monotonic() < deadline:
            load.run_for(0.5)
            step(load)
            steps += 1
        load.run_for(0.5)
    adds, pause = len(load.answered), load.longest_pause
    report(f"{name}: {steps} rounds, {adds} adds, longest pause {pause:.2f} s")
    shop.audit(load)


def reshard(cluster, source, slots):
    target = cluster.other_than(source)
    command = [find_program("redis-cli"), "--cluster", "reshard", source.address, "--cluster-yes"]
    command += ["--cluster-from", source.id, "--cluster-to", target.id, "--cluster-slots", slots]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    cluster.settle()
    # Before Redis 7.2.4, a replica can otherwise drop a moved slot once it is promoted.
    cluster.restart_replicas()


@pytest.mark.parametrize("storage", ["hybrid", "redis"])
def test_a_cluster_fails_over_and_is_resharded(start, database, report, rng, storage):
    cluster = start(Cluster(replicas=True))
    shop = Shop(start, cluster, database if storage == "hybrid" else None, nodes=2, args=ACK)

    def step(_):
        # With no MySQL, the shard takes no writes until it has a replica again.
        with cluster.dead(rng.choice(cluster.primaries)):
            time.sleep(rng.uniform(0, 1))
        with frozen(rng.choice(cluster.servers)):
            time.sleep(rng.uniform(0, 2))
        fullest = max(cluster.primaries, key=lambda primary: len(primary.used_slots()))
        reshard(cluster, fullest, rng.randrange(100, 500))

    endure(shop, report, f"cluster, {storage}", step)


@pytest.mark.parametrize("storage", ["hybrid", "redis"])
def test_sentinels_fail_over_again_and_again(start, database, report, rng, storage):
    servers = start(Sentinels())
    shop = Shop(start, servers, database if storage == "hybrid" else None, nodes=2, args=ACK)

    def step(load):
        with servers.cut_off() if servers.primary is servers.servers[0] else servers.dead():
            load.run_for(rng.uniform(0, 2))

    endure(shop, report, f"sentinel, {storage}", step)


def test_nodes_restart_behind_haproxy(start, redis, database, report, rng):
    shop = Shop(start, redis, database, nodes=3, args=["--drain-delay", DRAIN_DELAY])
    balancer = start(HaProxy(shop.nodes))

    def step(_):
        for node in rng.sample(shop.nodes, 3):
            balancer.wait_serving(node.restart())

    endure(shop, report, "restarts", step, balancer=balancer, workers=16)
