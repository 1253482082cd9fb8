#!/usr/bin/env bash
# Fuzzes the rule language, starting from its test scripts. ARBITER_SEED picks other inputs.
#
# Usage, at the root of the checkout or of a test's files: run.sh FUZZER [LIBFUZZER_FLAG...]
# The inputs that reach new code, and one that fails, go to FUZZ_DIR, or else to the test's outputs.
set -euo pipefail
tests=tests/rules/language
corpus=${FUZZ_DIR:-$TEST_TMPDIR}/corpus
mkdir -p "$corpus"
# libFuzzer does not look through the links that Bazel makes of a test's files.
for file in "$tests"/scripts/*/*.lua "$tests"/recorded/programs/*.lua; do
  cp -f "$file" "$corpus/${file//\//_}"
done

# Noting where each block was allocated is slow. Running a saved input again shows it.
# Debian 13's Abseil poisons memory in its headers, which its library does not undo.
export ASAN_OPTIONS=malloc_context_size=0:allow_user_poisoning=0 UBSAN_OPTIONS=print_stacktrace=1
exec "$1" "-dict=$tests/fuzz/words.dict" \
  "-seed=${ARBITER_SEED:-1}" "-artifact_prefix=${FUZZ_DIR:-$TEST_UNDECLARED_OUTPUTS_DIR}/" \
  -max_len=4096 -timeout=20 -malloc_limit_mb=256 -rss_limit_mb=2048 \
  -verbosity=0 -print_funcs=0 -print_final_stats=1 "${@:2}" "$corpus"
