"""Dumps a database that has seen every ruleset, with what the server answered about it.

Usage, in the binary's folder: freeze.py FOLDER
"""

import gzip
import json
import re
import sys
from pathlib import Path
from typing import Any

from tests.python.harness import ARBITER, Host, Server, play_demos, run

REALM = "midgame"


class Recorder:
    """Keeps the calls whose answers must never change: reads, and writes that have an id."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.calls: list[dict[str, Any]] = []

    def call(self, rpc: str, realm: str = REALM, /, **request: object) -> Any:
        reply = self.server.call(rpc, realm, **request)
        self.calls.append({"rpc": rpc, "realm": realm, "request": request, "reply": reply})
        return reply

    def write(self, rpc: str, /, **request: object) -> None:
        seconds = len(self.calls)
        time = f"2030-01-01T00:{seconds // 60:02}:{seconds % 60:02}Z"
        self.call(rpc, request_id=f"call-{seconds}", time=time, **request)

    def read_realm(self, realm: str) -> None:
        self.call("RealmService/ListPacks", realm)
        for profile in self.server.call("ProgressionService/ListProfiles", realm).get(
            "profiles", []
        ):
            profile_id = profile["profileId"]
            self.call("ProgressionService/GetProfile", realm, profile_id=profile_id)
            self.call("JournalService/ListEntries", realm, profile_id=profile_id, page_size=1000)
        self.call("ProgressionService/GetLeaderboard", realm, skill="melee")


def leave_games_unfinished(recorder: Recorder) -> None:
    """The demos play to the end, so this leaves what an upgrade finds under way."""
    recorder.server.call("RealmService/CreateRealm", realm_id=REALM, clock="CLOCK_GAME")
    write = recorder.write
    for name, archetype in (("ada", "hero"), ("bram", "hero"), ("cleo", "warden"), ("dov", "hero")):
        write("ProgressionService/CreateProfile", profile_id=name, archetype=archetype)
    heirloom = {"item_id": "copper_dagger", "instance_id": "heirloom", "data": "AAEC"}
    write("ProgressionService/GrantItems", profile_id="ada", stacks=[heirloom])
    write("CombatService/ResolveAttack", attacker={"id": "ada"}, defender={"archetype": "goblin"})
    write("CombatService/ApplyDamage", profile_id="ada", amount=1000)
    write("VentureService/StartEncounter", profile_id="bram")
    enemies = [{"archetype": "bog_lurker"}]
    write("PartyService/StartBattle", battle_id="open", party=[{"id": "cleo"}], enemies=enemies)
    members = [{"profile_id": "dov", "class_id": "warrior"}]
    write("DungeonService/StartRun", run_id="open", members=members)
    write("DungeonService/Step", run_id="open", ticks=5)
    recorder.call("PartyService/GetBattle", battle_id="open")
    recorder.call("DungeonService/GetRun", run_id="open")


def leave_marks_of_staff_and_of_own_rules(recorder: Recorder) -> None:
    write = recorder.write
    for name, archetype in (
        ("ivy", "ember_adept"),
        ("hulk", "briar_hulk"),
        ("fay", "hero"),
        ("gone", "hero"),
    ):
        write("ProgressionService/CreateProfile", profile_id=name, archetype=archetype)
    write("ProgressionService/SetGroup", group_id="pair", member_ids=["ivy", "fay"])
    write("ProgressionService/SetProfileData", profile_id="ivy", data="AAEC")
    write(
        "AbilityService/UseAbility",
        user={"id": "ivy"},
        ability_id="flame_wave",
        targets=[{"id": "hulk"}],
    )
    coins = [{"item_id": "coin", "count": 5}]
    for name in ("gone", "ivy"):
        write("ProgressionService/MoveItems", profile_id="fay", to_profile_id=name, stacks=coins)
    gift = recorder.calls[-1]["request"]["request_id"]
    write("CombatService/ApplyDamage", profile_id="fay", amount=1000, death_policy="grave")
    write("SupportService/FreezeProfile", profile_id="fay", reason="a test")
    recorder.server.call("SupportService/UndoEntries", REALM, request_ids=[gift], reason="a test")
    recorder.server.call("SupportService/EraseProfile", REALM, profile_id="gone", reason="a test")
    # The erasure has changed the answers that had the id.
    recorder.calls = [call for call in recorder.calls if '"gone"' not in json.dumps(call)]
    recorder.call("SupportService/SearchEntries", kind="ENTRY_KIND_DEATH")


def audit(server: Server, realm: str) -> dict[str, int]:
    """Replays a realm's journal, and returns the tally. A mismatch fails."""
    report = json.loads(run(ARBITER, "audit", "--json", "--realm", realm, "--server", server.grpc))
    return {name: int(count) for name, count in report["tally"].items()}


def main(folder: Path) -> None:
    with Host() as server:
        play_demos(server)
        recorder = Recorder(server)
        leave_games_unfinished(recorder)
        leave_marks_of_staff_and_of_own_rules(recorder)
        key = server.call("KeyService/CreateKey", role="ROLE_READ", realm_id=REALM)["secret"]
        realms = [realm["realmId"] for realm in recorder.call("RealmService/ListRealms")["realms"]]
        for realm in realms:
            recorder.read_realm(realm)
        tallies = {realm: audit(server, realm) for realm in realms}
        dump = run("pg_dump", "--no-owner", "--schema=arbiter", server.database_url())

    # Only a recent psql knows these lines.
    dump = re.sub(r"^\\(un)?restrict .*\n", "", dump, flags=re.MULTILINE)
    answers = json.dumps({"key": key, "tallies": tallies, "calls": recorder.calls}, indent=1)
    for name, text in (("database.sql.gz", dump), ("answers.json.gz", answers)):
        (folder / name).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
