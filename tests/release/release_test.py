"""This build opens the database of each release whole. `./dev freeze` makes a release's folder."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from tests.python.harness import ARBITER, Host, Program, Server, run, version, wait_for
from tests.release.freeze import REALM, audit

RELEASES = sorted(dump.parent for dump in Path("tests/release").glob("*/database.sql.gz"))
of_the_first_release = pytest.mark.parametrize("server", RELEASES[:1], ids=["1.0.0"], indirect=True)
# Or the server would prune the entries as it starts.
FOR_A_CENTURY = ["--journal-retention=876000h", "--lasting-retention=876000h"]


def read(file: Path) -> str:
    return gzip.decompress(file.read_bytes()).decode()


class Restored(Server):
    def __init__(self, release: Path, url: str) -> None:
        run("psql", url, "--set=ON_ERROR_STOP=1", stdin=read(release / "database.sql.gz"))
        super().__init__(["--database-url", url, *FOR_A_CENTURY])
        self.url = url
        self.answers = json.loads(read(release / "answers.json.gz"))


@pytest.fixture(scope="module")
def host() -> Iterator[Host]:
    with Host() as started:
        yield started


@pytest.fixture(params=RELEASES, ids=lambda release: str(release.name))
def server(host: Host, request: pytest.FixtureRequest) -> Iterator[Restored]:
    with Restored(request.param, host.new_database("restored")) as started:
        yield started
    run("psql", host.database_url(), "--command=DROP DATABASE restored WITH (FORCE)")


def without_additions(now: Any, then: Any) -> Any:
    """`now`, less the fields that `then` did not have, which a later release may add."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_additions(now[name], then[name]) for name in now if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def test_this_release_is_frozen() -> None:
    assert version() in [release.name for release in RELEASES], "run ./dev freeze"


def test_the_api_reference_is_current() -> None:
    current = Path("docs/api.md").read_bytes() == Path("tools/api.md").read_bytes()
    assert current, "run ./dev api-reference"


def test_every_read_and_every_repeated_write_gets_its_old_answer(server: Restored) -> None:
    for call in server.answers["calls"]:
        reply = server.call(call["rpc"], call["realm"], **call["request"])
        assert without_additions(reply, call["reply"]) == call["reply"], call["request"]


def test_the_journal_of_every_ruleset_replays(server: Restored) -> None:
    for realm, then in server.answers["tallies"].items():
        now = audit(server, realm)
        assert {name: now[name] for name in then} == then
    entries = [
        entry for call in server.answers["calls"] for entry in call["reply"].get("entries", [])
    ]
    commands = {entry["request"]["@type"].rpartition(".")[2] for entry in entries}
    assert {"AutoPlayRequest", "StartRunRequest", "ResolveEncounterRequest"} <= commands
    assert {"mmo", "tactics"} <= {name for entry in entries for name in entry.get("snapshot", {})}


def test_games_that_were_under_way_go_on(server: Restored) -> None:
    assert server.call("PartyService/AutoPlay", REALM, battle_id="open")["events"]
    assert int(server.call("DungeonService/Step", REALM, run_id="open")["snapshot"]["tick"]) == 6
    server.call("VentureService/ResolveEncounter", REALM, profile_id="bram")
    assert server.call("DeathService/ReclaimItems", REALM, profile_id="ada")["itemChanges"]
    assert audit(server, REALM)["entries"] == server.answers["tallies"][REALM]["entries"] + 4


@of_the_first_release
def test_a_pack_with_its_own_rules_shuts_the_first_release_out(server: Restored) -> None:
    def sql(query: str) -> str:
        return run("psql", server.url, "--no-align", "--tuples-only", "--command", query).strip()

    may_start = "SELECT compatible FROM arbiter.migrations WHERE name LIKE '%completed_upgrade.sql'"
    connected = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'arbiter'"
    pack = {"stats": [{"id": "luck"}]}
    with Program("psql", server.url, "--command=SELECT pg_sleep(60)", env={"PGAPPNAME": "arbiter"}):
        wait_for("a session named as those of 1.0.0 are", lambda: sql(connected))
        server.call("RealmService/CreateRealm", realm_id="before")
        assert "abilities" not in server.call("RealmService/GetPack", "before")["pack"]
        digest = server.call("RealmService/PushPack", "before", pack=pack, activate=False)["digest"]
        with pytest.raises(AssertionError, match="UPGRADE_INCOMPLETE"):
            server.call("RealmService/ActivatePack", "before", digest=digest)
        with pytest.raises(AssertionError, match="UPGRADE_INCOMPLETE"):
            server.call("RealmService/CreateRealm", realm_id="after", pack=pack)
        assert sql(may_start) == "t"
        sql(connected.replace("1", "pg_terminate_backend(pid, 10000)"))

    # No message begins with a zero byte.
    assert sql(f"SELECT get_byte(body, 0) FROM arbiter.packs WHERE digest = '{digest}'") == "0"
    server.call("RealmService/ActivatePack", "before", digest=digest)
    assert sql(may_start) == "f"
    server.call("RealmService/CreateRealm", realm_id="after")
    assert server.call("RealmService/GetPack", "after")["pack"]["abilities"]


