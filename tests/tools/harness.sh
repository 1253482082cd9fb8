# shellcheck shell=bash
# Runs each function named test_* in a copy of the tooling, on a pretend machine.
#
# A case starts in its checkout. Its PATH has the basic commands and whatever it adds with `fake`,
# so it cannot install or download anything for real. Every package counts as installed at the
# version in $MACHINE/version, unless $MACHINE/absent lists it.

BASIC_COMMANDS=(
  awk bash cat chmod cmp cp curl cut dirname env find flock grep gzip ln ls mkdir mktemp mv nproc
  readlink realpath rm sed sha256sum sort stat tail tar tee touch xargs xmllint
)

# Puts a program on PATH that records its call and then runs the script on standard input.
fake() {
  {
    echo '#!/bin/bash'
    echo "echo \"$1 \$*\" >>\"\$MACHINE/calls\""
    cat
  } >"$MACHINE/bin/$1"
  chmod +x "$MACHINE/bin/$1"
}

fake_test_programs() {
  local name names
  read -ra names < <(sed -n 's/^TEST_PROGRAMS=(\(.*\))$/\1/p' tools/dev/programs.sh)
  for name in "${names[@]}"; do fake "$name" </dev/null; done
}

# Runs a command, and keeps all that it printed in OUTPUT and its exit status in STATUS.
run() {
  : >"$MACHINE/calls"
  STATUS=0
  OUTPUT=$("$@" 2>&1) || STATUS=$?
}

mismatch() {
  printf 'expected %s\n--- status %s, output:\n%s\n--- calls:\n' "$1" "$STATUS" "$OUTPUT"
  cat "$MACHINE/calls"
  exit 1
}

expect_success() { ((STATUS == 0)) || mismatch "success"; }
expect_failure() { ((STATUS != 0)) || mismatch "failure"; }
expect_output() { [[ $OUTPUT == *"$1"* ]] || mismatch "the output to hold: $1"; }
expect_last_line() { [[ ${OUTPUT##*$'\n'} == "$1" ]] || mismatch "the last line to be: $1"; }

# These take a regular expression, to match with the calls of fakes during the last `run`.
expect_call() { grep -qE -- "$1" "$MACHINE/calls" || mismatch "a call like: $1"; }
expect_no_call() { ! grep -qE -- "$1" "$MACHINE/calls" || mismatch "no call like: $1"; }

make_machine() {
  export MACHINE=$TEST_TMPDIR/$1
  local name checkout="$MACHINE/a checkout"
  mkdir -p "$MACHINE/bin" "$MACHINE/home" "$checkout"
  cp --recursive --dereference --parents dev .bazelversion .ci/run tools/dev "$checkout"
  for name in "${BASIC_COMMANDS[@]}"; do ln -s "$(type -P "$name")" "$MACHINE/bin/$name"; done
  cd "$checkout" || exit

  unset "${!ARBITER_@}" XDG_CACHE_HOME
  export PATH=$MACHINE/bin HOME=$MACHINE/home ARBITER_MIRROR=file://$MACHINE/mirror no_proxy='*'
  echo 1.0 >"$MACHINE/version"
  touch "$MACHINE/absent"
  fake id <<<'echo 0'
  fake uname <<<'echo x86_64'
  fake apt-get </dev/null
  mkdir -p console proto sdk/typescript
  touch package-lock.json tsconfig.base.json
  fake npm <<<'mkdir -p node_modules console/dist'
  fake dpkg-query <<'FAKE'
absent=" $(<"$MACHINE/absent") " version=$(<"$MACHINE/version")
for package in "${@:3}"; do
  [[ $absent == *" $package "* ]] || echo "installed $package $version"
done
FAKE
}

# Runs the cases, and reports each one to Bazel.
run_cases() {
  local name status failures=0 report=""
  for name in $(compgen -A function test_); do
    # As the condition of an `if`, the case would run with `set -e` switched off.
    (
      set -euo pipefail
      make_machine "$name"
      "$name"
    )
    status=$?
    report+="<testcase name=\"$name\">"
    if ((status == 0)); then
      echo "passed: $name"
    else
      echo "FAILED: $name"
      report+="<failure/>"
      failures=$((failures + 1))
    fi
    report+="</testcase>"
  done
  echo "<testsuites><testsuite name=\"$TEST_TARGET\">$report</testsuite></testsuites>" \
    >"$XML_OUTPUT_FILE"
  ((failures == 0))
}
