// Requests that are too large, too deep or too slow. Each is refused, and hurts nobody else.

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "arbiter/v1/combat_service.pb.h"
#include "arbiter/v1/progression_service.pb.h"
#include "base/api.h"
#include "tests/e2e/bystander.h"
#include "tests/e2e/harness.h"

namespace arbiter::e2e {
namespace {

using ::absl::StatusCode;
using ::google::protobuf::Descriptor;
using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::MethodDescriptor;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Lt;
using ::testing::SizeIs;

constexpr char kBatch[] = "/arbiter.v1.CombatService/ResolveBatch";
constexpr char kCreate[] = "/arbiter.v1.ProgressionService/CreateProfile";
constexpr char kPush[] = "/arbiter.v1.RealmService/PushPack";

std::string Repeated(absl::string_view text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) absl::StrAppend(&all, text);
  return all;
}

// A field of the binary format that holds these bytes.
std::string Field(int number, const std::string& bytes) {
  google::protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(number, bytes);
  std::string field;
  fields.SerializeToString(&field);
  return field;
}

class Outsized : public testing::Test {
 protected:
  HttpReply Post(absl::string_view path, const std::string& body,
                 absl::string_view type = "json") const {
    const ScratchFolder folder;
    folder.Write("body", body);
    return Curl(absl::StrCat("http://", Server::Shared().http_address(), path),
                {"-H", "arbiter-realm: " + realm_.realm_id(), "-H",
                 absl::StrCat("Content-Type: application/", type), "--data-binary",
                 "@" + (folder.path() / "body").string()});
  }

  void TearDown() override { Server::Shared().ExpectSmall(); }

  const Client realm_ = NewRealm();
  const Bystander bystander_;
};

TEST_F(Outsized, BatchesOfAMillionCommandsAreRefusedByTheirLength) {
  const std::string json = absl::StrCat(R"({"commands": [)", Repeated("{},", 1'299'999), "{}]}");
  const std::string binary = Repeated(Field(3, ""), 1'300'000);
  const std::string fault = "commands: has 1300000 elements, and the limit is 1000";
  AllAtOnce(12, [&](int caller) {
    if (caller % 3 == 0) {
      EXPECT_EQ(realm_.CallWithBytes(kBatch, binary).status().message(), fault);
    } else {
      EXPECT_THAT((caller % 3 == 1 ? Post(kBatch, json) : Post(kBatch, binary, "proto")).body,
                  AllOf(HasSubstr(fault), HasSubstr("INVALID_FIELD")));
    }
  });
}

TEST_F(Outsized, AFullBatchIsTakenWhateverItsStringsLookLike) {
  const std::string command = R"({"grantXp": {"profileId": "a\"}},{[,'"}})";
  const HttpReply reply =
      Post(kBatch, absl::StrCat(R"({"commands": [)", Repeated(command + " ,", 999), command, "]}"));
  EXPECT_EQ(reply.status, 200) << reply.body;
}

