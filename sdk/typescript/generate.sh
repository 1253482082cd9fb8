#!/usr/bin/env bash
# Writes src/gen/ from the .proto files. npm runs it, with protoc-gen-es on PATH.
set -euo pipefail
out=$PWD/src/gen
rm -rf "$out" dist
mkdir -p "$out"
cd ../../proto
files=(arbiter/v1/*.proto google/rpc/*.proto)
/usr/bin/protoc "--es_out=target=ts,import_extension=js:$out" "${files[@]}"
printf 'export * from "./%s_pb.js";\n' "${files[@]%.proto}" >"$out/index.ts"
