#!/usr/bin/env bash
# Runs the scenarios of `arbiter bench` beside their references, on one private PostgreSQL, and
# prints the ratios. `./dev bench` builds what it needs and calls it from the root of the checkout.
#
#   bench.sh [--seconds N] [--rounds N] [PART...]
#
# The parts are throughput, latency, replicas, overload, journal, stocked, console, indexing and large.
# The default is the first four, which are measured while the replica prunes what it wrote a second before.
set -euo pipefail
shopt -s inherit_errexit

seconds=10 rounds=3
while [[ ${1:-} == --seconds || ${1:-} == --rounds ]]; do
  [[ ${2:-} =~ ^[1-9][0-9]{0,3}$ ]] || { echo "bench: $1 takes a whole number above 0" >&2 && exit 2; }
  declare "${1#--}=$2"
  shift 2
done
arbiter=$(realpath bazel-bin/arbiter)
scratch=$(mktemp -d)
chmod 755 "$scratch"
servers=()
export PGHOST=$scratch/data/postgres PGUSER=arbiter PGDATABASE=postgres PGPORT=5432

stop() {
  local i
  for ((i = ${#servers[@]} - 1; i >= 0; i--)); do kill "${servers[i]}" && wait "${servers[i]}"; done
  rm -rf "$scratch"
}
trap stop EXIT

# Starts a replica with the options given, and sets ADDRESS and HTTP_ADDRESS.
start_replica() {
  local log=$scratch/${#servers[@]}.log
  "$arbiter" serve --listen 127.0.0.1:0 --http 127.0.0.1:0 --metrics off --log-format json "$@" 2>"$log" &
  servers+=($!)
  until ADDRESS=$(grep -soP '"grpc":"\K[^"]+' "$log"); do
    kill -0 "${servers[-1]}" 2>/dev/null || { cat "$log" >&2 && exit 1; }
    sleep 0.1
  done
  HTTP_ADDRESS=$(grep -oP '"http":"\K[^"]+' "$log")
}

sql() { psql --no-psqlrc --quiet --tuples-only --no-align --set=ON_ERROR_STOP=1 "$@"; }
# Or the ladder's sweep and autovacuum would clear up after one side in the other's run.
await_ladder() {
  while (($(sql --command 'SELECT count(*) FROM arbiter.movers') >= 250)); do sleep 1; done
}
tidy_up() {
  await_ladder
  sql --command 'VACUUM ANALYZE'
}
calc() { awk "BEGIN { printf \"$1\", $2 }"; }
row() { printf '%-44s %10s  %s\n' "$@"; }

# A database in service reuses its files of WAL. A new one stops every commit to make each of them.
grow_wal() {
  sql >/dev/null <<'SQL'
ALTER SYSTEM SET min_wal_size = '4GB';
SELECT pg_reload_conf();
SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal() FROM generate_series(1, 250);
CHECKPOINT;
SQL
}

# Prints the report of `arbiter bench`. Unless MAY_SHED is set, every attack must have resolved.
load() {
  local report
  report=$("$arbiter" bench --json --server "$first" --seconds "$seconds" "$@" 2>"$scratch/error") ||
    { cat "$scratch/error" >&2 && return 1; }
  [[ $report == *'"failures": {}'* || -n ${MAY_SHED:-} ]] || { echo "$report" >&2 && return 1; }
  echo "$report"
}
# Runs the command given, and notes how old the journal's oldest attack gets meanwhile.
pruned() {
  local watcher
  echo "SELECT extract(epoch FROM now() - min(write_time)) FROM arbiter.journal WHERE NOT lasting \\watch 1" |
    psql --no-psqlrc --quiet --tuples-only --no-align >>"$scratch/ages" &
  watcher=$!
  "$@"
  kill "$watcher"
}
on_players() { load --realm players "$@"; }
on_casters() { load --realm casters --scenario ability; }
boss() { first=$1 load --realm raid --scenario boss "${@:2}"; }
field() { grep -oP "\"$1\": \\K[0-9.e+-]+" | { read -r value && calc "${2:-%.0f}" "$value"; }; }
rate() { field attacks_per_second; }

# Prints the best rate of a transaction per attack: baseline ATTACKERS TARGETS CLIENTS...
baseline() {
  local attackers=$1 targets=$2 clients
  shift 2
  tidy_up
  for clients in "$@"; do
    pgbench --no-vacuum --protocol prepared --client "$clients" --time "$seconds" \
      --define "attackers=$attackers" --define "targets=$targets" \
      --file tests/bench/baseline/attack.sql | grep -oP '^tps = \K[0-9]+'
  done | sort -n | tail -n 1
  tidy_up
}

# Notes one round's result: compare NAME OURS REFERENCE UNIT WHAT_THE_REFERENCE_IS
compare() { printf '%s\t%s\t%s\t%s\t%s\n' "$@" >>"$scratch/results"; }

# Runs a round of measurements several times, since a shared machine's speed drifts. For each of
# them, prints the round with the median ratio, and the ratios of all.
in_rounds() {
  local round
  : >"$scratch/results"
  for ((round = 0; round < rounds; round++)); do "$@"; done
  awk -F '\t' '{ print (NR - 1) % each "\t" $2 / $3 "\t" $0 }' \
    each=$(($(wc -l <"$scratch/results") / rounds)) "$scratch/results" | sort -k1,1n -k2,2g |
    awk -F '\t' -v rounds="$rounds" '
      { place = (NR - 1) % rounds; all = (place ? all ", " : "") sprintf("%.2f", $2) }
      place == int((rounds - 1) / 2) {
        median = sprintf("%-44s %10s  %.2f x %s at %s", $3, $4 $6, $2, $7, $5 $6)
      }
      place == rounds - 1 { print median " (" all ")" }'
}

entries() { sql --command 'SELECT count(*) FROM arbiter.journal'; }
peak_memory() { calc '%.0f MB' "$(grep -oP 'VmHWM:\s*\K[0-9]+' "/proc/${servers[0]}/status") / 1024"; }

# Each run is assigned to a variable, since one that failed within an argument would go unnoticed.
round_of_throughput() {
  local reference spread ours
  reference=$(baseline 50000 50000 4 8 16 32)
  spread=$(pruned on_players --scenario spread | rate)
  compare spread "$spread" "$reference" /s "a transaction per attack"
  tidy_up
  ours=$(on_casters | rate)
  compare ability "$ours" "$spread" /s spread
  ours=$(pruned on_players --scenario tick | rate)
  compare tick "$ours" "$reference" /s "a transaction per attack"

  reference=$(baseline 200 1 1 2 4 8)
  ours=$(pruned boss "$first" | rate)
  compare boss "$ours" "$reference" /s "a transaction per attack on one boss"

  reference=$(first=$1 load --scenario empty | rate)
  ours=$(on_players --scenario inline | rate)
  compare inline "$ours" "$reference" /s "an empty call"
}

part_throughput() {
  local port
  seconds=1 on_casters >/dev/null
  coproc EMPTY { exec bazel-bin/tests/bench/empty_server; }
  read -r port <&"${EMPTY[0]}"
  in_rounds round_of_throughput "127.0.0.1:$port"
  local input=${EMPTY[1]}
  exec {input}>&-
  row "the oldest entry that was yet to be pruned" "$(calc '%.1f s' "$(sort -g "$scratch/ages" | tail -n 1)")" ""
  row "replica's peak memory" "$(peak_memory)" ""
}

round_of_latency() {
  local alone ours
  alone=$(baseline 50000 50000 1)
  ours=$(on_players --concurrency 1 | field p50 %.2f)
  compare "one caller, median" "$ours" "$(calc %.2f "1000 / $alone")" " ms" "a transaction"
  ours=$(on_players --rate 2000 | field p99 %.1f)
  compare "2,000 a second on schedule, p99" "$ours" 15 " ms" "the goal"
}

part_latency() { in_rounds round_of_latency; }

keep_cores_busy() {
  local core
  for ((core = 0; core < $(nproc); core++)); do timeout "$seconds" sh -c 'while :; do :; done' & done
  wait
}

# Prints the p99 of 200 attacks a second in the boss's realm, while the command given runs.
other_fights_beside() {
  seconds=$((seconds + 3)) "$@" >/dev/null &
  local neighbour=$!
  sleep 1 # For its set-up.
  load --realm raid --profiles 2000 --rate 200 | field p99 %.1f
  wait "$neighbour"
}

round_of_replicas() {
  local both=$1 one two quiet busy
  one=$(boss "$first" | rate)
  two=$(boss "$both" | rate)
  compare "boss over two replicas" "$two" "$one" /s "one replica"

  # At 1,000 a second, the boss gets 12 times what 200 players swing. At its full rate it also takes
  # all the cores, and the empty loops show what that alone costs the others.
  quiet=$(other_fights_beside true)
  busy=$(other_fights_beside boss "$both" --rate 1000)
  compare "other fights beside a boss at 1,000/s, p99" "$busy" "$quiet" " ms" quiet
  busy=$(other_fights_beside boss "$both")
  compare "other fights beside the full boss, p99" "$busy" "$quiet" " ms" quiet
  quiet=$(other_fights_beside keep_cores_busy)
  compare "the same, against busy cores" "$busy" "$quiet" " ms" "beside empty loops"
}

part_replicas() {
  start_replica --database-url "postgresql://$PGUSER@/$PGDATABASE?host=$PGHOST" --journal-retention 1s
  in_rounds round_of_replicas "$first,$ADDRESS"
}

round_of_overload() {
  local scenario peak report
  for scenario in tick spread; do
    peak=$(on_players --scenario $scenario | rate)
    # By two names, for two connections: one alone is held back before it fills the queue.
    report=$(first=$first,localhost:${first##*:} MAY_SHED=1 on_players --scenario $scenario \
      --rate $((10 * peak)))
    compare "$scenario, offered $(field offered_per_second <<<"$report")/s" \
      "$(rate <<<"$report")" "$peak" /s "its peak"
  done
}

part_overload() {
  in_rounds round_of_overload
  row "replica's peak memory" "$(peak_memory)" ""
}

# These have servers of their own.
part_journal() { /usr/bin/python3 -B -m tests.bench.journal; }
part_stocked() { /usr/bin/python3 -B -m tests.bench.stocked; }

# The slowest of 20 calls, in milliseconds: slowest RPC REQUEST FIELD_THAT_A_REPLY_MUST_HAVE
# A % in the request stands for a number of two digits, and the field may be "-" for none.
slowest() {
  local i time
  for ((i = 10; i < 30; i++)); do
    time=$(curl --silent --show-error --fail --noproxy '*' --output "$scratch/reply" \
      --write-out '%{time_total}' --header "arbiter-realm: ${REALM:-large}" \
      --json "${2//[%]/$i}" "http://$first_http/arbiter.v1.$1")
    [[ $3 == - ]] || grep -q "\"$3\"" "$scratch/reply" || { echo "bench: $1 gave no $3" >&2 && return 1; }
    calc '%.1f\n' "$time * 1000"
  done | sort -n | tail -n 1
}

await_index() {
  until curl --silent --fail --noproxy '*' --json '{}' --output "$scratch/reply" \
    "http://$first_http/arbiter.v1.SupportService/ListStaffActions" && ! grep -q catchingUp "$scratch/reply"; do
    sleep 0.01
  done
}

journalled() { sql --command 'SELECT last_value FROM arbiter.ordinals'; }

# The entries so far, and the nanoseconds of CPU that the tasks given and all cores have used.
usage_of() {
  echo "$(journalled)" "$(awk '{ sum += $1 } END { printf "%.0f", sum }' "${@/%//schedstat}")" \
    "$(awk '/^cpu / { printf "%.0f", ($2 + $3 + $4 + $7 + $8) * 1e9 / hz }' hz="$(getconf CLK_TCK)" /proc/stat)"
}

# What the search index takes from play: indexing_cost REALM PROFILES
# Two runs would differ by more than that. So within one run, this sets the CPU time of the thread
# that follows the journal, and of its PostgreSQL process, against that of everything.
indexing_cost() {
  local thread backend='' start run before after added own busy
  thread=$(grep -lx journal "/proc/${servers[0]}"/task/*/comm)
  await_index
  start=$(journalled)
  seconds=$((seconds + 5)) load --realm "$1" --profiles "$2" >"$scratch/report" &
  run=$!
  while (($(journalled) < start + 10000)); do
    kill -0 "$run"
    sleep 0.5
  done
  until [[ -n $backend ]]; do
    backend=$(sql --command "SELECT pid FROM pg_locks WHERE (classid::int8 << 32) + objid::int8 = x'696e646578'::int8")
  done
  read -ra before < <(usage_of "${thread%/comm}" "/proc/$backend")
  sleep "$seconds"
  read -ra after < <(usage_of "${thread%/comm}" "/proc/$backend")
  wait "$run"
  added=$((after[0] - before[0])) own=$((after[1] - before[1])) busy=$((after[2] - before[2]))
  row "indexing an entry" "$(calc '%.1f us' "$own / $added / 1000")" \
    "$(calc %.1f "100 * $own / $busy")% of the CPU at spread's $(rate <"$scratch/report")/s"
}
part_indexing() { indexing_cost players 100000; }

console() { node tests/bench/console.js "http://$first_http" "$1"; }
part_console() { console players; }

# A search for what no entry has looks through the most.
support_pages() {
  local rpc request field ours
  await_index
  while read -r rpc field request; do
    ours=$(slowest "SupportService/$rpc" "$request" "$field")
    row "$rpc" "$ours ms" "$request"
  done <<'PAGES'
SearchProfiles profiles {"query": "p009%"}
SearchProfiles nextPageToken {"query": "nobody"}
SearchEntries entries {}
SearchEntries entries {"kind": "ENTRY_KIND_XP"}
SearchEntries entries {"command": "CreateProfile"}
SearchEntries - {"kind": "ENTRY_KIND_DEATH", "item_id": "garnet"}
SearchEntries - {"instance_id": "sword-%"}
GetEconomy topGainers {}
GetEconomy topGainers {"skill": "melee"}
GetLuck - {"profile_id": "p000001%"}
GetLuck cutOffTime {"profile_id": "boss"}
ListStaffActions actions {}
PAGES
  ours=$(REALM=casters slowest SupportService/GetLuck '{"profile_id": "p00000000"}' cutOffTime)
  row GetLuck "$ours ms" "under a pack's own rules"
}

part_large() {
  local ours
  while (($(entries) < 5000000)); do
    seconds=230 load --realm large --profiles 1000000 --scenario tick >/dev/null
  done
  # For histories that are longer than GetLuck reads.
  seconds=2 load --realm large --scenario boss >/dev/null
  seconds=10 load --realm casters --scenario ability --profiles 2 >/dev/null
  tidy_up
  row "entries" "$(entries)" ""
  ours=$(slowest JournalService/ListEntries '{"profile_id": "p000001%"}' entries)
  row "a profile's history, slowest of 20" "$ours ms" ""
  ours=$(slowest ProgressionService/GetLeaderboard '{"skill": "melee"}' rankings)
  row "the leaderboard, slowest of 20" "$ours ms" ""
  # No attack of the benchmark's trains magic.
  ours=$(slowest ProgressionService/GetLeaderboard '{"skill": "magic"}' rankings)
  row "the same where all tie, slowest of 20" "$ours ms" ""
  ours=$(slowest ProgressionService/GetLeaderboard \
    '{"skill": "melee", "around_profile_id": "p009%001"}' around)
  row "a player's rank and page, slowest of 20" "$ours ms" ""
  support_pages
  console large
  indexing_cost large 1000000
  row "replica's peak memory" "$(peak_memory)" ""
}

(($# > 0)) || set -- throughput latency replicas overload
for part in "$@"; do
  declare -F "part_$part" >/dev/null || { echo "bench: no part is called '$part'" >&2 && exit 2; }
done

# Starts the first replica with the options given, and sets up the players and the references.
set_up() {
  ((${#servers[@]} == 0)) || return 0
  start_replica --data-dir "$scratch/data" "$@"
  first=$ADDRESS first_http=$HTTP_ADDRESS
  grow_wal
  sql --file tests/bench/baseline/schema.sql
  local started=$SECONDS
  seconds=1 on_players >/dev/null
  row "setting up 100,000 players" "$((SECONDS - started)) s" ""
  tidy_up
}

[[ " $* " != *" large "* || $# == 1 ]] || { echo "bench: run large by itself" >&2 && exit 2; }
row "$(nproc) cores" "" "$(grep -m 1 -oP 'model name\s*: \K.*' /proc/cpuinfo || true)"
for part in "$@"; do
  case $part in
    journal | stocked) ;;
    console | indexing | large) set_up ;;
    *) set_up --journal-retention 1s ;;
  esac
  "part_$part"
done
