# shellcheck shell=bash
# Builds both images with podman, and runs them. It needs no registry: the base is a fresh root of
# this machine's Debian, and the package that is built here stands in for the stage that compiles.

test_images() {
  (($(id -u) == 0)) || fail "debootstrap needs root: run this with sudo"
  need_packages debootstrap podman runc slirp4netns
  local store=$CACHE/images suite mirror
  if [[ ! -f $store/base.tar ]]; then
    suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $suite" 'Origin: Debian' | head -n 1)
    say "making a root of Debian $suite under $store"
    rm -rf "$store" && mkdir -p "$store"
    debootstrap --variant=minbase "$suite" "$store/root" "$mirror" >"$store/log" ||
      fail "debootstrap failed: see $store/log"
    # The same sources, with their updates, and the same way to them.
    cp --recursive --dereference /etc/apt "$store/root/etc"
    [[ -f /etc/apt/sources.list ]] || rm "$store/root/etc/apt/sources.list"
    rm -r "$store"/root/var/cache/apt/archives/*.deb
    tar --create --file "$store/partial.tar" --directory "$store/root" .
    mv "$store/partial.tar" "$store/base.tar" && rm -r "$store/root"
  fi
  run_tests //tests/deploy:images_test "--test_env=ARBITER_BASE_ROOT=$store/base.tar" \
    --test_env=http_proxy --test_env=https_proxy "$@"
}