TEST_F(Outsized, WhatWouldSwellOnceDecodedIsRefusedWhereverItHides) {
  const auto too_large = FailsWith(StatusCode::kInvalidArgument, "REQUEST_TOO_LARGE");
  const int state = v1::CreateProfileRequest::kInitialStateFieldNumber;
  const std::string stacks = Repeated(Field(v1::Profile::kBankFieldNumber, ""), 1'300'000);
  EXPECT_THAT(realm_.CallWithBytes(kCreate, Field(state, stacks)), too_large);
  const std::string unknown_fields = Repeated(Field(1000, ""), 1'300'000);
  EXPECT_THAT(realm_.CallWithBytes(kCreate, unknown_fields), too_large);
  EXPECT_THAT(realm_.CallWithBytes(kCreate, absl::StrCat("\xc3\x3e", unknown_fields, "\xc4\x3e")),
              too_large);
  const std::string items = Repeated(Field(v1::Pack::kItemsFieldNumber, ""), 2'000'000);
  EXPECT_THAT(realm_.CallWithBytes(kPush, Field(2, items)).status().message(),
              HasSubstr("the limit is 134217728"));

  // The parser would fill the bank before it found that the end is missing.
  std::string cut_short = Field(state, stacks);
  cut_short.pop_back();
  EXPECT_THAT(realm_.CallWithBytes(kCreate, cut_short),
              FailsWith(StatusCode::kInvalidArgument, "MALFORMED_REQUEST"));

  const std::string json = Repeated("{},", 1'300'000);
  for (const char* opening : {R"({"initial_state": {"bank": [)", R"({'a"': 1, bank: [)"}) {
    EXPECT_THAT(Post(kCreate, opening + json).body,
                AllOf(HasSubstr("REQUEST_TOO_LARGE"), HasSubstr("the limit is 524288")));
  }
}

TEST_F(Outsized, DeepNestingIsRefused) {
  for (const char* level : {"[", R"({"a":)"}) {
    EXPECT_THAT(Post(kBatch, R"({"commands": )" + Repeated(level, 500'000)).body,
                HasSubstr("nested 500001 deep, and the limit is 100"));
  }
  EXPECT_THAT(realm_.CallWithBytes(kBatch, Repeated("\xc3\x3e", 1'000'000)),
              FailsWith(StatusCode::kInvalidArgument, "MALFORMED_REQUEST"));
}

TEST_F(Outsized, AnErrorAboutJsonQuotesLittleOfIt) {
  const std::string text(3 << 20, 'x');
  EXPECT_THAT(Post(kCreate, absl::StrCat("{\"", text, "\": 1}")).body,
              AllOf(SizeIs(Lt(2000)), HasSubstr("xxx...: there is no such field")));
  for (const std::string& json :
       {absl::StrCat(R"({"initial_state": {"hp": ")", text, "\"}}"),
        absl::StrCat(R"({"initial_state": ")", text, "\"}"), absl::StrCat("{", text), text}) {
    EXPECT_THAT(Post(kCreate, json).body, AllOf(SizeIs(Lt(2000)), HasSubstr("MALFORMED_REQUEST")));
  }
}

TEST_F(Outsized, AnErrorQuotesLittleOfAPathOrAHeader) {
  const std::string text(7000, 'x');
  EXPECT_THAT(Post("/" + text, "{}").body, AllOf(SizeIs(Lt(2000)), HasSubstr("no RPC is at")));
  for (const char* header : {"arbiter-realm", "Authorization", "Content-Type", "Content-Encoding",
                             "Connect-Timeout-Ms", "Connect-Protocol-Version", "Origin", "Host"}) {
    EXPECT_THAT(Curl(absl::StrCat("http://", Server::Shared().http_address(), kCreate),
                     {"-H", absl::StrCat(header, ": ", text), "--json", "{}"})
                    .body,
                AllOf(SizeIs(Lt(2000)), HasSubstr("ErrorInfo")))
        << header;
  }
}

// For each string that a message of this type can hold, the message with only that one set.
std::vector<std::string> WithEachString(const Descriptor& type, const std::string& text,
                                        std::vector<const Descriptor*> outer = {}) {
  std::vector<std::string> messages;
  if (std::ranges::count(outer, &type) > 0) return messages;
  outer.push_back(&type);
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      messages.push_back(Field(field.number(), text));
    } else if (field.message_type() != nullptr) {
      for (const std::string& inner : WithEachString(*field.message_type(), text, outer)) {
        messages.push_back(Field(field.number(), inner));
      }
    }
  }
  return messages;
}

