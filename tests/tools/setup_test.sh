#!/usr/bin/env bash
# How ./dev gets packages and programs.
source tests/tools/harness.sh

fake_bazel() { fake bazel <<<"[[ \$1 != --version ]] || echo 'bazel $1'"; }

# Serves $MACHINE/mirror on a free loopback port until the case ends.
start_mirror() {
  mkdir -p "$MACHINE/mirror"
  local banner
  exec 8< <(exec /usr/bin/python3 -u -m http.server 0 --bind 127.0.0.1 \
    --directory "$MACHINE/mirror" 2>"$MACHINE/requests")
  mirror_pid=$!
  trap 'kill "$mirror_pid"' EXIT
  read -r banner <&8
  [[ $banner =~ port\ ([0-9]+) ]]
  export ARBITER_MIRROR=http://127.0.0.1:${BASH_REMATCH[1]}
}

# Puts FILE on the mirror as the release of PROGRAM for MACHINE_TYPE.
publish() {
  local path
  read -r _ _ _ path < <(grep "^$1 $2 " tools/dev/releases.txt)
  mkdir -p "$(dirname "$MACHINE/mirror/$path")"
  mv "$3" "$MACHINE/mirror/$path"
}

# Publishes FILE likewise, and makes its checksum the expected one.
publish_and_pin() {
  sed -i -E "s/^($1 $2) [0-9a-f]{64}/\1 $(sha256sum <"$3" | cut -c 1-64)/" tools/dev/releases.txt
  publish "$@"
}

test_installs_only_the_missing_packages_that_the_command_needs() {
  fake_bazel 7.7.1
  echo libpqxx-dev postgresql libgtest-dev clang-tidy-22 >"$MACHINE/absent"
  run ./dev build
  expect_success
  expect_call '^apt-get .* install .*--no-install-recommends libpqxx-dev$'
  run ./dev test
  expect_call '^apt-get .* install .*--no-install-recommends libpqxx-dev postgresql libgtest-dev$'
}

test_leaves_apt_alone_when_nothing_is_missing() {
  fake_test_programs
  fake_bazel 7.7.1
  run ./dev test
  expect_success
  expect_no_call '^apt-get'
}

test_installs_clang_19_only_where_apt_lacks_22() {
  fake_bazel 7.7.1
  echo clang-19 lld-19 clang-22 lld-22 >"$MACHINE/absent"
  fake apt-cache <<<'[[ $* == "show clang-19" ]]'
  run ./dev build
  expect_call '^apt-get .* install .* clang-19 lld-19$'
  expect_call '^bazel build .*--repo_env=CC=clang-19 '

  local status # apt knows both versions, or has no lists yet.
  for status in 0 100; do
    fake apt-cache <<<"exit $status"
    run ./dev build
    expect_call '^apt-get .* install .* clang-22 lld-22$'
    expect_call '^bazel build .*--repo_env=CC=clang-22 '
  done
}

test_updates_the_lists_before_it_chooses_a_compiler() {
  fake_bazel 7.7.1
  echo clang-19 lld-19 clang-22 lld-22 >"$MACHINE/absent"
  fake apt-cache <<'FAKE'
[[ $* == "show clang-19" ]] || grep -q "^apt-get .* update" "$MACHINE/calls"
FAKE
  run ./dev build
  expect_call '^bazel build .*--repo_env=CC=clang-22 '
}

test_keeps_to_an_installed_clang() {
  fake_bazel 7.7.1
  fake apt-cache </dev/null
  echo clang-22 >"$MACHINE/absent"
  run ./dev build
  expect_call '^bazel build .*--repo_env=CC=clang-19 '
  : >"$MACHINE/absent"
  run ./dev build
  expect_call '^bazel build .*--repo_env=CC=clang-22 '
}

test_points_another_system_to_the_image_before_all_else() {
  ARBITER_SYSTEM=ubuntu-24.04 run ./dev serve
  expect_failure
  expect_output 'this system is ubuntu-24.04'
  expect_output 'docker run'
  expect_no_call '^(apt|dpkg|npm)'
}

