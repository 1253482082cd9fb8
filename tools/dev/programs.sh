# shellcheck shell=bash
# Finds or installs the programs that Debian lacks: from PATH, else from conda-forge through
# micromamba, else from the official release that releases.txt names.

declare -A VERSIONS=(
  [bazel]=$(<"$ROOT/.bazelversion")
  [buf]=1.47.2
  [buildifier]=8.5.1
  [grpcurl]=1.9.3
  [lua-language-server]=3.17.1
)

# Those that tests run.
TEST_PROGRAMS=(buf grpcurl lua-language-server)

# Its bin folder must stay off PATH: it has a protoc whose output Debian's headers cannot compile.
CONDA_TOOLS=$CACHE/tools

# Prints the path of a program, installing it first if need be.
program() {
  find_program "$1" || { exclusively install_program "$1" >&2 && find_program "$1"; }
}

# False for a program that only conda-forge has, on a machine with neither it nor micromamba.
is_obtainable() {
  grep --quiet "^$1 " "$ROOT/tools/dev/releases.txt" || command -v micromamba >/dev/null ||
    find_program "$1" >/dev/null
}

find_program() {
  local name=$1 version=${VERSIONS[$1]}
  if find_on_path "$name"; then
    return
  elif compgen -G "$CONDA_TOOLS/conda-meta/$name-$version-*.json" >/dev/null; then
    echo "$CONDA_TOOLS/bin/$name"
  elif [[ -x $CACHE/releases/$name-$version ]]; then
    echo "$CACHE/releases/$name-$version"
  else
    return 1
  fi
}

find_on_path() {
  if [[ $1 != bazel ]]; then
    type -P "$1"
  # Only one version of Bazel builds this project. Bazelisk finds it in .bazelversion.
  elif [[ $(cd "$ROOT" && bazel --version 2>/dev/null) =~ ^"bazel ${VERSIONS[bazel]}"($|[^0-9]) ]]; then
    type -P bazel
  else
    type -P bazelisk
  fi
}

install_program() {
  local name=$1
  # Another ./dev may have installed it while this one waited for the lock.
  if find_program "$name" >/dev/null; then return; fi
  say "installing $name ${VERSIONS[$name]} under $CACHE"
  if command -v micromamba >/dev/null; then
    if install_from_conda "$name"; then return; fi
    say "micromamba could not install $name; trying its official release"
  fi
  install_release "$name"
}

install_from_conda() {
  local action=create
  if [[ -d $CONDA_TOOLS/conda-meta ]]; then action=install; fi
  micromamba "$action" --yes --quiet --prefix "$CONDA_TOOLS" \
    --override-channels --channel conda-forge "$1=${VERSIONS[$1]}" </dev/null
}

# Prints a folder of its own that has these packages of conda-forge: conda_prefix NAME PACKAGE...
conda_prefix() {
  local prefix
  prefix=$CACHE/$1-$(digest <<<"${*:2}" | cut -c -12)
  if [[ ! -e $prefix/complete ]]; then
    command -v micromamba >/dev/null || fail "put micromamba on PATH, to install ${*:2}"
    say "installing ${*:2} under $CACHE"
    exclusively micromamba create --yes --quiet --prefix "$prefix" \
      --override-channels --channel conda-forge "${@:2}" >&2 </dev/null || return
    touch "$prefix/complete"
  fi
  echo "$prefix"
}

# Nothing gets the program's final name until its checksum has matched.
install_release() (
  local name=$1 version=${VERSIONS[$1]} machine expected path
  machine=$(uname -m)
  read -r _ _ expected path < <(grep "^$name $machine " "$ROOT/tools/dev/releases.txt") ||
    fail "no release of $name is pinned for $machine; put $name $version or micromamba on PATH"
  need_packages ca-certificates curl

  local url=${ARBITER_MIRROR:-https://github.com}/$path actual
  mkdir -p "$CACHE/releases" && scratch=$(mktemp -d "$CACHE/releases/partial.XXXXXX") || exit
  trap 'rm -rf "$scratch"' EXIT
  curl --fail --silent --show-error --location --retry 2 --connect-timeout 10 \
    --output "$scratch/download" "$url" 2>"$scratch/error" ||
    fail "could not download $url: $(tail -n 1 "$scratch/error")"
  actual=$(digest <"$scratch/download")
  [[ $actual == "$expected" ]] || fail "$url has the SHA-256 $actual, but should have $expected"

  if [[ $path == *.tar.gz ]]; then
    tar --extract --gzip --no-same-owner --file "$scratch/download" --directory "$scratch" "$name"
  else
    mv "$scratch/download" "$scratch/$name"
  fi && chmod +x "$scratch/$name" && mv "$scratch/$name" "$CACHE/releases/$name-$version"
)

run_grpcurl() {
  local grpcurl
  grpcurl=$(program grpcurl)
  exec "$grpcurl" "$@"
}
