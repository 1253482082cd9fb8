# shellcheck shell=bash
# Tests the manifests with the programs that read them. Debian lacks kube-apiserver, and it has no
# release on GitHub, so this is no part of `./dev test`.

MANIFEST_PROGRAMS=(docker-compose etcd kube-apiserver kubectl)
MANIFEST_PACKAGES=(docker-compose=5.5.1 etcd=3.4.16 kubernetes-client=1.34.3 kubernetes-server=1.34.3)

# Prints a PATH that has all of MANIFEST_PROGRAMS, installing them first if need be.
path_to_manifest_programs() {
  local prefix
  if type -P "${MANIFEST_PROGRAMS[@]}" >/dev/null && ! command -v micromamba >/dev/null; then
    echo "$PATH"
  else
    prefix=$(conda_prefix manifests "${MANIFEST_PACKAGES[@]}") && echo "$prefix/bin"
  fi
}

test_manifests() {
  local path
  path=$(path_to_manifest_programs)
  run_tests //tests/k8s:manifests_test "--test_env=ARBITER_MANIFEST_TOOLS=$path" "$@"
}
