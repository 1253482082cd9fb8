#!/usr/bin/env bash
# Packages an SDK, and prints the package's path. `./dev sdks` installs what that takes.
#
# Usage, at the root of the checkout: build.sh typescript|python|csharp FOLDER
set -euo pipefail
language=$1
mkdir -p "$2"
folder=$(realpath "$2")
protos=$PWD/proto
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Both npm and Unity take a tarball of a folder with this name.
tree=$scratch/package
cp --recursive "sdk/$language" "$tree"
cp LICENSE "$tree"
cd "$tree"

protoc() { (cd "$protos" && PATH=/usr/bin:$PATH /usr/bin/protoc "$@"); }

package_typescript() { npm pack --silent "--pack-destination=$scratch/out" >/dev/null; }

package_python() {
  local files file
  mapfile -t files < <(cd "$protos" && printf '%s\n' arbiter/v1/*.proto)
  protoc "--python_out=$tree" "--mypy_out=quiet:$tree" "${files[@]}"
  mapfile -t files < <(printf '%s\n' "${files[@]}" | grep _service)
  protoc --plugin=protoc-gen-grpc=/usr/bin/grpc_python_plugin "--grpc_out=$tree" \
    "--mypy_grpc_out=quiet:$tree" "${files[@]}"
  for file in arbiter/v1/*_pb2.py; do
    echo "from .$(basename "$file" .py) import *"
  done >arbiter/v1/__init__.py
  touch arbiter/v1/py.typed
  /usr/bin/python3 -m build --wheel --no-isolation "--outdir=$scratch/out" >"$scratch/log" 2>&1 ||
    { cat "$scratch/log" >&2 && return 1; }
}

package_csharp() {
  local files path
  mapfile -t files < <(cd "$protos" && printf '%s\n' arbiter/v1/*.proto google/rpc/*.proto)
  protoc --include_imports --include_source_info "-o$scratch/api" "${files[@]}"
  /usr/bin/python3 -X utf8 generate.py "$scratch/api" >Runtime/Api.g.cs
  rm generate.py
  # Unity passes over any file of a package that has no .meta, and knows it by the guid there.
  for path in * Runtime/*; do
    printf 'fileFormatVersion: 2\nguid: %s\n' "$(md5sum <<<"arbiter.client/$path" | cut -c -32)" >"$path.meta"
  done
  echo 'folderAsset: yes' >>Runtime.meta
  tar --create --gzip --owner=0 --group=0 --directory "$scratch" \
    --file "$scratch/out/arbiter.client-$(grep -oP '"version": "\K[^"]+' package.json).tgz" package
}

mkdir "$scratch/out"
"package_$language"
for package in "$scratch"/out/*; do
  mv "$package" "$folder"
  echo "$folder/${package##*/}"
done