@of_the_first_release
def test_old_entries_are_searched_and_undone_beside_new_ones(server: Restored) -> None:
    freeze = {"profile_id": "ada", "reason": "cheating"}
    with pytest.raises(AssertionError, match="UPGRADE_INCOMPLETE"):
        server.call("SupportService/FreezeProfile", REALM, **freeze)
    run(ARBITER, "migrate", "--complete", "--database-url", server.url)
    server.call("SupportService/FreezeProfile", REALM, **freeze)

    def history() -> list[str]:
        page = server.call("JournalService/ListEntries", REALM, profile_id="ada", page_size=1000)
        return [entry["requestId"] for entry in page["entries"]]

    old = history()
    for new in ("first", "second"):
        xp = {"skill": "melee", "xp": 1, "request_id": new}
        server.call("ProgressionService/GrantXp", REALM, profile_id="ada", **xp)
    assert history() == ["second", "first", *old]

    wait_for("the index", lambda: not server.call("SupportService/GetEconomy").get("catchingUp"))
    undo = ["support", "undo", "--kind=death", "--reason=a lag spike", "--realm", REALM]
    assert re.search("Undone: [1-9]", run(ARBITER, *undo, "--server", server.grpc))
    audit(server, REALM)


def test_its_key_still_works(server: Restored) -> None:
    with Server(["--database-url", server.url, "--require-keys", *FOR_A_CENTURY]) as locked:
        env = {"ARBITER_KEY": server.answers["key"]}
        assert "GrantItems" in run(ARBITER, "history", "ada", "--server", locked.grpc, env=env)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: str(release.name))
def test_its_dump_restores_with_no_need_of_lz4(host: Host, release: Path, tmp_path: Path) -> None:
    original, copy = (host.new_database(f"{name}_{RELEASES.index(release)}") for name in "ab")
    run("psql", original, "--set=ON_ERROR_STOP=1", stdin=read(release / "database.sql.gz"))
    run("pg_dump", "--format=custom", "--schema=arbiter", "--file", tmp_path / "dump", original)
    run(ARBITER, "restore", "--no-audit", "--database-url", copy, tmp_path / "dump")
    assert "lz4" not in run("pg_dump", "--schema-only", copy).lower()

    # A backup audits the copy, and leaves it fit for the release that made it.
    audited = run(ARBITER, "backup", "--database-url", copy, tmp_path / "backup")
    for realm, tally in json.loads(read(release / "answers.json.gz"))["tallies"].items():
        assert re.search(f"^{realm}: Checked .* {tally['entries']} entr.*: 0 mism", audited, re.M)
    ledger = "--command=TABLE arbiter.migrations"
    assert run("psql", copy, ledger) == run("psql", original, ledger)


def test_every_field_of_a_pack_that_the_first_release_lacks_says_so() -> None:
    """Or a pack that sets it would not shut that release out."""
    released = FileDescriptorSet.FromString(Path("tests/release/1.0.0/api.binpb").read_bytes())
    known = {m.name: m for file in released.file for m in file.message_type}
    sources = "".join(path.read_text() for path in Path("proto/arbiter/v1").glob("*.proto"))
    bodies = dict(re.findall(r"^message (\w+) \{\n(.*?)^\}", sources, re.S | re.M))
    unmarked, waiting, seen = [], ["Pack"], {"Pack"}
    while waiting:
        message = waiting.pop()
        fields = {field.name: field for field in known[message].field}
        for name, options in re.findall(r"^  [^/\n]* (\w+) = \d+([^;]*);", bodies[message], re.M):
            inner = fields[name].type_name.rpartition(".")[2] if name in fields else ""
            if name not in fields and "since" not in options:
                unmarked.append(f"{message}.{name}")
            elif inner in bodies and inner not in seen:
                seen.add(inner)
                waiting.append(inner)
    assert "Stack" in seen and not unmarked
