# shellcheck shell=bash
# The Debian packages that each job needs, and their installation.

# `choose_compiler` adds the compiler to these, and sets SANITIZER_PACKAGES.
COMPILE_PACKAGES=(
  protobuf-compiler libjemalloc-dev
  libabsl-dev libcli11-dev libcsv-dev libgmp-dev libgnutls28-dev libgrpc++-dev libicu-dev
  liblz4-dev libmicrohttpd-dev libnghttp2-dev libpqxx-dev libprotobuf-dev libsodium-dev
  libspdlog-dev libyaml-cpp-dev libzstd-dev prometheus-cpp-dev
)
RUN_PACKAGES=(postgresql)
TEST_PACKAGES=(
  ca-certificates curl libbenchmark-dev libgmock-dev libgtest-dev libxml2-utils openssl python3
  libssl-dev pgbouncer protobuf-compiler-grpc zip
)
PYTHON_PACKAGES=(python3-grpcio python3-protobuf python3-pytest python3-yaml)
DEB_PACKAGES=(debhelper patchelf)
# The real programs against which the console, the examples, the deployment files and the rule
# language are tested.
PEER_PACKAGES=(chromium godot3-server libreoffice-calc-nogui lintian lua5.4 prometheus)

# Prints "NAME VERSION" for each installed package among the names or patterns given.
installed_packages() {
  # dpkg-query fails when it has never heard of a package, which only means "not installed".
  { dpkg-query --show --showformat='${db:Status-Status} ${Package} ${Version}\n' "$@" || true; } \
    2>/dev/null | sed -n 's/^installed //p'
}

apt_get() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if (($(id -u) != 0)); then apt=(sudo "${apt[@]}"); fi
  "${apt[@]}" "$@" >&2 </dev/null
}

# One unreachable source fails the update, though the packages may well be in the others.
update_package_lists() { apt_get update || true; }

# Sets CLANG, the version to build with. One that is installed comes first, or an update of apt's
# lists would rebuild everything. Debian 12 has 22 only in its security suite, which a minimal system
# may lack, and which old lists do not tell of.
choose_compiler() {
  CLANG=$(installed_packages clang-22 clang-19 | sed 's/^clang-//; s/ .*//' | sort -n | tail -n 1)
  if [[ -z $CLANG ]]; then
    update_package_lists
    CLANG=22
    if ! apt-cache show clang-22 &>/dev/null && apt-cache show clang-19 &>/dev/null; then CLANG=19; fi
  fi
  COMPILE_PACKAGES+=("clang-$CLANG" "lld-$CLANG")
  SANITIZER_PACKAGES=("libclang-rt-$CLANG-dev" "llvm-$CLANG")
}

# Installs those of the packages given that are missing.
need_packages() {
  local installed package missing=()
  installed=$'\n'$(installed_packages "$@")
  for package in "$@"; do
    [[ $installed == *$'\n'"$package "* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  (($(id -u) == 0)) || command -v sudo >/dev/null ||
    fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
  say "installing ${missing[*]}"
  update_package_lists
  apt_get install --yes --no-install-recommends "${missing[@]}" ||
    fail "apt-get could not install ${missing[*]}"
}

# Prints a digest of the compiler's and the libraries' versions. Bazel does not track system
# headers, so without this in its cache keys an upgrade would leave stale objects behind.
# TEST_PACKAGES are left out, or the first test run after a build would compile everything again.
toolchain_digest() {
  installed_packages "${COMPILE_PACKAGES[@]}" \
    libc6-dev libfmt-dev libgrpc-dev libpq-dev 'libstdc++-*-dev' | digest
}
