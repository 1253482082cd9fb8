#!/usr/bin/env bash
# Runs the browser tests under Bazel, from the checkout, which alone has node_modules.
set -euo pipefail
export ARBITER_BINARY=$PWD/arbiter
cd "$(dirname "$(realpath package-lock.json)")"
# Chromium's socket needs a shorter path than Bazel's.
TMPDIR=/tmp HOME=$TEST_TMPDIR exec node_modules/.bin/playwright test --config=tests/console \
  "--grep=${TESTBRIDGE_TEST_ONLY:-.}"
