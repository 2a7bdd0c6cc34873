"""A cartd process."""

import json
import os
import re
import subprocess
from pathlib import Path

from .client import Client
from .process import DEADLINE_SECONDS, ROOT, Server, wait_until

API_KEY = "test-api-key-0123456789abcdef0123"
_LISTENING = re.compile(r"^cartd is listening on (http://\S+:(\d+))\n", re.MULTILINE)
_SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|SUMMARY): \w+Sanitizer|: runtime error: ")


def cartd_binary():
    return Path(os.environ.get("CARTD_BINARY", ROOT / "build/release/cartd")).resolve()


def flavour():
    """The binary's folder of build/, such as `release`, `address` or `thread`."""
    return cartd_binary().parent.name


def _environment(extra):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CARTD_")}
    # Webhooks and keys are on loopback, where a proxy of the machine's could not reach them.
    return inherited | {"no_proxy": "*"} | (extra or {})


def run_cartd(*args, env=None):
    """Runs a command that is expected to end by itself."""
    result = subprocess.run(
        [cartd_binary(), *map(str, args)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env=_environment(env),
        timeout=DEADLINE_SECONDS,
        check=False,
    )
    assert not _SANITIZER_REPORT.search(result.stderr), result.stderr
    assert result.returncode >= 0, f"it died of signal {-result.returncode}: {result.stderr}"
    return result


class Node(Server):
    """`cartd serve` on the given stores, each a URL or anything that has a `url`.

    One store alone selects its storage mode. `config` is the text of a TOML file. `api_key=None`
    and `listen=False` leave those flags out. `user` is a `pwd` entry to run as.
    """

    def __init__(
        self,
        redis=None,
        mysql=None,
        *,
        args=(),
        env=None,
        config=None,
        api_key=API_KEY,
        listen=True,
        binary=None,
        user=None,
    ):
        super().__init__("cartd")
        self.redis = redis
        self.mysql = mysql
        self.args = list(args)
        self.env = env
        self.config = config
        self.api_key = api_key
        self._listen = listen
        self._binary = binary or cartd_binary()
        self._user = user
        self._client = None
        self.url = f"http://{self.host}:{self.port}"
        if user:
            os.chown(self.dir, user.pw_uid, user.pw_gid)

    def command(self):
        words = [self._binary, "serve"]
        if self._listen:
            words += ["--listen", f"{self.host}:{self.port}"]
        if self.api_key:
            words += ["--api-key", self.api_key]
        return words + self.store_flags() + self.args

    def store_flags(self):
        """What a tool needs to work on the same carts."""
        words = []
        stores = {"redis": self.redis, "mysql": self.mysql}
        urls = {name: getattr(store, "url", store) for name, store in stores.items() if store}
        for name, url in urls.items():
            words += [f"--{name}", url]
        if len(urls) == 1:
            words += ["--storage", *urls]
        if self.config is not None:
            (self.dir / "cartd.toml").write_text(self.config)
            words += ["--config", self.dir / "cartd.toml"]
        return words

    def popen_options(self):
        options = {"env": _environment(self.env)}
        if self._user:
            options |= {"user": self._user.pw_uid, "group": self._user.pw_gid, "extra_groups": []}
        return options

    def is_ready(self):
        if match := _LISTENING.search(self.stdout):
            self.url, self.port = match[1], int(match[2])
        return match is not None

    def upgrade(self):
        """Restarts a node of an earlier release as the one under test."""
        self._binary = cartd_binary()
        return self.restart()

    def connect(self, token):
        """A new client with this credential, or with none."""
        # An earlier release lacks headers and fields that openapi.json now promises.
        return Client(self.url, token, described=self._binary == cartd_binary())

    @property
    def client(self):
        """The client that holds the API key. Other threads need their own, from `connect`."""
        if self._client is None:
            self._client = self.connect(self.api_key)
        return self._client

    def status(self):
        return self.client.get("/v1/status").ok()

    def wait_persisted(self, timeout=DEADLINE_SECONDS):
        """Returns once MySQL has everything."""
        wait_until(lambda: self.status()["backlog"] == 0, "an empty backlog", timeout)

    def wait_state(self, state):
        """Returns the status once it shows this state, on both threads of a usual node."""

        def reached():
            # New connections go to the threads in turn, and each has its own view of the stores.
            with self.connect(self.api_key) as one, self.connect(self.api_key) as other:
                statuses = [client.get("/v1/status").ok() for client in (one, other, self.client)]
            return all(status["state"] == state for status in statuses) and statuses[-1]

        return wait_until(reached, f"the state {state}")

    def logs(self):
        return [json.loads(line) for line in self.stderr.splitlines()]

    def wait_exit(self):
        """Fails unless cartd ends cleanly. A crash earlier in the test is noticed here too."""
        status = super().wait_exit()
        assert status == 0, f"cartd exited with {status}:\n{self.output_tail()}"
        assert not _SANITIZER_REPORT.search(self.stderr), self.stderr
        return status

    def kill(self):
        super().kill()
        if self._client is not None:
            self._client.close()
            self._client = None

    def close(self):
        try:
            self.stop()
        finally:
            super().close()
