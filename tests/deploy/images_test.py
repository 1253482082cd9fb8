"""Builds both images with podman, and uses them. `./dev test-images` runs it, as root."""

import contextlib
import json
import os
import re
import shutil
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from tests.python.harness import ARBITER, Host, free_port, get, run, wait_for

LIMITS = ["--ulimit=nofile=4096:4096", "--ulimit=nproc=4096:4096"]
FLAME_WAVE = {
    "user": {"id": "ivy"},
    "ability_id": "flame_wave",
    "targets": [{"archetype": "briar_hulk"}],
}


@pytest.fixture(scope="module")
def podman():
    """Has the images, in a store of its own."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        command = ["podman", f"--root={folder}/store", f"--runroot={folder}/run", "--runtime=runc"]
        run(*command, "import", os.environ["ARBITER_BASE_ROOT"], "localhost/base")
        run("deploy/debian/build.sh", ARBITER, folder / "compiled/src/dist")
        run("tar", "--create", "--file", folder / "build.tar", "-C", folder / "compiled", ".")
        run(*command, "import", folder / "build.tar", "localhost/compiled")
        shutil.copytree("deploy", folder / "context/deploy")
        build = [
            *command,
            *["build", "--pull=never", "--isolation=chroot", "--network=host", "--layers"],
            *["--build-arg=BASE=localhost/base", f"--file={folder}/context/deploy/Dockerfile"],
            "--build-context=build=container-image://localhost/compiled",
        ]
        run(*build, "--tag=arbiter", folder / "context")
        run(*build, "--tag=standalone", "--target=standalone", folder / "context")
        yield lambda *arguments: run(*command, *arguments)
        run(*command, "rm", "--all", "--force", "--time=0")
        run(*command, "rmi", "--all", "--force")
        with contextlib.suppress(AssertionError):
            run("umount", folder / "store/overlay")


def start(podman, port, *arguments):
    network = ["--network=slirp4netns", f"--publish=127.0.0.1:{port}:8080"]
    container = podman("run", "--detach", *LIMITS, *network, *arguments).strip()
    try:
        wait_for("the console", lambda: get(f"http://127.0.0.1:{port}/console/"))
    except TimeoutError:
        raise AssertionError(podman("logs", container)) from None
    return container


def call(port, rpc, fields, **headers):
    url = f"http://127.0.0.1:{port}/arbiter.v1.{rpc}"
    headers["Content-Type"] = "application/json"
    with urllib.request.urlopen(
        urllib.request.Request(url, json.dumps(fields).encode(), headers)
    ) as reply:
        return json.load(reply)


def resolve_an_ability(port):
    call(
        port, "ProgressionService/CreateProfile", {"profile_id": "ivy", "archetype": "ember_adept"}
    )
    reply = call(port, "AbilityService/UseAbility", {"request_id": "wave", **FLAME_WAVE})
    assert reply["targets"][0]["state"]["hp"] < 45
    return reply


def test_the_standalone_image_has_a_console_and_survives_a_kill(podman):
    port = free_port()
    options = ["--volume=arbiter-data:/data", "standalone"]
    container = start(podman, port, *options)
    reply = resolve_an_ability(port)
    key = re.search(r"arb_\w+", podman("logs", container))[0]
    assert podman("exec", container, "arbiter", "keys", "create", "--role=read").startswith("arb_")
    podman("rm", "--force", "--time=0", container)

    container = start(podman, port, *options)
    assert "arb_" not in podman("logs", container)
    assert call(port, "AbilityService/UseAbility", {"request_id": "wave", **FLAME_WAVE}) == reply
    page = {"Origin": f"http://127.0.0.1:{port}"}
    with pytest.raises(urllib.error.HTTPError, match="401"):
        call(port, "ServerService/GetServer", {}, **page)
    assert call(port, "ServerService/GetServer", {}, Authorization=f"Bearer {key}", **page)["ready"]
    podman("stop", "--time=30", container)
    assert podman("inspect", "--format={{.State.ExitCode}}", container) == "0\n"


def test_the_plain_image_serves_from_an_outside_database_and_writes_no_file(podman):
    port = free_port()
    with Host() as host:
        url = host.new_database("outside").replace(f"{host.data_dir}/postgres", "/database")
        socket = host.data_dir / "postgres/.s.PGSQL.5432"
        options = ["--read-only", f"--volume={socket}:/database/{socket.name}"]
        container = start(
            podman,
            port,
            *options,
            f"--env=ARBITER_DATABASE_URL={url}",
            "arbiter",
            "serve",
            "--insecure",
        )
        resolve_an_ability(port)
        assert podman("exec", container, "id", "-u") == "65532\n"
        podman("stop", "--time=30", container)
