"""What the Python tests share: the real binary, on a real PostgreSQL, on loopback."""

import contextlib
import copy
import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

ARBITER = Path("arbiter").absolute()
DEMOS = ("duel", "tactics", "party", "dungeon", "venture", "ability")

Argument = str | Path


def wait_for(what: str, probe: Callable[[], object], seconds: float = 60) -> None:
    """Returns once `probe` gives something true. A refused connection counts as not yet."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(ConnectionError, urllib.error.URLError):
            if probe():
                return
        time.sleep(0.05)
    raise TimeoutError(f"waited {seconds} s for {what}")


def run(*command: Argument, stdin: str = "", env: Mapping[str, str] = {}) -> str:
    """Returns the standard output of a command, which must succeed."""
    done = subprocess.run(
        command, input=stdin, env=os.environ | env, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def self_signed(folder: Path) -> tuple[Path, Path]:
    """A certificate for 127.0.0.1, and its key."""
    certificate, key = folder / "crt", folder / "key"
    run(
        *"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc".split(),
        *("-subj", "/CN=arbiter", "-addext", "subjectAltName=IP:127.0.0.1"),
        *("-keyout", key, "-out", certificate),
    )
    return certificate, key


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def get(url: str) -> str:
    with urllib.request.urlopen(url, timeout=30) as reply:
        return str(reply.read().decode())


class Program(contextlib.AbstractContextManager[Any]):
    """A process that runs until its `with` ends, and whose output can be waited on."""

    def __init__(self, *command: Argument, env: Mapping[str, str] = {}) -> None:
        self._log = tempfile.NamedTemporaryFile()
        self.process = subprocess.Popen(
            command, env=os.environ | env, stdout=self._log, stderr=subprocess.STDOUT
        )

    def output(self) -> str:
        return Path(self._log.name).read_text(errors="replace")

    def wait_for_output(self, pattern: str) -> re.Match[str]:
        wait_for(
            pattern, lambda: self.process.poll() is not None or re.search(pattern, self.output())
        )
        found = re.search(pattern, self.output())
        assert found, f"{self.process.args!r} ended:\n{self.output()}"
        return found

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def stop(self) -> int:
        self.process.terminate()
        try:
            return self.process.wait(timeout=40)
        finally:
            self.process.kill()

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.stop()
        if error_type:
            print(self.output()[-4000:])
        self._log.close()


class Server(Program):
    """An `arbiter serve` that is serving, on free ports unless `options` name others."""

    def __init__(
        self, options: Sequence[Argument], env: Mapping[str, str] = {}, binary: Path = ARBITER
    ) -> None:
        ports = {f"ARBITER_{port}": "127.0.0.1:0" for port in ("LISTEN", "HTTP", "METRICS")}
        super().__init__(
            binary, "serve", *options, env={**ports, "ARBITER_LOG_FORMAT": "json", **env}
        )
        serving = json.loads(self.wait_for_output(r'\{.*"event":"serving".*\}')[0])
        self.grpc: str = serving["grpc"]
        self.http: str = serving["http"]
        self.metrics: str = serving["metrics"]
        self.headers = {"Content-Type": "application/json"}

    def with_key(self, secret: str) -> "Server":
        """The same server, for calls that carry this key."""
        keyed = copy.copy(self)
        keyed.headers = self.headers | {"Authorization": f"Bearer {secret}"}
        return keyed

    def call(self, rpc: str, realm: str = "default", /, **fields: object) -> Any:
        """Calls "CombatService/ResolveAttack" over HTTP, and returns the reply's JSON."""
        request = urllib.request.Request(
            f"http://{self.http}/arbiter.v1.{rpc}",
            json.dumps(fields).encode(),
            self.headers | {"arbiter-realm": realm},
        )
        try:
            with urllib.request.urlopen(request, timeout=30) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as error:
            raise AssertionError(f"{rpc}: {error.read().decode()}") from None

    def scrape(self) -> str:
        return get(f"http://{self.metrics}/metrics")

    def metric(self, name: str, label: str = "") -> float:
        """The sum of the series of this name that have this label: 'code="OK"'."""
        series = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", self.scrape(), re.MULTILINE)
        return sum(float(value) for labels, value in series if label in labels)


class Host(Server):
    """A server with a private PostgreSQL, in which other servers can have a database too."""

    def __init__(self, binary: Path = ARBITER) -> None:
        # Not under TEST_TMPDIR, which is too long a path for PostgreSQL's socket.
        self._folder = tempfile.TemporaryDirectory(dir="/tmp")
        self.data_dir = Path(self._folder.name)
        super().__init__(["--data-dir", self.data_dir], binary=binary)

    def database_url(self, name: str = "postgres") -> str:
        return f"postgresql://arbiter@/{name}?host={self.data_dir}/postgres"

    def new_database(self, name: str) -> str:
        run("psql", self.database_url(), "--command", f"CREATE DATABASE {name}")
        return self.database_url(name)

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        super().__exit__(error_type)
        self._folder.cleanup()


def play_demos(server: Server) -> None:
    """Plays one game of each ruleset, each in a new realm."""
    with contextlib.ExitStack() as stack:
        demos = [
            stack.enter_context(Program(ARBITER, "demo", name, "--keep", "--server", server.grpc))
            for name in DEMOS
        ]
        for demo in demos:
            assert demo.process.wait(timeout=200) == 0, demo.output()


def version() -> str:
    return run(ARBITER, "--version").split()[1]
