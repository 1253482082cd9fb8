"""Measures the journal: what an attack leaves in it, and what reading and pruning that cost.

`./dev bench journal` runs it from the root of the checkout. The format of release 1.0.0, which a
replica writes until an upgrade from it is complete, is the reference.
"""

import json
import time
from collections.abc import Callable

from tests.bench.common import BINARY, postgres_seconds, report, select
from tests.python.harness import Host, Server, run, wait_for

LARGE_JOURNAL = 5_000_000
# Attacks a second, and seconds from one checkpoint to the next.
WAL_RATE, CHECKPOINT_INTERVAL = 4000, 8


class Bench:
    def __init__(self, host: Host) -> None:
        self.host = host

    def sql(self, *statements: str) -> float:
        return select(self.host.database_url(), *statements)

    def attack(self, realm: str, *options: str) -> int:
        command = ["bench", "--json", "--server", self.host.grpc, "--realm", realm, *options]
        result = json.loads(run(BINARY, *command))
        assert not result["failures"], result
        return int(result["attacks"])

    def use_first_format(self, first: bool) -> None:
        mark = f"SET compatible = {first} WHERE name LIKE '%completed_upgrade.sql'"
        self.sql(f"UPDATE arbiter.migrations {mark}")
        time.sleep(1)  # For the replica's next poll.

    def entries(self) -> int:
        return int(self.sql("SELECT count(*) FROM arbiter.journal WHERE NOT lasting"))

    def size(self) -> float:
        return self.sql(
            "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
            " WHERE relname LIKE 'journal%' OR relname = 'further_rows'"
        )


def seconds_for(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def measure_size(bench: Bench) -> None:
    """The first run fills the gaps between the large entries of the set-up."""
    for name, realm in [("", "players"), (", with UUIDs", "uuids")]:
        options = ["--uuids", "--profiles=10000"] if realm == "uuids" else []
        bench.attack(realm, "--scenario=tick", "--seconds=3", *options)
        before = bench.size()
        attacks = bench.attack(realm, "--seconds=15", *options)
        report(f"kept for each attack{name}", f"{(bench.size() - before) / attacks:.0f} B")


def measure_pruning(bench: Bench) -> None:
    """With the settling of every balance and a vacuum, which a short run would leave for later."""
    bench.sql("VACUUM ANALYZE", "CHECKPOINT")
    count, cpu = bench.entries(), postgres_seconds(bench.host.data_dir)
    with Server(
        ["--database-url", bench.host.database_url(), "--journal-retention=1s"], binary=BINARY
    ) as pruner:
        start = time.monotonic()
        wait_for("pruning", lambda: pruner.metric("arbiter_journal_pruned_entries_total") >= count)
    seconds, removing = time.monotonic() - start, postgres_seconds(bench.host.data_dir) - cpu
    bench.sql("UPDATE arbiter.unsettled_balances SET write_time = write_time - interval '1 hour'")
    while bench.sql("SELECT 1 FROM arbiter.unsettled_balances LIMIT 1"):
        time.sleep(0.5)
    bench.sql("VACUUM arbiter.journal")
    each, in_all = (
        spent / count * 1e6 for spent in (removing, postgres_seconds(bench.host.data_dir) - cpu)
    )
    note = f"{each:.1f} µs of PostgreSQL's, {in_all:.1f} once all is settled and vacuumed"
    report(f"pruning {count} entries", f"{count / seconds:.0f}/s", note)


def audit_rate(bench: Bench, realm: str) -> float:
    entries = bench.attack(realm, "--scenario=tick", "--profiles=2000", "--seconds=3")
    command = ["audit", "--server", bench.host.grpc, "--realm", realm]
    return entries / min(seconds_for(lambda: run(BINARY, *command)) for _ in range(2))


def wal_per_attack(bench: Bench) -> float:
    """The players are there already, so the run itself writes nothing else."""
    position = "SELECT pg_current_wal_lsn() - '0/0'"
    wait_for("the ladder", lambda: bench.sql("SELECT count(*) FROM arbiter.movers") < 250)
    bench.sql("VACUUM arbiter.stored_rows, arbiter.movers", "CHECKPOINT")
    before = bench.sql(position)
    attacks = bench.attack("players", f"--rate={WAL_RATE}", f"--seconds={CHECKPOINT_INTERVAL}")
    return (bench.sql(position) - before) / attacks


def fill(bench: Bench) -> None:
    """With copies of the indexed attacks, each under an id of its own.

    They have the smallest body, so that no page is left with a gap that a new entry would go into,
    and a transaction id that the search index has passed.
    """
    originals = "FROM arbiter.journal WHERE NOT lasting AND second_row IS NOT NULL"
    smallest = "SELECT body FROM arbiter.journal ORDER BY length(body) LIMIT 1"
    copies = LARGE_JOURNAL // int(bench.sql(f"SELECT count(*) {originals}"))
    for half in (copies // 2, copies // 2 + 1):
        bench.sql(
            "INSERT INTO arbiter.journal"
            " (xid, ordinal, first_row, second_row, realm, request, lasting, body)"
            " SELECT '1', -nextval('arbiter.ordinals'), first_row, second_row, realm,"
            f"       gen_random_uuid(), false, ({smallest})"
            f" FROM (SELECT * {originals} AND ordinal > 0) AS original, generate_series(1, {half})"
        )
    bench.sql("VACUUM ANALYZE arbiter.journal")


def measure_history(bench: Bench) -> None:
    bench.attack("raid", "--scenario=boss", "--seconds=1")
    request = {"profile_id": "boss", "page_token": ""}

    def read_page() -> None:
        page = bench.host.call("JournalService/ListEntries", "raid", **request)
        assert len(page["entries"]) == 100
        request["page_token"] = page["nextPageToken"]

    slowest = max(seconds_for(read_page) for _ in range(20))
    report("a page of 100 from a chain, slowest of 20", f"{slowest * 1000:.1f} ms")


def main() -> None:
    with Host(BINARY) as host:
        bench = Bench(host)
        measure_size(bench)
        measure_pruning(bench)
        audit = audit_rate(bench, "compact")

        bench.use_first_format(True)
        first_audit = audit_rate(bench, "first")
        report("audit", f"{audit:.0f}/s", f"{audit / first_audit:.2f} x the first format")
        bench.attack("players", "--scenario=tick", "--seconds=10")
        fill(bench)
        first_wal = wal_per_attack(bench)
        bench.use_first_format(False)
        for compression in ("off", "lz4"):
            bench.sql(f"ALTER SYSTEM SET wal_compression = {compression}")
            bench.sql("SELECT pg_reload_conf()::int")
            wal = wal_per_attack(bench)
            note = f"{wal / first_wal:.2f} x the first format at {first_wal:.0f} B"
            report(f"WAL for each attack, compression {compression}", f"{wal:.0f} B", note)
        report("entries meanwhile", f"{bench.entries()}")
        measure_history(bench)


if __name__ == "__main__":
    main()
