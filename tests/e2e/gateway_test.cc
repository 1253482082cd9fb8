#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "arbiter/v1/key_service.pb.h"
#include "arbiter/v1/progression_service.pb.h"
#include "base/api.h"
#include "tests/e2e/harness.h"

namespace arbiter::e2e {
namespace {

using ::testing::AllOf;
using ::testing::Field;
using ::testing::HasSubstr;

auto Is(int status, const std::string& text) {
  return AllOf(Field("status", &HttpReply::status, status),
               Field("body", &HttpReply::body, HasSubstr(text)));
}

class Gateway : public testing::Test {
 protected:
  static std::string Url(absl::string_view method) {
    return absl::StrCat("http://", Server::Shared().http_address(), "/arbiter.v1.", method);
  }

  HttpReply Send(absl::string_view method, std::vector<std::string> options) const {
    options.insert(options.end(), {"-H", "arbiter-realm: " + realm_.realm_id()});
    return Curl(Url(method), std::move(options));
  }

  HttpReply CreateAda(std::vector<std::string> options = {}) const {
    options.insert(options.end(), {"--json", R"({"profile_id": "ada", "archetype": "hero"})"});
    return Send("ProgressionService/CreateProfile", std::move(options));
  }

  const Client realm_ = NewRealm();
};

TEST_F(Gateway, SharesStateAndRequestIdsWithGrpc) {
  EXPECT_THAT(CreateAda(), Is(200, R"("profileId":"ada")"));
  Must<v1::GrantXpResponse>(realm_, "request_id: 'r' profile_id: 'ada' skill: 'melee' xp: 83");
  EXPECT_THAT(
      Send("ProgressionService/GrantXp",
           {"--json", R"({"requestId": "r", "profileId": "ada", "skill": "melee", "xp": 83})"}),
      Is(200, "levelUps"));
  EXPECT_EQ(GetProfile(realm_, "ada").version(), 2);
}

TEST_F(Gateway, EveryUnaryRpcAnswersAsOverGrpc) {
  for (const google::protobuf::MethodDescriptor* method : AllMethods()) {
    const HttpReply reply =
        Send(absl::StrCat(method->service()->name(), "/", method->name()), {"--json", "{}"});
    if (method->client_streaming()) {
      EXPECT_THAT(reply, Is(501, "call it over gRPC"));
    } else if (method->server_streaming()) {
      EXPECT_THAT(reply, Is(415, "application/connect+json"));
    } else if (const absl::Status status = realm_.CallWithBytes(PathOf(*method), "").status();
               status.ok()) {
      EXPECT_EQ(reply.status, 200) << method->name();
    } else {
      EXPECT_THAT(reply, Is(400, absl::StrCat(R"("reason":")", ReasonOf(status), "\"")))
          << method->name();
    }
  }
}

TEST_F(Gateway, ErrorsHaveConnectsCodesAndAreCounted) {
  const std::vector<std::string> labels = {R"(reason="PROFILE_EXISTS")"};
  const double before = Server::Shared().Metric("arbiter_calls_total", labels);
  EXPECT_THAT(Send("ProgressionService/GetProfile", {"--json", R"({"profile_id": "<é\">"})"}),
              Is(404, R"({"code":"not_found")"));
  CreateAda();
  EXPECT_THAT(CreateAda(), Is(409, R"({"code":"already_exists")"));
  EXPECT_EQ(Server::Shared().Metric("arbiter_calls_total", labels), before + 1);
}

TEST_F(Gateway, ChecksKeys) {
  const std::string secret = Must<v1::CreateKeyResponse>(realm_, "role: ROLE_READ").secret();
  EXPECT_THAT(CreateAda({"-H", "Authorization: Bearer " + secret}), Is(403, "ROLE_TOO_LOW"));
  EXPECT_THAT(CreateAda({"-H", "Authorization: Basic " + secret}), Is(401, "KEY_INVALID"));
}

TEST_F(Gateway, AWebPageCannotDriveIt) {
  EXPECT_THAT(CreateAda({"-H", "Origin: https://example.com"}), Is(403, "CROSS_ORIGIN"));
  EXPECT_THAT(CreateAda({"-H", "Origin: null"}), Is(403, "CROSS_ORIGIN"));
  EXPECT_THAT(CreateAda({"-H", "Host: 127.0.0.1.example.com"}), Is(403, "CROSS_ORIGIN"));
  EXPECT_THAT(CreateAda({"-H", "Content-Type: text/plain"}), Is(415, "application/json"));
  const HttpReply preflight =
      CreateAda({"-X", "OPTIONS", "--include", "-H", "Origin: https://example.com"});
  EXPECT_THAT(preflight.body, testing::Not(HasSubstr("Access-Control")));
  EXPECT_EQ(Must<v1::ListProfilesResponse>(realm_, "").profiles_size(), 0);
  EXPECT_EQ(CreateAda({"-H", "Host: localhost:8080"}).status, 200);
}

TEST_F(Gateway, BadRequestsNameTheirCause) {
  const auto get = [&](const std::string& body) {
    return Send("ProgressionService/GetProfile", {"--json", body});
  };
  EXPECT_THAT(get(R"({"profil_id": "ada"})"), Is(400, "profil_id"));
  EXPECT_THAT(get(R"({"profile_id": )"), Is(400, "MALFORMED_REQUEST"));
  EXPECT_THAT(get("{\"profile_id\": \"\xff\"}"), Is(400, "MALFORMED_REQUEST"));
  EXPECT_THAT(get(std::string(100'000, '[')), Is(400, "MALFORMED_REQUEST"));
  EXPECT_THAT(Send("ProgressionService/GetProfil", {"--json", "{}"}), Is(404, "no RPC is at"));
  EXPECT_THAT(Send("ProgressionService/GetProfile", {}), Is(405, "use POST"));
  EXPECT_THAT(CreateAda({"-H", "Content-Encoding: gzip"}), Is(501, "uncompressed"));
  EXPECT_THAT(CreateAda({"-H", "Connect-Timeout-Ms: soon"}), Is(400, "Connect-Timeout-Ms"));

  const ScratchFolder folder;
  folder.Write("large", std::string(kMaxRequestBytes + 1, ' '));
  EXPECT_THAT(get("@" + (folder.path() / "large").string()), Is(400, "the limit is 4194304"));
}

TEST_F(Gateway, ATimeoutEndsALongCall) {
  const std::string request = R"({"attacker": {"archetype": "hero"}, "fights": 10000000,
                                  "defender": {"archetype": "dummy"}})";
  EXPECT_THAT(Send("BalanceService/Simulate", {"-H", "Connect-Timeout-Ms: 1", "--json", request}),
              Is(504, "deadline_exceeded"));
}

TEST_F(Gateway, AnOldConnectionIsClosedAfterItsAnswer) {
  const auto headers = [](const Server& server) {
    return Curl(absl::StrCat("http://", server.http_address(), "/arbiter.v1.RealmService/GetRealm"),
                {"--include", "--json", "{}"});
  };
  const Server server(
      {"--database-url", Server::SharedDatabaseUrl(), "--max-connection-age", "1us"});
  EXPECT_THAT(headers(server), Is(200, "Connection: close"));
  EXPECT_THAT(headers(Server::Shared()), testing::Not(Is(200, "Connection: close")));
}

TEST_F(Gateway, BufCurlSpeaksToIt) {
  const auto buf_curl = [&](absl::string_view method, const std::string& json) {
    return Program({Tool("buf"), "curl", "--schema", "proto/arbiter.binpb", "--protocol", "connect",
                    "-H", "arbiter-realm: " + realm_.realm_id(), "--data", json, Url(method)},
                   {"HOME=" + testing::TempDir()})
        .Wait();
  };
  const Exit made =
      buf_curl("ProgressionService/CreateProfile", R"({"profile_id": "ada", "archetype": "hero"})");
  EXPECT_THAT(made.out, HasSubstr("copper_scimitar")) << made.err;
  const Exit missed = buf_curl("ProgressionService/GetProfile", R"({"profile_id": "bob"})");
  EXPECT_NE(missed.code, 0);
  EXPECT_THAT(missed.err, AllOf(HasSubstr("not_found"), HasSubstr("google.rpc.ErrorInfo")));
}

}  // namespace
}  // namespace arbiter::e2e
