"""Sets stored attacks in a large realm against an earlier build's, and against a small realm's.

`./dev bench against BINARY` runs it.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.bench.common import BINARY, report
from tests.bench.turns import Side, compare, describe, finish, race

PROFILES, ENTRIES, FEW_PROFILES = 1_000_000, 5_000_000, 100_000


def fill(side: Side, entries: int, seconds_per_load: int) -> None:
    # A database in service reuses its files of WAL.
    side.sql(
        "ALTER SYSTEM SET min_wal_size = '4GB'",
        "SELECT FROM pg_reload_conf()",
        "SELECT count(pg_logical_emit_message(false, '', '') - pg_switch_wal())"
        " FROM generate_series(1, 250)",
    )
    while side.entries() < entries:
        with side.load("--scenario=tick", f"--seconds={seconds_per_load}") as load:
            finish(load)
    side.tidy_up()


def against_earlier(earlier: Side, this: Side) -> None:
    while this.call("SupportService/ListStaffActions").get("catchingUp"):
        time.sleep(5)
    this.tidy_up()
    theirs, ours = race([earlier, this], rounds=12)
    describe("the earlier build", theirs)
    describe("this build", ours)
    compare("this build's share of that rate", ours, theirs)


def against_small(small: Side, this: Side) -> None:
    fill(small, FEW_PROFILES, seconds_per_load=1)
    this.tidy_up()
    few, many = race([small, this], rounds=6)
    describe(f"with {FEW_PROFILES:,} profiles", few)
    describe(f"with {PROFILES:,}", many)
    compare("the large realm's share of that rate", many, few)


def main(earlier_binary: Path, folder: Path) -> None:
    """The earlier build fills a database, and this one migrates a copy of it."""
    os.chmod(folder, 0o755)
    with Side(earlier_binary, folder / "earlier", PROFILES) as earlier:
        fill(earlier, ENTRIES, seconds_per_load=200)
        report("entries", f"{earlier.entries():.0f}")
    subprocess.run(["cp", "--archive", folder / "earlier", folder / "this"], check=True)
    with Side(BINARY, folder / "this", PROFILES) as this:
        with Side(earlier_binary, folder / "earlier", PROFILES) as earlier:
            against_earlier(earlier, this)
        with Side(BINARY, folder / "small", FEW_PROFILES) as small:
            against_small(small, this)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        main(Path(sys.argv[1]), Path(scratch))
