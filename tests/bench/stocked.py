"""Plays with well-stocked players at two sizes, beside a bystander in another realm.

`./dev bench stocked` runs it from the root of the checkout. Any caller's error ends it.
"""

import base64
import random
import re
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tests.bench.common import BINARY
from tests.python.harness import Host, run

USUAL_PLAYERS = 100
BANK_SLOTS = 800
DATA_BYTES = 512
ITEM = "copper_dagger"


class Bystander(threading.Thread):
    """Writes and reads one player of the default realm, and keeps its slowest call."""

    def __init__(self, host: Host) -> None:
        super().__init__(daemon=True)
        self.host = host
        self.slowest = 0.0
        self.error: BaseException | None = None
        self.stopping = threading.Event()

    def run(self) -> None:
        try:
            while not self.stopping.wait(0.02):
                start = time.monotonic()
                self.host.call("ProgressionService/GrantXp", profile_id="by", skill="melee", xp=1)
                self.host.call("ProgressionService/GetProfile", profile_id="by")
                self.slowest = max(self.slowest, time.monotonic() - start)
        except (AssertionError, OSError) as error:
            self.error = error


class Game:
    """A realm of players with full banks. Each case's work grows with their number."""

    def __init__(self, host: Host, players: int) -> None:
        self.host = host
        self.ids = [f"p{number}" for number in range(players)]
        self.pack = host.call("RealmService/GetPack")["pack"]
        self.pack["items"].append({"id": "relic", "sellPrice": 1})
        self.pack["dungeon"]["tiers"][0].update(width=96, height=96, enemyCount=200)
        for kind in self.pack["dungeon"]["classes"]:
            kind["maxHealth"] = 1_000_000
        host.call("RealmService/CreateRealm", realm_id="game", pack=self.pack)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(self.create, self.ids))

    def call(self, rpc: str, **fields: object) -> Any:
        return self.host.call(rpc, "game", **fields)

    def create(self, player: str) -> None:
        dice = random.Random(player)
        bank = [
            {
                "item_id": ITEM,
                "instance_id": f"{player}/{slot}",
                "data": base64.b64encode(dice.randbytes(DATA_BYTES)).decode(),
            }
            for slot in range(BANK_SLOTS)
        ]
        self.call(
            "ProgressionService/CreateProfile", profile_id=player, initial_state={"bank": bank}
        )

    def batch(self, command: str, each: list[dict[str, object]]) -> None:
        reply = self.call("CombatService/ResolveBatch", commands=[{command: one} for one in each])
        errors = [result["error"] for result in reply["results"] if "error" in result]
        assert not errors, errors[0]

    def long_step(self, run_id: str) -> None:
        assert self.call("DungeonService/Step", run_id=run_id, ticks=900)["snapshot"]["tick"]

    def xp_to_one_player(self) -> None:
        self.batch("grant_xp", [{"profile_id": "p0", "skill": "melee", "xp": 1} for _ in self.ids])

    def a_coin_to_each(self) -> None:
        coin = [{"item_id": "coin"}]
        self.batch("grant_items", [{"profile_id": each, "stacks": coin} for each in self.ids])

    def an_instance_to_each(self) -> None:
        new = [{"item_id": ITEM, "instance_id": "new"}]
        self.batch("grant_items", [{"profile_id": each, "stacks": new} for each in self.ids])

    def a_withdrawal_by_each(self) -> None:
        for each in self.ids:
            move = {"from": "CONTAINER_BANK", "to": "CONTAINER_BAG"}
            stacks = [{"item_id": ITEM, "instance_id": f"{each}/7"}]
            self.call("ProgressionService/MoveItems", profile_id=each, stacks=stacks, **move)

    def a_heartbeat_for_all(self) -> None:
        self.call("DeathService/Heartbeat", profile_ids=self.ids)

    def a_page_of_history_each(self) -> None:
        for each in self.ids:
            assert self.call("JournalService/ListEntries", profile_id=each, page_size=1)["entries"]

    def a_push_that_removes_an_item(self) -> None:
        items = [item for item in self.pack["items"] if item["id"] != "relic"]
        self.call("RealmService/PushPack", pack={**self.pack, "items": items}, validate_only=True)

    def long_steps_at_once(self) -> None:
        runs = self.ids[: len(self.ids) * 8 // 100]
        for each in runs:
            members = [{"profile_id": each, "class_id": "warrior"}]
            self.call("DungeonService/StartRun", run_id=each, members=members)
        with ThreadPoolExecutor(len(runs)) as pool:
            list(pool.map(self.long_step, runs))

    def an_audit(self) -> None:
        audit = ["audit", "--server", self.host.grpc, "--realm", "game"]
        subprocess.run([str(BINARY), *audit], check=True, stdout=subprocess.DEVNULL)


CASES: list[Callable[[Game], None]] = [
    Game.xp_to_one_player,
    Game.a_coin_to_each,
    Game.an_instance_to_each,
    Game.a_withdrawal_by_each,
    Game.a_heartbeat_for_all,
    Game.a_page_of_history_each,
    Game.a_push_that_removes_an_item,
    Game.long_steps_at_once,
    Game.an_audit,
]


def journal_size(host: Host) -> tuple[int, int]:
    sql = "SELECT count(*), sum(octet_length(body)) FROM arbiter.journal"
    realm = "WHERE realm = (SELECT max(realm) FROM arbiter.journal)"
    count, size = run("psql", "-XAtc", f"{sql} {realm}", host.database_url()).split("|")
    return int(count), int(size)


def measure(players: int) -> dict[str, str]:
    figures = {}
    with Host(BINARY) as host:
        host.call("ProgressionService/CreateProfile", profile_id="by", archetype="hero")
        game = Game(host, players)
        for case in CASES:
            entries, size = journal_size(host)
            bystander = Bystander(host)
            bystander.start()
            start = time.monotonic()
            case(game)
            seconds = time.monotonic() - start
            bystander.stopping.set()
            bystander.join()
            assert bystander.error is None, f"the bystander got {bystander.error}"
            entries_now, size_now = journal_size(host)
            each = (size_now - size) // max(entries_now - entries, 1)
            name = case.__name__.replace("_", " ")
            figures[name] = f"{seconds:7.3f} s {each:6} B {bystander.slowest * 1000:5.0f} ms"
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{host.process.pid}/status").read_text())
        figures["replica's peak memory"] = f"{int(peak[0]) // 1024:7} MB"
    return figures


def main() -> None:
    usual, tenfold = measure(USUAL_PLAYERS), measure(10 * USUAL_PLAYERS)
    print("Time, bytes for each entry, and the bystander's slowest write and read:")
    print(f"{'':30}{f'{USUAL_PLAYERS} players':>28}{f'{10 * USUAL_PLAYERS} players':>30}")
    for name, figure in usual.items():
        print(f"{name:30}{figure:30}{tenfold[name]}")


if __name__ == "__main__":
    main()
