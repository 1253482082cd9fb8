#!/usr/bin/env bash
# Which checks ./dev lint runs on which files, and when it may reuse a result.
source tests/tools/harness.sh

fake_project() {
  local name
  for name in buf buildifier clang-format-22 shellcheck; do fake "$name" </dev/null; done
  fake clang-22 <<'FAKE'
cat >"${*: -1}"
FAKE
  fake clang-tidy-22 <<'FAKE'
[[ $1 == --version ]] || ! grep -H mistake "$3"
FAKE
  mkdir rules third_party
  touch .clang-tidy rules/BUILD rules/dice.h rules/other.cc third_party/{source,test}_includes.inc
  echo 'syntax = "proto3";' >proto/hit.proto
  echo '#include "rules/swing.h"' >rules/swing.cc
  printf '#include "%s"\n' rules/dice.h hit.pb.h >rules/swing.h
}

expect_tidy_to_run_once() {
  run ./dev lint rules/swing.cc
  expect_call '^clang-tidy-22 .*rules/swing.cc'
  run ./dev lint rules/swing.cc
  expect_last_line 'lint: clang-tidy passed'
  expect_no_call '^clang-tidy-22 .*rules/swing.cc'
}

test_a_failed_check_fails_the_run_and_the_others_still_run() {
  fake_project
  fake buildifier <<<'exit 4'
  run ./dev lint
  expect_failure
  expect_output 'lint: buildifier FAILED'
  local name
  for name in buf clang-format clang-tidy shellcheck; do expect_output "lint: $name passed"; done
}

test_holds_the_api_to_every_release() {
  fake_project
  mkdir -p tests/release/{1.0.0,1.1.0}
  touch tests/release/{1.0.0,1.1.0}/api.binpb
  fake buf <<'FAKE'
[[ $* != *1.1.0* ]]
FAKE
  run ./dev lint proto
  expect_call '^buf breaking --against tests/release/1.0.0/api.binpb$'
  expect_output 'lint: buf-breaking FAILED'
}

test_checks_only_the_files_given() {
  fake_project
  cd rules || exit
  run ../dev lint swing.cc
  expect_success
  expect_call '^clang-format-22 --dry-run --Werror rules/swing.cc$'
  expect_no_call 'other.cc|^buf|^buildifier|^shellcheck'
}

test_checks_a_header_along_with_its_source_file() {
  fake_project
  run ./dev lint rules/swing.h
  expect_call '^clang-tidy-22 .*--header-filter=.*rules/swing.* rules/swing.cc'
}

test_refuses_a_path_that_is_missing_or_outside() {
  fake_project
  run ./dev lint rules/swign.cc
  expect_failure
  expect_last_line 'dev: rules/swign.cc does not exist'
  run ./dev fmt "$HOME"
  expect_failure
  expect_last_line "dev: $HOME is outside the checkout"
}

test_tidies_again_only_after_something_that_the_file_depends_on_changes() {
  fake_project
  expect_tidy_to_run_once
  echo '// edited' >>rules/dice.h
  expect_tidy_to_run_once
  echo 'message Hit {}' >>proto/hit.proto
  expect_tidy_to_run_once
  echo 'Checks: "*"' >.clang-tidy
  expect_tidy_to_run_once
  echo 1.1 >"$MACHINE/version"
  expect_tidy_to_run_once

  echo '// edited' >>rules/other.cc
  run ./dev lint rules/swing.cc
  expect_no_call '^clang-tidy-22 .*rules/swing.cc'
}

test_builds_a_generated_header_only_for_a_file_that_includes_it() {
  fake_project
  fake bazelisk <<<'mkdir -p bazel-bin/rules && cp table.txt bazel-bin/rules/table.h'
  echo 1 >table.txt
  echo '#include "rules/table.h"' >>rules/swing.cc
  run ./dev lint rules/other.cc
  expect_no_call '^bazelisk'
  expect_tidy_to_run_once
  expect_call '^bazelisk build .* //rules:table.h$'
  echo 2 >table.txt
  expect_tidy_to_run_once
}

test_reports_a_finding_every_time() {
  fake_project
  echo '// mistake' >>rules/other.cc
  for _ in first second; do
    run ./dev lint rules
    expect_failure
    expect_output 'rules/other.cc:// mistake'
  done
}

test_formats_each_file_with_its_languages_formatter() {
  fake_project
  run ./dev fmt proto rules/BUILD rules/dice.h
  expect_call '^clang-format-22 -i rules/dice.h proto/hit.proto$'
  expect_call '^buildifier .* rules/BUILD$'
}

run_cases
