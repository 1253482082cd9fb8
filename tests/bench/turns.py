"""Compares servers under `spread`, on a host whose speed drifts by far more than they differ.

They play for minutes, in turns of a second. Between its turns a side is stopped, with its
PostgreSQL and its load, so that what it does in the background falls in its own time.
"""

import contextlib
import json
import math
import os
import signal
import statistics
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Self

from tests.bench.common import BINARY, cpu_seconds, family_of, postgres_seconds, report, select
from tests.python.harness import Program, Server

# A turn must be well short of the 2.5 s for which a transaction may stand still.
TURN_SECONDS, TURNS_PER_ROUND = 1, 25
# For one load to begin later than the other, and for the turns to overrun.
SPARE_SECONDS = 60
PATIENCE_SECONDS = 3600


@dataclass(frozen=True)
class Usage:
    seconds: float
    attacks: float
    wal_bytes: float
    replica_seconds: float
    postgres_seconds: float

    def __sub__(self, earlier: Self) -> Self:
        return type(self)(*(a - b for a, b in zip(astuple(self), astuple(earlier), strict=True)))

    def rate(self) -> float:
        return self.attacks / self.seconds


class Side(Server):
    """A build that serves from a data folder."""

    def __init__(self, binary: Path, data_dir: Path, profiles: int) -> None:
        super().__init__(["--data-dir", data_dir], binary=binary)
        self.data_dir = data_dir
        self.profiles = profiles

    def sql(self, *statements: str) -> float:
        return select(f"postgresql://arbiter@/postgres?host={self.data_dir}/postgres", *statements)

    def entries(self) -> float:
        return self.sql("SELECT last_value FROM arbiter.ordinals")

    def load(self, *options: str) -> Program:
        where = ["--server", self.grpc, "--realm=large", f"--profiles={self.profiles}"]
        return Program(BINARY, "bench", "--json", *where, *options)

    def tidy_up(self) -> None:
        while self.sql("SELECT count(*) FROM arbiter.movers") >= 250:
            time.sleep(5)
        self.sql("VACUUM ANALYZE", "CHECKPOINT")


class Contestant:
    """A side under load, with a clock that runs only in its turns."""

    def __init__(self, side: Side, load: Program) -> None:
        self.side = side
        self.load = load
        self.seconds = 0.0
        self.marks: list[Usage] = []
        self.first_entries = side.entries()

    def is_attacking(self) -> bool:
        assert self.load.process.poll() is None, self.load.output()
        return self.side.entries() > self.first_entries

    def send(self, number: signal.Signals) -> None:
        for program in (self.side, self.load):
            for pid in family_of(program.process.pid):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, number)

    def take_turn(self, mark: bool) -> None:
        start = time.monotonic()
        self.send(signal.SIGCONT)
        time.sleep(TURN_SECONDS)
        if mark:
            wal = self.side.sql("SELECT pg_current_wal_lsn() - '0/0'")
            postgres = postgres_seconds(self.side.data_dir)
            replica = cpu_seconds(self.side.process.pid) - postgres
            entries, seconds = self.side.entries(), self.seconds + time.monotonic() - start
            self.marks.append(Usage(seconds, entries, wal, replica, postgres))
        self.send(signal.SIGSTOP)
        self.seconds += time.monotonic() - start

    def rates(self) -> list[float]:
        return [(end - start).rate() for start, end in zip(self.marks, self.marks[1:])]

    def total(self) -> Usage:
        return self.marks[-1] - self.marks[0]


def finish(load: Program) -> None:
    """`arbiter bench` itself checks the stored XP against the replies."""
    assert load.process.wait(timeout=PATIENCE_SECONDS) == 0, load.output()
    failures = json.loads(load.wait_for_output(r"(?s)\{.*\}")[0])["failures"]
    assert not failures, failures


def start_loads(
    sides: Sequence[Side], seconds: int, stack: contextlib.ExitStack
) -> list[Contestant]:
    """A load first lists its players. The largest go first, or others would hold them up."""
    started: dict[Side, Contestant] = {}
    for profiles in sorted({side.profiles for side in sides}, reverse=True):
        for side in sides:
            if side.profiles == profiles:
                load = stack.enter_context(side.load(f"--seconds={seconds}"))
                started[side] = Contestant(side, load)
        while not all(contestant.is_attacking() for contestant in started.values()):
            time.sleep(1)
    return [started[side] for side in sides]


def race(sides: Sequence[Side], rounds: int) -> list[Contestant]:
    """One more round comes first, and does not count."""
    turns = (rounds + 1) * TURNS_PER_ROUND
    seconds = turns * len(sides) * TURN_SECONDS + SPARE_SECONDS
    with contextlib.ExitStack() as stack:
        contestants = start_loads(sides, seconds, stack)
        try:
            for contestant in contestants:
                contestant.send(signal.SIGSTOP)
            for turn in range(1, turns + 1):
                for contestant in contestants:
                    contestant.take_turn(mark=turn % TURNS_PER_ROUND == 0)
        finally:
            for contestant in contestants:
                contestant.send(signal.SIGCONT)
        for contestant in contestants:
            before = contestant.side.entries()
            time.sleep(TURN_SECONDS)
            assert contestant.side.entries() > before, "a load ended before its turns did"
        for contestant in contestants:
            finish(contestant.load)
    return contestants


def describe(name: str, contestant: Contestant) -> None:
    total = contestant.total()
    replica, postgres = (s / total.attacks * 1e6 for s in astuple(total)[-2:])
    costs = f"{replica:.0f} µs in the replica and {postgres:.0f} in PostgreSQL"
    report(
        name, f"{total.rate():.0f}/s", f"{costs}, {total.wal_bytes / total.attacks:.0f} B of WAL"
    )


def compare(name: str, ours: Contestant, theirs: Contestant) -> None:
    ratios = [a / b for a, b in zip(ours.rates(), theirs.rates(), strict=True)]
    error = statistics.stdev(ratios) / math.sqrt(len(ratios))
    note = f"± {2 * error:.3f} ({', '.join(f'{ratio:.2f}' for ratio in ratios)})"
    report(name, f"{ours.total().rate() / theirs.total().rate():.3f}", note)
