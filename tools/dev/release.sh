# shellcheck shell=bash
# What a release consists of.

package() {
  need_packages "${DEB_PACKAGES[@]}"
  build
  cd "$ROOT" || exit
  bash deploy/debian/build.sh "$BINARY" "$ROOT/dist"
  bash deploy/archive/build.sh "$BINARY" "$ROOT/dist"
}

# Builds any targets given too.
write_api_reference() {
  build //tools:api.md "$@"
  install --mode=644 "$ROOT/bazel-bin/tools/api.md" "$ROOT/docs/api.md"
}

# Records this release's API and database, with which every later build must stay compatible.
freeze() {
  need_packages "${RUN_PACKAGES[@]}"
  write_api_reference //:arbiter
  local buf release folder
  buf=$(program buf)
  release=$("$BINARY" --version)
  folder=$ROOT/tests/release/${release#arbiter }
  [[ ! -e $folder ]] || fail "${release} is frozen already: raise the version first"
  mkdir "$folder"
  (cd "$ROOT" && "$buf" build --output "$folder/api.binpb")
  (cd "${BINARY%/*}" && PYTHONPATH=$ROOT "$PYTHON" -B -m tests.release.freeze "$folder")
  say "commit docs/api.md and ${folder#"$ROOT"/}"
}

# A change to one file can break another's callers, so this checks them all.
check_buf_breaking() {
  local buf descriptor
  buf=$(program buf) || return
  for descriptor in tests/release/*/api.binpb; do
    "$buf" breaking --against "$descriptor" || return
  done
}
