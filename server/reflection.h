#ifndef ARBITER_SERVER_REFLECTION_H_
#define ARBITER_SERVER_REFLECTION_H_

#include <memory>

#include "grpcpp/impl/service_type.h"

namespace arbiter {

// Serves grpc.reflection.v1. The library's own service is v1alpha.
std::unique_ptr<grpc::Service> NewReflectionService();

}  // namespace arbiter

#endif  // ARBITER_SERVER_REFLECTION_H_
