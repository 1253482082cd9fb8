"""What the benchmarks in Python share. They run from the root of the checkout."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from tests.python.harness import run

BINARY = Path("bazel-bin/arbiter").absolute()


def report(name: str, figure: str, note: str = "") -> None:
    print(f"{name:44} {figure:>10}  {note}", flush=True)


def select(database_url: str, *statements: str) -> float:
    """The number that the last of them selects, if any."""
    commands = [f"--command={statement}" for statement in statements]
    return float(run("psql", database_url, "-qAt", *commands).strip() or 0)


def family_of(pid: int) -> Iterator[int]:
    """A process and all that descend from it, each before its children are listed."""
    yield pid
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from family_of(int(child))


def cpu_seconds(pid: int) -> float:
    """Of a process and its descendants, ended or not."""
    ticks = 0
    for member in family_of(pid):
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            fields = Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(int(field) for field in fields[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def postgres_seconds(data_dir: Path) -> float:
    """The CPU time of the private PostgreSQL there."""
    return cpu_seconds(int((data_dir / "postgres/postmaster.pid").read_text().split()[0]))
