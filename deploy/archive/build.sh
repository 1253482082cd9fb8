#!/usr/bin/env bash
# Packs a built binary with all its libraries but glibc's, and prints the archive's path.
#
# Usage, at the root of the checkout: build.sh BINARY FOLDER
set -euo pipefail
binary=$1
folder=$2
umask 022

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
release=$("$binary" --version)
name=${release/ /-}-linux-$(uname -m)
tree=$scratch/$name
install -D --strip "$binary" "$tree/bin/arbiter"
install -D --mode=644 LICENSE "$tree/LICENSE"
find -L proto/arbiter proto/google -type f -exec install -D --mode=644 {} "$tree/{}" \;

mapfile -t libraries < <(ldd "$binary" | grep -oP '=> \K/\S+')
for library in "${libraries[@]}"; do
  # dpkg knows a library under /lib or under /usr/lib.
  owner=$(dpkg-query --search "*/$(uname -m)-linux-gnu/${library##*/}" | sed -n '1s/:.*//p')
  [[ $owner != libc6 ]] || continue
  install -D --mode=644 "$library" "$tree/lib/${library##*/}"
  install -D --mode=644 "/usr/share/doc/$owner/copyright" "$tree/licenses/$owner"
  # The version tells where in Debian to find the library's source.
  dpkg-query --show --showformat='${source:Package} ${source:Version}\n' "$owner"
done | sort -u >"$scratch/sources"
mv "$scratch/sources" "$tree/licenses/DEBIAN-SOURCES"
cp --recursive --dereference /usr/share/common-licenses "$tree/licenses"

# Unlike a RUNPATH, an RPATH also serves the libraries' own libraries.
# shellcheck disable=SC2016
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$tree/bin/arbiter"
mkdir -p "$folder"
tar --create --gzip --owner=0 --group=0 --file "$folder/$name.tar.gz" --directory "$scratch" "$name"
echo "$folder/$name.tar.gz"
