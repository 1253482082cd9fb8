"""Builds the Debian package and the portable archive, and uses what is in them."""

import re
import shlex
from pathlib import Path

import pytest

from tests.python.harness import ARBITER, Host, get, run, version


@pytest.fixture(scope="module")
def package(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return Path(run("deploy/debian/build.sh", ARBITER, tmp_path_factory.mktemp("dist")).strip())


@pytest.fixture(scope="module")
def root(package: Path) -> Path:
    run("dpkg-deb", "--extract", package, package.parent / "root")
    return package.parent / "root"


def test_lintian_finds_no_error_and_no_warning(package: Path) -> None:
    run("lintian", "--allow-root", "--fail-on=error,warning", package)


def test_it_has_the_version_of_its_binary(package: Path) -> None:
    assert run("dpkg-deb", "--field", package, "Version").strip() == version()


def resolve_an_ability(binary: Path) -> None:
    with Host(binary=binary) as server:
        server.call("ProgressionService/CreateProfile", profile_id="ivy", archetype="ember_adept")
        cast = {"ability_id": "flame_wave", "targets": [{"archetype": "briar_hulk"}]}
        reply = server.call("AbilityService/UseAbility", user={"id": "ivy"}, **cast)
        assert reply["targets"][0]["state"]["hp"] < 45
        assert "<title>Arbiter</title>" in get(f"http://{server.http}/console/")


def test_the_command_of_its_unit_resolves_an_ability(root: Path) -> None:
    [unit] = root.glob("**/systemd/system/arbiter.service")
    assert "\nExecStart=/usr/bin/arbiter serve\n" in unit.read_text()
    resolve_an_ability(root / "usr/bin/arbiter")


def test_the_archive_resolves_an_ability_and_needs_only_glibc(tmp_path: Path) -> None:
    archive = run("deploy/archive/build.sh", ARBITER, tmp_path).strip()
    run("tar", "--extract", "--file", archive, "--directory", tmp_path, "--strip-components=1")
    loaded = re.findall(r"(\S+) => (\S+)", run("ldd", tmp_path / "bin/arbiter"))
    from_the_system = {name for name, path in loaded if not path.startswith(str(tmp_path))}
    assert from_the_system <= {"libc.so.6", "libm.so.6", "libresolv.so.2"}
    assert list(tmp_path.glob("licenses/libgnutls*"))
    resolve_an_ability(tmp_path / "bin/arbiter")


def test_its_protos_are_the_whole_api(root: Path, tmp_path: Path) -> None:
    protos = root / "usr/share/arbiter/proto"
    files = sorted(protos.glob("arbiter/v1/*.proto"))
    assert len(files) == len(list(Path("proto/arbiter/v1").glob("*.proto")))
    run("/usr/bin/protoc", f"-I{protos}", f"-o{tmp_path}/api", *files)


@pytest.mark.parametrize(
    "line, offered",
    [
        ("arbiter ser", ["serve"]),
        ("arbiter ba", ["backup"]),
        ("arbiter restore --p", ["--postgres-version"]),
        ("arbiter --v", ["--version"]),
        ("arbiter keys ", ["create", "list", "revoke"]),
        ("arbiter keys create --role ", ["read", "play", "support", "admin"]),
        ("arbiter serve --insecure --log-", ["--log-format", "--log-level"]),
        ("arbiter demo ta", ["tactics"]),
        ("arbiter serve --content ", []),
        ("arbiter content check ", []),
        ("arbiter $(false) ] ser", ["serve"]),
    ],
)
def test_its_completion_offers(root: Path, line: str, offered: list[str]) -> None:
    words = line.split(" ")
    script = f"""
        source {root}/usr/share/bash-completion/completions/arbiter
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        _arbiter && echo "${{COMPREPLY[*]}}"
    """
    assert run("bash", "-c", script).split() == offered
