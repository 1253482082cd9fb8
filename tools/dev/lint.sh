# shellcheck shell=bash
# Checks and formats the checkout's files.

# Sorts the files under the paths given, or under the whole checkout, into one array for each
# language, and moves to the root of the checkout, to which the arrays' paths are relative.
collect_files() {
  local path file roots=()
  for path in "${@:-$ROOT}"; do
    [[ -e $path ]] || fail "$path does not exist"
    file=$(realpath --relative-base="$ROOT" -- "$path")
    [[ $file != /* ]] || fail "$path is outside the checkout"
    roots+=("$file")
  done
  cd "$ROOT" || exit

  CC_FILES=() PROTO_FILES=() BAZEL_FILES=() SHELL_FILES=() PYTHON_FILES=()
  SCRIPT_FILES=() PAGE_FILES=() CSHARP_FILES=() GO_FILES=()
  while IFS= read -r -d '' file; do
    file=${file#./}
    case /$file in
      *.cc | *.h) CC_FILES+=("$file") ;;
      *.proto) PROTO_FILES+=("$file") ;;
      */BUILD | */WORKSPACE | *.bzl) BAZEL_FILES+=("$file") ;;
      *.py) PYTHON_FILES+=("$file") ;;
      *.ts | *.tsx | *.js) SCRIPT_FILES+=("$file") ;;
      *.css | *.html) PAGE_FILES+=("$file") ;;
      *.cs) CSHARP_FILES+=("$file") ;;
      *.go) GO_FILES+=("$file") ;;
      *.sh | /dev | /.ci/run) SHELL_FILES+=("$file") ;;
    esac
  done < <(find "${roots[@]}" \( -name .git -o -name arbiter-data -o -name node_modules \
    -o -name dist -o -name gen \) -prune -o -type f -print0 | sort -zu)
}

clang_format() {
  need_packages clang-format-22
  clang-format-22 "$@"
}

buildifier() {
  local buildifier waived
  # These warnings ask for rules from downloaded repositories, and our build downloads nothing.
  printf -v waived -- '-native-%s,' \
    cc-{binary,common,library,test,toolchain,toolchain-suite} py sh-{binary,library,test}
  buildifier=$(program buildifier) && "$buildifier" "-warnings=${waived%,}" "$@"
}

check_clang_format() { clang_format --dry-run --Werror "$@"; }

check_buildifier() { buildifier -mode=check -lint=warn "$@"; }

check_shellcheck() {
  need_packages shellcheck
  # A part of ./dev uses variables that other parts set or read, so it is checked as a part of it.
  local file status=0 through_dev=false
  for file in "$@"; do
    if [[ $file == dev ]] || grep -qF "source \"\$ROOT/$file\"" dev; then
      through_dev=true
    else
      shellcheck --external-sources "$file" || status=1
    fi
  done
  if $through_dev; then shellcheck --external-sources --check-sourced dev || status=1; fi
  return "$status"
}

check_buf() {
  local buf file paths=()
  # Only the API is in buf's module, and not a test's own messages.
  for file in "$@"; do
    if [[ $file == proto/* ]]; then paths+=("--path=$file"); fi
  done
  buf=$(program buf) && "$buf" lint "${paths[@]}"
}

# Builds the headers that the files given may reach and that only Bazel can make: those that are
# included from a package's folder and are not in it. Most files reach none, and need no Bazel.
build_generated_headers() {
  local header targets=()
  while read -r header; do
    if [[ ! -e $header && -e ${header%/*}/BUILD ]]; then targets+=("//${header%/*}:${header##*/}"); fi
  done < <({ cat "$@" && find . -name node_modules -prune -o -name '*.h' -exec cat {} +; } |
    sed -n 's/^#include "\([^"]*\)".*/\1/p' | sort -u)
  ((${#targets[@]} == 0)) || run_bazel build --show_result=0 "${targets[@]}"
}

check_clang_tidy() {
  need_packages clang-tidy-22 "${COMPILE_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
  local libraries file files=("$@")
  # A header is checked along with its source file.
  for file in "$@"; do
    if [[ $file == *.h && -e ${file%.h}.cc ]]; then files+=("${file%.h}.cc"); fi
  done
  mapfile -t files < <(printf '%s\n' "${files[@]}" | sort -u)
  build_generated_headers "${files[@]}" || return
  libraries=$({
    toolchain_digest
    installed_packages libbenchmark-dev libgmock-dev libgtest-dev
  } | digest)
  bash tools/dev/tidy.sh "$CACHE/tidy/$libraries" "${files[@]}"
}

# Runs one check on the files given, if there are any. .ci/run counts the verdicts that it prints.
run_check() {
  local name=$1
  shift
  (($# > 0)) || return 0
  CHECKS_RUN=$((CHECKS_RUN + 1))
  if ("check_${name//-/_}" "$@"); then
    echo "lint: $name passed"
  else
    echo "lint: $name FAILED"
    CHECKS_FAILED=$((CHECKS_FAILED + 1))
  fi
}

lint() {
  collect_files "$@"
  CHECKS_RUN=0 CHECKS_FAILED=0
  run_check clang-format "${CC_FILES[@]}" "${PROTO_FILES[@]}"
  run_check buildifier "${BAZEL_FILES[@]}"
  run_check buf "${PROTO_FILES[@]}"
  run_check buf-breaking "${PROTO_FILES[@]}"
  run_check shellcheck "${SHELL_FILES[@]}"
  run_check black "${PYTHON_FILES[@]}"
  run_check flake8 "${PYTHON_FILES[@]}"
  local file sources=()
  for file in "${PYTHON_FILES[@]}"; do
    if [[ $file != *_test.py ]]; then sources+=("$file"); fi
  done
  run_check mypy "${sources[@]}"
  run_check prettier "${SCRIPT_FILES[@]}" "${PAGE_FILES[@]}"
  run_check eslint "${SCRIPT_FILES[@]}"
  run_check tsc "${SCRIPT_FILES[@]}"
  run_check csharp "${CSHARP_FILES[@]}"
  run_check go "${GO_FILES[@]}"
  run_check clang-tidy "${CC_FILES[@]}"
  ((CHECKS_RUN > 0)) || say "no check applies to $*"
  ((CHECKS_FAILED == 0))
}

format() {
  collect_files "$@"
  local sources=("${CC_FILES[@]}" "${PROTO_FILES[@]}")
  if ((${#sources[@]} > 0)); then clang_format -i "${sources[@]}"; fi
  if ((${#BAZEL_FILES[@]} > 0)); then buildifier -lint=fix "${BAZEL_FILES[@]}"; fi
  if ((${#PYTHON_FILES[@]} > 0)); then black "${PYTHON_FILES[@]}"; fi
  sources=("${SCRIPT_FILES[@]}" "${PAGE_FILES[@]}")
  if ((${#sources[@]} > 0)); then prettier --write "${sources[@]}"; fi
}
