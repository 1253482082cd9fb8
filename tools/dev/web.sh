# shellcheck shell=bash
# Builds and checks what is in TypeScript: the console, and the SDK that it stands on.

# Node.js from elsewhere brings an npm with which Debian's would conflict.
need_node_modules() {
  command -v npm >/dev/null || need_packages nodejs npm
  local stamp=$ROOT/node_modules/.installed-from
  cmp --silent "$ROOT/package-lock.json" "$stamp" && return
  say "installing the npm packages of package-lock.json"
  (cd "$ROOT" && npm ci --loglevel=error >&2 </dev/null) || fail "npm could not install its packages"
  cp "$ROOT/package-lock.json" "$stamp"
}

# Writes console/dist, which Bazel compiles into the binary, unless its sources are as they were.
build_console() (
  cd "$ROOT" || exit
  need_node_modules
  local sources stamp=node_modules/.built-from
  sources=$(find console proto sdk/typescript tsconfig.base.json \( -name dist -o -name gen \) -prune \
    -o -type f -exec sha256sum {} + | LC_ALL=C sort | digest)
  [[ -d console/dist && -f $stamp && $(<"$stamp") == "$sources" ]] && exit
  need_packages protobuf-compiler libprotobuf-dev
  rm -f "$stamp"
  npm run --silent build >&2 </dev/null || fail "the console does not build"
  echo "$sources" >"$stamp"
)

prettier() { need_node_modules && "$ROOT/node_modules/.bin/prettier" --log-level=warn "$@"; }

check_prettier() { prettier --check "$@"; }

check_eslint() { build_console && node_modules/.bin/eslint --max-warnings=0 "$@"; }

# Building the SDK checks its types.
check_tsc() { build_console && node_modules/.bin/tsc --project console; }
