"""One scenario for every SDK, with lost replies and a restart, and the first attacks."""

import re
import subprocess
import threading
from pathlib import Path

import pytest

from tests.python.harness import (
    ARBITER,
    Host,
    Server,
    free_port,
    run,
    self_signed,
    version,
    wait_for,
)
from tests.sdk.relay import Relay

SOURCES = {"typescript": "scenario.js", "python": "scenario.py", "csharp": "Scenario.cs"}
FENCES = {"typescript": "ts", "python": "python", "csharp": "csharp"}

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
deadline 4 unanswered 36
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


def first_attack(language, server):
    source = re.search(f"```{FENCES[language]}\n(.*?)```", Path("docs/sdks.md").read_text(), re.S)[
        1
    ]
    assert len(source.strip().splitlines()) <= 5
    return source.replace("127.0.0.1:8080", server.http).replace("127.0.0.1:50051", server.grpc)


@pytest.mark.parametrize("language", SOURCES)
def test_the_first_attack_of_the_manual(language, host, request):
    command = request.getfixturevalue(language)(first_attack(language, host))
    assert re.fullmatch(r"\d+\n", run(*command))


@pytest.mark.parametrize("language", SOURCES)
def test_the_same_over_tls(language, host, request, tmp_path):
    certificate, key = self_signed(tmp_path)
    serve = ["--database-url", host.database_url(), "--tls-cert", certificate, "--tls-key", key]
    trust = ("NODE_EXTRA_CA_CERTS", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "SSL_CERT_FILE")
    with Server(serve) as server:
        source = first_attack(language, server).replace("http://", "https://")
        if language == "python":
            secure = f'"{server.grpc}", credentials=grpc.ssl_channel_credentials()'
            source = "import grpc\n" + source.replace(f'"{server.grpc}"', secure)
        command = request.getfixturevalue(language)(source)
        assert re.fullmatch(r"\d+\n", run(*command, env=dict.fromkeys(trust, str(certificate))))


def test_each_has_the_version_of_the_server():
    for file in ("typescript/package.json", "csharp/package.json", "python/pyproject.toml"):
        assert re.search(f'version"?(:| =) "{version()}"', Path("sdk", file).read_text()), file
