#!/usr/bin/env bash
# The closing line and exit status of .ci/run, for each way in which a run can end.
source tests/tools/harness.sh

GOOD='<testcase name="good"/>'
BAD='<testcase name="bad"><failure><![CDATA[<testcase name="only text"/>]]></failure></testcase>'

# Makes `./dev COMMAND` print the lines given and exit with STATUS.
dev_ends() {
  echo "$2" >"$1.status"
  printf '%s\n' "${@:3}" >"$1.output"
  cat >dev <<'FAKE'
#!/bin/bash
cat "$1.output"
exit "$(<"$1.status")"
FAKE
}

report() {
  mkdir -p "bazel-testlogs/tests/$1"
  echo "<testsuites><testsuite>$2</testsuite></testsuites>" >"bazel-testlogs/tests/$1/test.xml"
}

# The counts leave out one passing case of the manifests, and one of the SDKs.
expect_counts() {
  [[ -f lint.status ]] || dev_ends lint 0 'lint: buf passed'
  report manifests "$GOOD"
  dev_ends test-manifests 0 '//tests:manifests    PASSED in 0.1s'
  report sdks "$GOOD"
  dev_ends test-sdks 0 '//tests:sdks    PASSED in 0.1s'
  run bash .ci/run
  expect_last_line "$(($1 + 2)) passed, $2 failed"
  if (($2 == 0)); then expect_success; else expect_failure; fi
}

test_adds_up_cases_shards_and_checks() {
  report a "$GOOD$GOOD"
  report b/shard_1_of_2 "$GOOD"
  report b/shard_2_of_2 "$GOOD"
  dev_ends test 0 '//tests:a    (cached) PASSED in 0.1s' '//tests:b    PASSED in 2.0s'
  expect_counts 5 0
}

test_counts_failed_and_skipped_cases() {
  report a "$GOOD$BAD$BAD<testcase><skipped/></testcase>"
  dev_ends test 3 '//tests:a    FAILED in 0.1s'
  expect_counts 2 3
}

test_counts_a_crash_and_a_timeout_though_their_cases_passed() {
  report a "$GOOD"
  report b "$GOOD"
  dev_ends test 3 '//tests:a    FAILED in 0.1s' '//tests:b    TIMEOUT in 300.0s'
  expect_counts 3 2
}

test_ignores_the_old_report_of_a_test_that_did_not_run() {
  report a "$GOOD"
  report b "$GOOD"
  dev_ends test 1 '//tests:a    FAILED TO BUILD' '//tests:b    NO STATUS'
  expect_counts 1 2
}

test_counts_a_broken_build_though_every_test_passed() {
  report a "$GOOD"
  dev_ends test 1 'ERROR: //tests/bench:swing failed to build' '//tests:a    PASSED in 0.1s'
  expect_counts 2 1
}

test_counts_a_report_that_is_cut_short_or_empty() {
  report a '<testcase'
  report b ''
  dev_ends test 0 '//tests:a    PASSED in 0.1s' '//tests:b    PASSED in 0.1s'
  expect_counts 1 2
}

test_counts_a_run_of_no_tests_as_failed() {
  dev_ends test 0
  expect_counts 1 1
}

test_counts_each_failed_check() {
  report a "$GOOD"
  dev_ends test 0 '//tests:a    PASSED in 0.1s'
  dev_ends lint 1 'lint: buf FAILED' 'lint: shellcheck passed' 'lint: clang-tidy FAILED'
  expect_counts 2 2
}

run_cases
