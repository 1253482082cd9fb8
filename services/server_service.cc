// ServerService.

#include <functional>
#include <string>
#include <utility>

#include "arbiter/v1/server_service.pb.h"
#include "base/api.h"
#include "server/roles.h"
#include "services/handlers.h"
#include "services/version.h"

namespace arbiter::services {
namespace {

bool MayCall(const v1::Key* key, const google::protobuf::MethodDescriptor& method,
             const Routes& routes) {
  const Route* route = routes.Find(method);
  if (route == nullptr || key == nullptr) return route != nullptr;
  return CheckRole(*key, method, routes).ok() &&
         (route->scope != Scope::kServer || CheckRealm(*key, "").ok());
}

}  // namespace

void AddServerService(std::function<absl::Status()> readiness, Routes& routes) {
  const auto describe = [readiness = std::move(readiness), others = routes](
                            const Rpc& rpc, const v1::GetServerRequest&, Reply reply) {
    auto response = std::make_unique<v1::GetServerResponse>();
    response->set_version(kVersion);
    const absl::Status ready = readiness();
    response->set_ready(ready.ok());
    response->set_trouble(std::string(ready.message()));
    if (rpc.key != nullptr) *response->mutable_key() = *rpc.key;
    for (const google::protobuf::MethodDescriptor* method : AllMethods()) {
      if (MayCall(rpc.key.get(), *method, others)) response->add_allowed_rpcs(method->name());
    }
    reply(std::unique_ptr<Message>(std::move(response)));
  };
  routes.Unary<v1::GetServerRequest>(v1::ROLE_READ, describe, Scope::kAnyPack);
}

}  // namespace arbiter::services