TEST_F(Outsized, NoAnswerQuotesMuchOfAnyStringOfAnyRequest) {
  const std::string text(5000, 'x');
  int calls = 0;
  for (const MethodDescriptor* method : AllMethods()) {
    if (method->server_streaming()) continue;
    for (const std::string& request : WithEachString(*method->input_type(), text)) {
      const absl::StatusOr<std::string> reply = realm_.CallWithBytes(PathOf(*method), request);
      const std::string said = reply.ok() ? *reply : ToProto(reply.status()).SerializeAsString();
      EXPECT_FALSE(absl::StrContains(said, text.substr(0, 300)))
          << method->name() << ": " << absl::CHexEscape(said.substr(0, 200));
      ++calls;
    }
  }
  EXPECT_GT(calls, 500);
}

// A connection to a server's HTTP port that sends only what it is told to.
class RawConnection {
 public:
  explicit RawConnection(const Server& server) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    const std::string& address = server.http_address();
    const auto port = static_cast<uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
    const sockaddr_in peer{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&peer), sizeof peer), 0);
  }
  RawConnection(const RawConnection&) = delete;
  RawConnection& operator=(const RawConnection&) = delete;
  ~RawConnection() { close(socket_); }

  void Send(absl::string_view bytes) const {
    send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  // Sends `drop` every 50 ms. Whether the server hangs up before it could have filled a buffer.
  bool IsClosedWhileDripping(absl::string_view drop) const {
    for (int drops = 0; drops < 600; ++drops) {
      pollfd hang_up{.fd = socket_, .events = POLLRDHUP};
      if (poll(&hang_up, 1, /*timeout=*/50) > 0) return true;
      Send(drop);
    }
    return false;
  }

  // The start of what has come, which is empty if the server has hung up without a word.
  std::string Receive() const {
    std::string bytes(100, '\0');
    bytes.resize(std::max<ssize_t>(recv(socket_, bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }

 private:
  const int socket_;
};

std::string Headers(size_t body_bytes) {
  return absl::StrCat("POST ", kCreate, " HTTP/1.1\r\nHost: localhost\r\n",
                      "Content-Type: application/json\r\nContent-Length: ", body_bytes, "\r\n\r\n");
}

TEST(SlowClients, NoPartOfARequestCanDripInForEver) {
  const Server server({"--database-url", Server::SharedDatabaseUrl(), "--http-timeout", "2s"});
  const Bystander bystander(server);
  const std::string unfinished_headers = "POST / HTTP/1.1\r\nHost: localhost\r\nX-Slow: ";
  const std::vector<std::string> starts = {"", "POST /", unfinished_headers, Headers(10'000),
                                           Headers(2) + "{}" + unfinished_headers};
  AllAtOnce(static_cast<int>(starts.size()), [&](int i) {
    const RawConnection connection(server);
    connection.Send(starts[i]);
    EXPECT_TRUE(connection.IsClosedWhileDripping(i == 0 ? "" : "x")) << starts[i];
    EXPECT_EQ(connection.Receive().empty(), i < 4) << starts[i];
  });
}

TEST(SlowClients, StalledUploadsLeaveRoomForSmallCalls) {
  const Server server;
  std::vector<std::unique_ptr<RawConnection>> uploads;
  const auto post = [&](size_t padding) {
    return Curl(absl::StrCat("http://", server.http_address(), "/arbiter.v1.RealmService/GetRealm"),
                {"--json", "{}" + std::string(padding, ' ')});
  };
  const auto stall_after = [&](size_t bytes) {
    uploads.push_back(std::make_unique<RawConnection>(server));
    uploads.back()->Send(Headers(kMaxRequestBytes) + std::string(bytes, ' '));
  };
  // A large body that finds no room is dropped, so small ones must take up the last of it.
  constexpr size_t kSmall = 16 << 10;
  for (int i = 0; i < 32; ++i) stall_after(kMaxRequestBytes - kSmall);
  ASSERT_TRUE(Eventually([&] {
    stall_after(kSmall);
    return post(20'000).status == 429;
  }));
  EXPECT_EQ(post(0).status, 200);
  uploads.clear();
  EXPECT_TRUE(Eventually([&] { return post(20'000).status == 200; }));
}

}  // namespace
}  // namespace arbiter::e2e
