# shellcheck shell=bash
# Packages, tests and checks the SDKs.

SDK_PACKAGES=(mypy-protobuf protobuf-compiler-grpc python3-build python3-protobuf python3-setuptools python3-wheel)
# With apt's own choice of golang-github-golang-protobuf, a client compiles and then panics.
GO_PACKAGES=(
  golang-go golang-github-golang-protobuf-1-5-dev golang-google-grpc-dev protoc-gen-go protoc-gen-go-grpc
)

# Prints the folder of what the SDKs are tested on, and Debian lacks.
sdk_tools() { conda_prefix sdks dotnet-sdk=8 python=3.12 pip grpcio googleapis-common-protos; }

package_sdks() {
  need_packages "${SDK_PACKAGES[@]}"
  cd "$ROOT" && build_console || exit
  local language
  for language in typescript python csharp; do sdk/build.sh "$language" dist; done
}

test_sdks() {
  need_packages "${SDK_PACKAGES[@]}" "${GO_PACKAGES[@]}"
  local tools
  tools=$(sdk_tools)
  run_tests //tests/sdk:sdks_test "--test_env=ARBITER_SDK_TOOLS=$tools" "$@"
}

# The analyzers and the compiler take the whole SDK, with its generated part.
check_csharp() (
  need_packages "${SDK_PACKAGES[@]}"
  tools=$(sdk_tools) && scratch=$(mktemp -d) || exit
  trap 'rm -rf "$scratch"' EXIT
  tools/dev/dotnet.sh "$tools" format whitespace --folder --verify-no-changes --include "$@" &&
    tar --extract --file "$(sdk/build.sh csharp "$scratch")" --directory "$scratch" &&
    tools/dev/dotnet.sh "$tools" build "$scratch/package" --source "$scratch" --verbosity quiet
)

# `go vet` needs the generated client, so its test runs that.
check_go() {
  need_packages golang-go
  ! gofmt -d "$@" | grep ''
}