test_installs_through_sudo_unless_root() {
  fake_bazel 7.7.1
  fake sudo </dev/null
  echo libpqxx-dev >"$MACHINE/absent"
  run ./dev build
  expect_no_call '^sudo'
  fake id <<<'echo 1000'
  run ./dev build
  expect_call '^sudo .*apt-get .* install .* libpqxx-dev$'
}

test_says_what_to_install_when_there_is_no_sudo() {
  fake id <<<'echo 1000'
  echo libpqxx-dev >"$MACHINE/absent"
  run ./dev build
  expect_failure
  expect_last_line 'dev: there is no sudo; as root, run: apt-get install libpqxx-dev'
}

test_stops_when_apt_fails() {
  fake_bazel 7.7.1
  fake apt-get <<<'exit 100'
  echo libpqxx-dev >"$MACHINE/absent"
  run ./dev build
  expect_failure
  expect_last_line 'dev: apt-get could not install libpqxx-dev'
}

test_prefers_the_bazel_on_path() {
  fake_bazel 7.7.1
  fake micromamba </dev/null
  run ./dev build
  expect_call '^bazel build .* //:arbiter$'
  expect_no_call '^micromamba'
}

test_passes_over_another_version_of_bazel() {
  fake_bazel 7.7.10
  fake bazelisk </dev/null
  run ./dev build
  expect_call '^bazelisk build'
  expect_no_call '^bazel build'
}

test_installs_bazel_once_with_micromamba() {
  fake micromamba <<'FAKE'
mkdir -p "$5/bin" "$5/conda-meta"
touch "$5/conda-meta/bazel-7.7.1-0.json"
echo 'echo "java=$JAVA_HOME $*"' >"$5/bin/bazel-real"
chmod +x "$5/bin/bazel-real"
FAKE
  local prefix=$HOME/.cache/arbiter/tools
  run ./dev build
  expect_call '^micromamba create .* --override-channels --channel conda-forge bazel=7.7.1$'
  expect_output "java=$prefix/lib/jvm --output_user_root=$prefix/share/bazel build"
  run ./dev build
  expect_success
  expect_no_call '^micromamba'
}

test_downloads_bazel_once_when_micromamba_fails() {
  start_mirror
  fake micromamba <<<'exit 1'
  fake release </dev/null
  publish_and_pin bazel x86_64 "$MACHINE/bin/release"
  run ./dev build
  expect_call '^release build .* //:arbiter$'
  rm -r "$MACHINE/mirror/bazelbuild"
  run ./dev build
  expect_call '^release build'
}

test_unpacks_the_release_for_this_machine() {
  start_mirror
  fake uname <<<'echo aarch64'
  fake grpcurl </dev/null
  tar -czf release.tar.gz --remove-files -C "$MACHINE/bin" grpcurl
  publish_and_pin grpcurl aarch64 release.tar.gz
  run ./dev grpcurl -help
  expect_call '^grpcurl -help$'
}

test_neither_runs_nor_keeps_a_download_with_the_wrong_checksum() {
  start_mirror
  fake release </dev/null
  publish bazel x86_64 "$MACHINE/bin/release"
  run ./dev build
  expect_failure
  expect_output 'bazel-7.7.1-linux-x86_64 has the SHA-256 '
  expect_no_call '^release'
  [[ -z $(ls -A "$HOME/.cache/arbiter/releases") ]] || mismatch "nothing to be kept"
}

test_names_the_address_of_a_failed_download() {
  start_mirror
  run ./dev build
  expect_failure
  expect_output "dev: could not download $ARBITER_MIRROR/bazelbuild/"
  expect_output 404
}

test_says_what_to_do_on_a_machine_with_no_release() {
  fake uname <<<'echo riscv64'
  run ./dev build
  expect_failure
  expect_last_line 'dev: no release of bazel is pinned for riscv64; put bazel 7.7.1 or micromamba on PATH'
}

run_cases
