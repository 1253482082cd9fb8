"""Runs the containers' own command lines as local processes, with their Secrets and volumes."""

import json
import re
import shutil
import urllib.error
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import yaml

from tests.python.harness import ARBITER, Host, Server, get, run, self_signed, version, wait_for


def pod_of(manifest: str) -> Any:
    return yaml.safe_load(Path("k8s", manifest).read_text())["spec"]["template"]["spec"]


SERVER = pod_of("base/deployment.yaml")
MIGRATE = pod_of("jobs/migrate/job.yaml")
PUSH = pod_of("jobs/push-content/job.yaml")


class Node:
    """Does for a pod what a kubelet would, except that paths move under `root`."""

    def __init__(self, root: Path, database_url: str) -> None:
        self.root = root
        key = run(
            *(ARBITER, "keys", "create", "--role=admin", "--all-realms"),
            f"--database-url={database_url}",
        )
        crt, tls_key = (file.read_text() for file in self_signed(root))
        self.objects = {
            "arbiter-db-app": {"uri": database_url},
            "arbiter-admin": {"key": key},
            "arbiter-tls": {"tls.crt": crt, "ca.crt": crt, "tls.key": tls_key},
        }

    def prepare(self, pod: Any) -> tuple[list[str], dict[str, str]]:
        """Mounts the volumes, and returns the container's arguments and environment."""
        [container] = pod["containers"]
        volumes = {volume["name"]: volume for volume in pod.get("volumes", [])}
        for mount in container.get("volumeMounts", []):
            volume = volumes[mount["name"]]
            name = (
                volume["secret"]["secretName"]
                if "secret" in volume
                else volume["configMap"]["name"]
            )
            self.mount(self.objects[name], self.root / mount["mountPath"].lstrip("/"))
        env = {}
        for variable in container["env"]:
            source = variable["valueFrom"]["secretKeyRef"]
            env[variable["name"]] = self.objects[source["name"]][source["key"]]
        return [arg.replace("/etc/", f"{self.root}/etc/") for arg in container["args"]], env

    @staticmethod
    def mount(files: dict[str, str], folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "..2030").mkdir(parents=True)
        (folder / "..data").symlink_to("..2030")
        for name, text in files.items():
            (folder / "..data" / name).write_text(text)
            (folder / name).symlink_to(f"..data/{name}")

    def serve(self) -> Server:
        [subcommand, *args], env = self.prepare(SERVER)
        assert subcommand == "serve"
        # Off loopback, as in a pod, keys are required without the option.
        args = [re.sub(r"=0\.0\.0\.0:\d+", "=127.0.0.1:0", arg) for arg in args] + [
            "--require-keys"
        ]
        return Server([re.sub(r"(--drain-delay=).*", r"\g<1>2s", arg) for arg in args], env)


@pytest.fixture(scope="module")
def host() -> Iterator[Host]:
    with Host() as started:
        yield started


@pytest.fixture
def node(host: Host, tmp_path: Path) -> Node:
    return Node(tmp_path, host.database_url())


def test_every_pod_runs_this_release() -> None:
    images = {pod["containers"][0]["image"] for pod in (SERVER, MIGRATE, PUSH)}
    assert images == {f"arbiter:{version()}"}


def test_the_named_ports_are_those_that_the_server_opens() -> None:
    [container] = SERVER["containers"]
    options = {"grpc": "--listen", "http": "--http", "metrics": "--metrics"}
    for port in container["ports"]:
        assert f"{options.pop(port['name'])}=0.0.0.0:{port['containerPort']}" in container["args"]
    assert not options


def test_the_migration_job_makes_the_schema(host: Host, node: Node) -> None:
    url = node.objects["arbiter-db-app"]["uri"] = host.new_database("empty")
    args, env = node.prepare(MIGRATE)
    run(ARBITER, *args, env=env)
    assert run("psql", url, "-Atc", "SELECT count(*) FROM arbiter.profiles") == "0\n"


def test_a_pod_passes_its_probes_and_leaves_the_service_before_it_stops(node: Node) -> None:
    with node.serve() as server:

        def passes(probe: str) -> bool:
            target = SERVER["containers"][0][probe]["httpGet"]
            try:
                return get(f"http://{getattr(server, target['port'])}{target['path']}") == "ok\n"
            except urllib.error.HTTPError:
                return False

        assert passes("startupProbe") and passes("livenessProbe") and passes("readinessProbe")
        server.process.terminate()
        wait_for("readiness to fail", lambda: not passes("readinessProbe"))
        assert passes("livenessProbe")
        assert server.process.wait(timeout=SERVER["terminationGracePeriodSeconds"]) == 0


def test_the_content_job_switches_every_replica(host: Host, node: Node, tmp_path: Path) -> None:
    run(ARBITER, "content", "init", tmp_path / "pack")
    pack = {file.name: file.read_text() for file in (tmp_path / "pack").glob("[!.]*")}
    pack["monsters.yaml"] = pack["monsters.yaml"].replace("name: Goblin\n", "name: Hob\n")
    node.objects["arbiter-pack"] = pack
    checksum = host.metric("arbiter_packs_checksum")

    with node.serve() as server:
        args, env = node.prepare(PUSH)
        run(ARBITER, *(a.replace("arbiter.arbiter.svc:50051", server.grpc) for a in args), env=env)
        switched = server.metric("arbiter_packs_checksum")
    assert switched != checksum
    wait_for("the other replica", lambda: host.metric("arbiter_packs_checksum") == switched)
    assert '"name": "Hob"' in json.dumps(host.call("RealmService/GetPack"))
