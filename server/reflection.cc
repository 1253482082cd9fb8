#include "server/reflection.h"

#include <set>
#include <string>
#include <vector>

#include "base/api.h"
#include "google/protobuf/descriptor.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "grpcpp/impl/codegen/proto_utils.h"
#include "grpcpp/impl/codegen/server_callback_handlers.h"

namespace arbiter {
namespace {

namespace pb = ::google::protobuf;
using Request = ::grpc::reflection::v1::ServerReflectionRequest;
using Response = ::grpc::reflection::v1::ServerReflectionResponse;

void AddWithImports(const pb::FileDescriptor& file, std::set<const pb::FileDescriptor*>& added,
                    Response& response) {
  if (!added.insert(&file).second) return;
  pb::FileDescriptorProto proto;
  file.CopyTo(&proto);
  file.CopyJsonNameTo(&proto);
  response.mutable_file_descriptor_response()->add_file_descriptor_proto(proto.SerializeAsString());
  for (int i = 0; i < file.dependency_count(); ++i)
    AddWithImports(*file.dependency(i), added, response);
}

const pb::FileDescriptor* FileFor(const Request& request, const pb::DescriptorPool& pool) {
  if (request.has_file_by_filename()) return pool.FindFileByName(request.file_by_filename());
  if (request.has_file_containing_symbol()) {
    return pool.FindFileContainingSymbol(request.file_containing_symbol());
  }
  const auto& wanted = request.file_containing_extension();
  const pb::Descriptor* type = pool.FindMessageTypeByName(wanted.containing_type());
  const pb::FieldDescriptor* extension =
      type != nullptr ? pool.FindExtensionByNumber(type, wanted.extension_number()) : nullptr;
  return extension != nullptr ? extension->file() : nullptr;
}

Response Reflect(const Request& request) {
  const pb::DescriptorPool& pool = *pb::DescriptorPool::generated_pool();
  Response response;
  response.set_valid_host(request.host());
  *response.mutable_original_request() = request;
  if (request.has_list_services()) {
    std::set<std::string> names = {"grpc.health.v1.Health", "grpc.reflection.v1.ServerReflection",
                                   "grpc.reflection.v1alpha.ServerReflection"};
    for (const pb::MethodDescriptor* method : AllMethods())
      names.insert(method->service()->full_name());
    for (const std::string& name : names) {
      response.mutable_list_services_response()->add_service()->set_name(name);
    }
  } else if (const auto* type =
                 pool.FindMessageTypeByName(request.all_extension_numbers_of_type())) {
    std::vector<const pb::FieldDescriptor*> extensions;
    pool.FindAllExtensions(type, &extensions);
    auto& numbers = *response.mutable_all_extension_numbers_response();
    numbers.set_base_type_name(type->full_name());
    for (const auto* extension : extensions) numbers.add_extension_number(extension->number());
  } else if (const pb::FileDescriptor* file = FileFor(request, pool)) {
    std::set<const pb::FileDescriptor*> added;
    AddWithImports(*file, added, response);
  } else {
    response.mutable_error_response()->set_error_code(grpc::StatusCode::NOT_FOUND);
    response.mutable_error_response()->set_error_message("the server has nothing of that name");
  }
  return response;
}

// It deletes itself at its end.
class Conversation final : public grpc::ServerBidiReactor<Request, Response> {
 public:
  Conversation() { StartRead(&request_); }

 private:
  void OnReadDone(bool ok) override {
    if (!ok) return Finish(grpc::Status::OK);
    response_ = Reflect(request_);
    StartWrite(&response_);
  }
  void OnWriteDone(bool ok) override {
    ok ? StartRead(&request_) : Finish(grpc::Status::CANCELLED);
  }
  void OnDone() override { delete this; }

  Request request_;
  Response response_;
};

class Reflection final : public grpc::Service {
 public:
  Reflection() {
    AddMethod(new grpc::internal::RpcServiceMethod(
        "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
        grpc::internal::RpcMethod::BIDI_STREAMING, /*handler=*/nullptr));
    MarkMethodCallback(0, new grpc::internal::CallbackBidiHandler<Request, Response>(
                              [](grpc::CallbackServerContext*) { return new Conversation(); }));
  }
};

}  // namespace

std::unique_ptr<grpc::Service> NewReflectionService() { return std::make_unique<Reflection>(); }

}  // namespace arbiter
