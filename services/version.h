#ifndef ARBITER_SERVICES_VERSION_H_
#define ARBITER_SERVICES_VERSION_H_

namespace arbiter::services {

// The release. Tests hold the Debian changelog and the manifests' image tag to it.
inline constexpr char kVersion[] = "1.1.0";

}  // namespace arbiter::services

#endif  // ARBITER_SERVICES_VERSION_H_
