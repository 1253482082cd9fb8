# shellcheck shell=bash
# The checks of Python files. They run on Debian's own Python, which alone sees Debian's modules.

PYTHON=/usr/bin/python3

black() {
  need_packages black
  "$PYTHON" -m black --quiet --line-length=100 "$@"
}

check_black() { black --check --diff "$@"; }

check_flake8() {
  need_packages flake8
  # E203 is about spaces in slices, which black decides.
  "$PYTHON" -m flake8 --max-line-length=100 --extend-ignore=E203 "$@"
}

check_mypy() (
  need_packages mypy mypy-protobuf protobuf-compiler python3-typeshed "${PYTHON_PACKAGES[@]}"
  stubs=$(mktemp -d) || exit
  trap 'rm -rf "$stubs"' EXIT
  PATH=/usr/bin:$PATH protoc -Iproto "--mypy_out=quiet:$stubs" "--mypy_grpc_out=quiet:$stubs" \
    proto/arbiter/v1/*.proto proto/google/rpc/*.proto || exit
  MYPYPATH=$stubs:sdk/python "$PYTHON" -m mypy "--cache-dir=$CACHE/mypy" "$@"
)
