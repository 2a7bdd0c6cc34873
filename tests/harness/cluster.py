"""A Redis Cluster of three shards, with the steps of a failover and of moving a slot."""

import binascii
import contextlib
import functools
import itertools

from .faults import configured
from .process import Group, ReservedPort, wait_until
from .redis_server import REPLICATING, Redis

_SHARDS = 3
_SLOTS = 16384
# Gossip and elections go by this timeout. It is short only while a test waits for them, so that a
# busy machine causes no failover of its own.
_HASTY_MS, _CALM_MS = 600, 10_000


def slot_of(key):
    return binascii.crc_hqx(key[key.index(b"{") + 1 : key.index(b"}")], 0) % _SLOTS


class ClusterServer(Redis):
    def __init__(self, **options):
        self._bus = ReservedPort()
        super().__init__(**options)
        self.bus_port = self._bus.number
        self.args += [
            *REPLICATING,
            *("--cluster-enabled", "yes", "--cluster-port", self.bus_port),
            *("--cluster-node-timeout", _HASTY_MS, "--cluster-require-full-coverage", "no"),
            *("--cluster-replica-validity-factor", 0, "--cluster-allow-replica-migration", "no"),
            *(("--tls-cluster", "yes") if self.tls else ()),
        ]

    def cluster(self, *words):
        return self.client.execute_command("CLUSTER", *words)

    @functools.cached_property
    def id(self):
        return self.cluster("MYID").decode()

    @property
    def is_primary(self):
        return self.client.info("replication")["role"] == "master"

    def view(self):
        """What it believes of each server: {id: (flags, its primary or its epoch and slots)}."""
        view = {}
        for line in self.cluster("NODES").decode().splitlines():
            name, _, flags, primary, _, _, epoch, _, *slots = line.split()
            owned = [epoch, *(each for each in slots if not each.startswith("["))]
            view[name] = set(flags.split(",")) - {"myself"}, owned if primary == "-" else primary
        return view

    def used_slots(self):
        return sorted({slot_of(key) for key in self.client.scan_iter(count=10_000)})

    def close(self):
        super().close()
        self._bus.close()


class Cluster(Group):
    """`replicas` gives each primary one. `options` are those of each Redis."""

    def __init__(self, replicas=False, **options):
        super().__init__("cluster")
        self._replicas = int(replicas)
        self._options = options

    @property
    def url(self):
        seeds = ",".join(server.address for server in self.servers[:_SHARDS])
        return self.servers[0].url_of(seeds, "+cluster")

    @property
    def primaries(self):
        return [server for server in self.servers if server.running and server.is_primary]

    def spawn(self):
        count = _SHARDS * (1 + self._replicas)
        self.servers = [self.launch(ClusterServer(**self._options)) for _ in range(count)]
        return self

    def wait_ready(self):
        for epoch, server in enumerate(self.servers, 1):
            server.wait_ready().cluster("SET-CONFIG-EPOCH", epoch)
        for shard, server in enumerate(self.servers[:_SHARDS]):
            first, end = (_SLOTS * edge // _SHARDS for edge in (shard, shard + 1))
            server.cluster("ADDSLOTSRANGE", first, end - 1)
        for one, other in itertools.combinations(self.servers, 2):
            one.cluster("MEET", other.host, other.port, other.bus_port)
        self._wait_agreement()
        for primary, replica in zip(self.servers, self.servers[_SHARDS:], strict=False):
            replica.cluster("REPLICATE", primary.id)
        self.settle()
        return self

    def settle(self):
        """Returns once all servers agree and serve, and each primary has its replica."""
        self._set_timeout(_HASTY_MS)
        self._wait_agreement()
        wait_until(
            lambda: all(b"cluster_state:ok" in each.cluster("INFO") for each in self.servers),
            "the cluster to serve",
        )
        self._set_timeout(_CALM_MS)
        for primary in self.primaries:
            primary.wait_replicas(self._replicas)

    def restart_replicas(self):
        for server in self.servers:
            if not server.is_primary:
                server.restart()
        self.settle()

    def _set_timeout(self, milliseconds):
        for server in self.servers:
            if server.running:
                server.client.config_set("cluster-node-timeout", milliseconds)

    def _wait_agreement(self):
        def agreed():
            first, *others = (server.view() for server in self.servers)
            sound = all(flags in ({"master"}, {"slave"}) for flags, _ in first.values())
            return sound and len(first) == len(self.servers) and all(v == first for v in others)

        try:
            wait_until(agreed, "the cluster to agree")
        except AssertionError as timeout:
            timeout.add_note("\n".join(each.cluster("NODES").decode() for each in self.servers))
            raise

    def emptied(self):
        for primary in self.primaries:
            primary.client.flushall()
        return self

    def cart_key(self, owner):
        """(primary, key) for a cart that Redis holds."""
        return next((each, key) for each in self.primaries if (key := each.cart_key(owner)))

    @contextlib.contextmanager
    def unreplicated(self, primary):
        """Its replica gets nothing during the block, but can still be promoted."""
        replica = next(each for each in self.servers if primary.view()[each.id][1] == primary.id)
        with configured(replica, "masterauth", "wrong"):
            replica.client.client_kill_filter(_type="master")
            yield

    @contextlib.contextmanager
    def dead(self, primary):
        """Kills it. The block begins once it is replaced or, with no replica, known to be dead."""
        name = primary.id

        def noticed():
            views = [server.view()[name] for server in self.primaries]
            # A replaced primary is left with an epoch and no slots.
            replaced = all(len(owned) == 1 for _, owned in views)
            return all("fail" in flags for flags, _ in views) and (replaced or not self._replicas)

        self._set_timeout(_HASTY_MS)
        primary.kill()
        try:
            wait_until(noticed, "the cluster to notice")
            self._set_timeout(_CALM_MS)
            yield
        finally:
            primary.start()
            self.settle()

    @contextlib.contextmanager
    def moving(self, slots, source, target):
        """The slots are in mid-move during the block, with their keys still on the source."""
        for slot in slots:
            target.cluster("SETSLOT", slot, "IMPORTING", source.id)
            source.cluster("SETSLOT", slot, "MIGRATING", target.id)
        try:
            yield
        finally:
            for slot in slots:
                while keys := source.cluster("GETKEYSINSLOT", slot, 100):
                    self.migrate(keys, source, target)
                for server in target, source:
                    server.cluster("SETSLOT", slot, "NODE", target.id)
            self._wait_agreement()

    def migrate(self, keys, source, target):
        source.client.migrate(target.host, target.port, keys, 0, 10_000, auth=target.password)

    def other_than(self, primary):
        return next(each for each in self.primaries if each is not primary)

    def move_cart(self, owner):
        """Moves the slot of this cart to another shard, as fast as it can be done."""
        source, key = self.cart_key(owner)
        with self.moving([slot_of(key)], source, self.other_than(source)):
            pass
