#!/usr/bin/env bash
# Runs clang-tidy on each file that has not passed before with the same text, includes and checks.
#
# Usage, at the root of the checkout: tidy.sh CACHE_DIR FILE...
# CACHE_DIR must be a different one for each version of the compiler and the libraries.
set -euo pipefail
cache=$1
shift

# Prints the path of a precompiled header of the #include lists given, making it if need be.
# Parsing those headers again for each file would take most of the time, and walking through the
# bodies of their functions, in which nothing is reported, much of the rest.
precompiled() {
  local header
  header=$generated/$(cat "$@" | digest).pch
  if [[ ! -f $header ]]; then
    cat "$@" | clang-22 -std=c++20 -isystem "$generated" -fpch-instantiate-templates \
      -Xclang -skip-function-bodies -xc++-header - -o "$header" || return
  fi
  echo "$header"
}

digest() { sha256sum | cut -d ' ' -f 1; }

# Prints the configuration, a file, and every project header that the file reaches.
sources_of() {
  CHECKED_FILE=$1 awk '
    function visit(path,    line, parts, folder) {
      if (seen[path]++) return
      folder = path
      sub(/[^\/]*$/, "", folder)
      while ((getline line < path) > 0) {
        print line
        if (line !~ /^ *# *include *["<][^">]*\.[a-z]+[">]/) continue
        split(line, parts, /["<>]/)
        visit(parts[2])
        visit(folder parts[2])
        visit("bazel-bin/" parts[2])
        visit(ENVIRON["generated"] "/" parts[2])
      }
      close(path)
    }
    BEGIN {
      print ENVIRON["configuration"], ENVIRON["CHECKED_FILE"]
      visit(ENVIRON["CHECKED_FILE"])
    }'
}

check_file() {
  local file=$1 key findings header language=c++ lists=(third_party/source_includes.inc)
  # A header is checked along with its own source file, if it has one.
  if [[ $file == *.h ]] && grep -qsF "#include \"$file\"" "${file%.h}.cc"; then return; fi
  key=$(sources_of "$file" | digest)
  if [[ -e $cache/passed/$key ]]; then return; fi

  if [[ $file == *.h ]]; then language=c++-header; fi
  if [[ $file == tests/* ]]; then lists+=(third_party/test_includes.inc); fi
  if grep -q '^#include "arbiter/v1/' < <(sources_of "$file"); then lists+=("$generated/api.inc"); fi
  header=$(exec 9>"$generated/lock" && flock 9 && precompiled "${lists[@]}")
  if ! findings=$(clang-tidy-22 --quiet "--header-filter=^(.*/)?${file%.*}[.]h$" "$file" -- \
    -x "$language" -std=c++20 -include-pch "$header" -I. -isystem "$generated" \
    -isystem bazel-bin -DSPDLOG_COMPILED_LIB -DSPDLOG_FMT_EXTERNAL 2>&1); then
    printf '%s\n' "${findings//"$PWD"\//}"
    return 1
  fi
  # After an edit made while clang-tidy ran, it is unknown which text passed.
  if [[ $(sources_of "$file" | digest) == "$key" ]]; then touch "$cache/passed/$key"; fi
}

mkdir -p "$cache/passed"
generated=$(mktemp -d)
trap 'rm -rf "$generated"' EXIT
# Running protoc directly takes a fraction of the time that Bazel takes to start.
find proto -name '*.proto' -exec /usr/bin/protoc -Iproto "--cpp_out=$generated" \
  --plugin=protoc-gen-grpc=/usr/bin/grpc_cpp_plugin "--grpc_out=$generated" {} +
find proto -path 'proto/arbiter/*.proto' -printf '#include "%P"\n' | sed 's/proto"$/pb.h"/' >"$generated/api.inc"

configuration=$({
  clang-tidy-22 --version
  find . -name .clang-tidy -exec cat {} +
  cat "${BASH_SOURCE[0]}" third_party/*_includes.inc
} | sha256sum)

export cache configuration generated
export -f check_file digest precompiled sources_of
printf '%s\0' "$@" |
  xargs --null --max-args=1 --max-procs="$(nproc)" bash -euo pipefail -c 'check_file "$@"' tidy.sh
