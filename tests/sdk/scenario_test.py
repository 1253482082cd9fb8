"""One scenario for every SDK, with lost replies and a restart, and the first attacks."""

import re
import subprocess
import threading
from pathlib import Path

import pytest

from tests.python.harness import ARBITER, Host, Server, free_port, run, version, wait_for
from tests.sdk.relay import Relay

SOURCES = {"typescript": "scenario.js", "python": "scenario.py", "csharp": "Scenario.cs"}

TRANSCRIPT = """\
granted 6000000000 3000000000
errors 5 PROFILE_NOT_FOUND profile_id profile_id
tick 1 TOO_EARLY 3
ability 1.000 20
pages ada+bran cleo
reused ada bran
stream 1
left
restart
watched each once
deadline 4 unanswered
"""


@pytest.fixture(scope="module")
def host():
    with Host() as started:
        yield started


@pytest.mark.parametrize("name", ["typescript", "typescript json", "python", "csharp"])
def test_the_scenario(name, host, request):
    language, *options = name.split()
    command = request.getfixturevalue(language)(Path("tests/sdk", SOURCES[language]).read_text())
    realm = name.replace(" ", "-")
    host.call("RealmService/CreateRealm", realm_id=realm)
    key = host.call("KeyService/CreateKey", realm, role="ROLE_PLAY")["secret"]
    port = free_port()
    flag, scheme = ("--listen", "") if language == "python" else ("--http", "http://")
    serve = ["--database-url", host.database_url(), "--require-keys", flag, f"127.0.0.1:{port}"]
    cut = [b"garnet", b"garnet", b"TOO_EARLY"]
    relay = Relay(port, cut, hold=[b"wyrm_scale"], never=b"black-hole", mute=b"GrantXpResponse")

    with Server(serve) as first:
        arguments = [*command, scheme + relay.address, realm, key + "\n", *options]
        game = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        watchdog = threading.Timer(120, game.kill)
        watchdog.start()
        told = ""
        while not told.endswith("restart\n") and (line := game.stdout.readline()):
            told += line
            if line == "left\n":
                wait_for("the stream to end", lambda: first.metric("arbiter_open_streams") == 0)
                print(file=game.stdin, flush=True)
        first.process.kill()
    if game.poll() is None:
        print(file=game.stdin, flush=True)
    with Server(serve):
        told += game.stdout.read()
    watchdog.cancel()
    relay.close()

    assert (told, game.wait()) == (TRANSCRIPT, 0)
    assert not (relay.cut or relay.hold or relay.mute)
    run(ARBITER, "audit", "--realm", realm, "--server", host.grpc)


@pytest.mark.parametrize(
    "language, fence", [("typescript", "ts"), ("python",) * 2, ("csharp",) * 2]
)
def test_the_first_attack_of_the_manual(language, fence, host, request):
    source = re.search(f"```{fence}\n(.*?)```", Path("docs/sdks.md").read_text(), re.S)[1]
    assert len(source.strip().splitlines()) <= 5
    source = source.replace("127.0.0.1:8080", host.http).replace("127.0.0.1:50051", host.grpc)
    assert re.fullmatch(r"\d+\n", run(*request.getfixturevalue(language)(source)))


def test_each_has_the_version_of_the_server():
    for file in ("typescript/package.json", "csharp/package.json", "python/pyproject.toml"):
        assert re.search(f'version"?(:| =) "{version()}"', Path("sdk", file).read_text()), file
