"""What users generate from the protos themselves."""

import re
import shutil
from pathlib import Path

import pytest

from tests.python.harness import Host, run

PROTOS = sorted(str(file.relative_to("proto")) for file in Path("proto").glob("arbiter/v1/*.proto"))


def test_a_go_client_needs_no_options(tmp_path):
    source = tmp_path / "src"
    (source / "game").mkdir(parents=True)
    shutil.copy("tests/sdk/client.go", source / "game")
    run("/usr/bin/protoc", "-Iproto", f"--go_out={source}", f"--go-grpc_out={source}", *PROTOS)
    env = {
        "GO111MODULE": "off",
        "CGO_ENABLED": "0",
        "GOPATH": f"{tmp_path}:/usr/share/gocode",
        "HOME": str(tmp_path),
    }
    run("/usr/bin/go", "vet", "game", env=env)
    run("/usr/bin/go", "build", "-o", tmp_path / "client", "game", env=env)
    with Host() as server:
        assert run(tmp_path / "client", server.grpc) == "1 ARCHETYPE_NOT_FOUND\n"


@pytest.mark.parametrize("language", ["java", "csharp"])
@pytest.mark.parametrize("release", sorted(Path("tests/release").glob("*/api.binpb")), ids=str)
def test_generated_code_keeps_its_names(language, release, tmp_path):
    """buf takes an option that spells the default out for a change, so this stands in for it."""

    def names(folder, source, files):
        folder.mkdir()
        run("/usr/bin/protoc", source, f"--{language}_out={folder}", *files)
        declared = r"^(?:package|namespace| *public [a-z ]*(?:class|enum)) ([\w.]+)"
        return {
            (file.relative_to(folder), name)
            for file in folder.rglob("*.*")
            for name in re.findall(declared, file.read_text(), re.M)
        }

    released = [file for file in PROTOS if file.encode() in release.read_bytes()]
    then = names(tmp_path / "then", f"--descriptor_set_in={release}", released)
    assert len(then) > 300
    assert then - names(tmp_path / "now", "-Iproto", PROTOS) == set()
