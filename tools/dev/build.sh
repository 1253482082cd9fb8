# shellcheck shell=bash
# Builds, tests and runs Arbiter with Bazel.

BINARY=$ROOT/bazel-bin/arbiter
# What --sanitize=thread runs: the committer, and servers with streams and calls side by side.
THREADED_TESTS=(//tests/storage:all //tests/e2e:{e2e,dungeon,journal}_test)

# Runs `bazel VERB ARGUMENTS` at the root of the checkout.
run_bazel() (
  local verb=$1 bazel startup=()
  shift
  cd "$ROOT" && build_console || exit
  if [[ -n ${ARBITER_BAZEL:-} ]]; then exec "$ARBITER_BAZEL" "$verb" "$@"; fi

  bazel=$(program bazel) || exit
  if [[ $bazel == "$CONDA_TOOLS"/* ]]; then
    # conda-forge's build runs only on its own Java and from its own output root. Its `bazel` is a
    # wrapper that splits arguments at spaces.
    export JAVA_HOME=$CONDA_TOOLS/lib/jvm
    bazel=$CONDA_TOOLS/bin/bazel-real
    startup=("--output_user_root=$CONDA_TOOLS/share/bazel")
  fi
  exec "$bazel" "${startup[@]}" "$verb" "--disk_cache=$CACHE/disk" "--repo_env=CC=clang-$CLANG" \
    "--action_env=ARBITER_TOOLCHAIN=$(toolchain_digest)" "$@"
)

# Runs `bazel VERB ARGUMENTS`, on the words of DEFAULT_TARGETS unless the arguments name a target.
run_bazel_on() {
  local default_targets verb=$2 argument
  read -ra default_targets <<<"$1"
  shift 2
  for argument in "$@"; do
    if [[ $argument != -* && $argument =~ [/:]|\.\.\. ]]; then
      run_bazel "$verb" "$@"
      return
    fi
  done
  run_bazel "$verb" "${default_targets[@]}" "$@"
}

build() {
  local packages=("${COMPILE_PACKAGES[@]}")
  if [[ $* =~ tests|examples|tools|//\.\.\. ]]; then
    packages+=("${TEST_PACKAGES[@]}" "${PYTHON_PACKAGES[@]}" "${SANITIZER_PACKAGES[@]}")
  fi
  need_packages "${packages[@]}"
  run_bazel_on //:arbiter build "$@"
}

# Testing //... also builds what is not a test, which keeps the benchmarks compiling.
run_tests() {
  need_packages "${COMPILE_PACKAGES[@]}" "${RUN_PACKAGES[@]}" "${TEST_PACKAGES[@]}" \
    "${PYTHON_PACKAGES[@]}" "${DEB_PACKAGES[@]}" "${PEER_PACKAGES[@]}" "${SANITIZER_PACKAGES[@]}"
  local targets=//... arguments=() argument name path
  for argument in "$@"; do
    case $argument in
      --sanitize) arguments+=(--config=sanitize) ;;
      --sanitize=thread) arguments+=(--config=races) && targets=${THREADED_TESTS[*]} ;;
      --sanitize*) fail "there is no $argument; give --sanitize or --sanitize=thread" ;;
      *) arguments+=("$argument") ;;
    esac
  done
  mkdir -p "$CACHE/bin"
  for name in "${TEST_PROGRAMS[@]}"; do
    if ! is_obtainable "$name"; then
      say "the tests that run $name are skipped: put it or micromamba on PATH"
      continue
    fi
    path=$(program "$name")
    ln -sfn "$path" "$CACHE/bin/$name"
  done
  run_bazel_on "$targets" test "--test_env=ARBITER_TEST_TOOLS=$CACHE/bin" "${arguments[@]}"
}

run_bench() {
  local bench=(bash tools/dev/bench.sh "$@")
  if [[ ${1:-} == against ]]; then
    [[ $# == 2 && -f $2 && -x $2 ]] || fail "bench against takes the path of an earlier build's binary"
    bench=(/usr/bin/python3 -B -m tests.bench.against "$(realpath "$2")")
  fi
  need_packages "${RUN_PACKAGES[@]}" chromium python3
  build //:arbiter //tests/bench:empty_server >&2
  cd "$ROOT" && exec "${bench[@]}"
}

# Prints a digest that changes when any input of the binary is edited, added, moved or removed.
# It leaves out only what is known not to be an input, so a mistake costs time and nothing else.
inputs_digest() (
  cd "$ROOT" || exit
  {
    toolchain_digest
    find -L . "$HOME/.bazelrc" \
      \( -path './bazel-*' -o -path ./.git -o -path ./arbiter-data -o -path ./docs \
      -o -path ./dist -o -path ./tests -o -path ./README.md -o -name '*.log' \
      -o -path ./node_modules -o -path ./console/dist -o -path ./sdk/typescript/dist \
      -o -path ./sdk/typescript/src/gen \) -prune \
      -o -type f -printf '%p %s %C@\n' 2>/dev/null || true
  } | LC_ALL=C sort | digest
)

# Identifies the binary itself, which a direct call of Bazel may have replaced.
binary_identity() { stat --format='%i %s %y' "$BINARY" 2>/dev/null; }

# Builds Arbiter and becomes it, in the caller's directory, so that signals and relative paths work.
# Starting Bazel takes seconds, so it is left out when nothing has changed since the last build.
run_arbiter() {
  need_packages "${COMPILE_PACKAGES[@]}" "${RUN_PACKAGES[@]}"
  local inputs stamp=$BINARY.built-from
  inputs=$(inputs_digest)
  if [[ ! -f $stamp || $(<"$stamp") != "$inputs $(binary_identity)" ]]; then
    run_bazel build //:arbiter >&2
    echo "$inputs $(binary_identity)" >"$stamp"
    if [[ ${1:-} == serve ]]; then
      program grpcurl >/dev/null || say "serving without grpcurl; ./dev grpcurl will try again"
    fi
  fi

  # The server prints example calls, which must work when pasted into a shell in any directory.
  if [[ -z ${ARBITER_GRPCURL:-} ]] && ! command -v grpcurl >/dev/null; then
    printf -v ARBITER_GRPCURL '%q grpcurl' "$ROOT/dev"
    export ARBITER_GRPCURL
  fi
  exec "$BINARY" "$@"
}
