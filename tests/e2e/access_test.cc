#include <memory>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "arbiter/v1/combat_service.pb.h"
#include "arbiter/v1/journal_service.pb.h"
#include "arbiter/v1/key_service.pb.h"
#include "arbiter/v1/progression_service.pb.h"
#include "arbiter/v1/realm_service.pb.h"
#include "base/api.h"
#include "services/ports.h"
#include "tests/e2e/authority.h"
#include "tests/e2e/harness.h"
#include "tests/storage/test_cluster.h"

namespace arbiter::e2e {
namespace {

using ::absl::StatusCode;
using ::google::protobuf::MethodDescriptor;
using ::testing::AnyOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;
using ::testing::UnorderedElementsAreArray;

// A second replica of the shared database, on which every call needs a key.
Server& Guarded() {
  Server::Shared();
  static Server server(
      {"--database-url", Server::SharedDatabaseUrl(), "--require-keys", "--log-level", "debug"});
  return server;
}

v1::CreateKeyResponse NewKey(const Client& realm, absl::string_view role) {
  return Must<v1::CreateKeyResponse>(realm, absl::StrCat("role: ROLE_", role));
}

Client Holding(const v1::CreateKeyResponse& key) {
  return Guarded().client().WithKey(key.secret());
}

// An empty request. A stream is given a moment, and then times out.
absl::Status Knock(const Client& client, const MethodDescriptor& method) {
  const Client caller = method.server_streaming() ? client.WithTimeout(absl::Seconds(2)) : client;
  return caller.CallWithBytes(PathOf(method), "").status();
}

std::vector<std::string> RefusedTo(const Client& client) {
  std::vector<std::string> names;
  for (const MethodDescriptor* method : AllMethods()) {
    if (absl::IsPermissionDenied(Knock(client, *method))) names.push_back(method->name());
  }
  return names;
}

TEST(Keys, EveryRpcThatReflectionListsNeedsOne) {
  const std::string grpcurl = Tool("grpcurl");
  const auto list = [&](std::vector<std::string> what) -> std::vector<std::string> {
    what.insert(what.begin(), {grpcurl, "-plaintext", Guarded().address(), "list"});
    return absl::StrSplit(Program(what).Wait().out, '\n', absl::SkipEmpty());
  };
  std::vector<std::string> listed;
  for (const std::string& service : list({})) {
    if (absl::StartsWith(service, "grpc.")) continue;
    for (const std::string& method : list({service})) {
      const std::string path = absl::StrCat("/", service, "/", method.substr(service.size() + 1));
      listed.push_back(path);
      EXPECT_THAT(Guarded().client().CallWithBytes(path, ""),
                  FailsWith(StatusCode::kUnauthenticated, "KEY_MISSING"))
          << path;
      EXPECT_THAT(Guarded().client().WithKey("guess").CallWithBytes(path, ""),
                  FailsWith(StatusCode::kUnauthenticated, "KEY_INVALID"))
          << path;
      const HttpReply reply =
          Curl(absl::StrCat("http://", Guarded().http_address(), path), {"--json", "{}"});
      EXPECT_THAT(reply.body, AnyOf(HasSubstr("KEY_MISSING"), HasSubstr("is a stream"))) << path;
    }
  }
  // So the tests below, which go by the linked descriptors, leave none out either.
  std::vector<std::string> linked;
  for (const MethodDescriptor* method : AllMethods()) linked.push_back(PathOf(*method));
  EXPECT_THAT(listed, UnorderedElementsAreArray(linked));
}

TEST(Keys, AReadKeyIsRefusedAllButQueries) {
  std::vector<std::string> expected = {"ListKeys", "ListRealms", "ListStaffActions"};
  for (const MethodDescriptor* method : AllMethods()) {
    const std::string& name = method->name();
    bool asks = method->service()->name() == "LabService";
    for (const char* verb : {"Get", "List", "Search", "Preview", "Watch", "Replay", "Forecast",
                             "Simulate", "CreateProposal"}) {
      asks |= name.starts_with(verb);
    }
    if (!asks) expected.push_back(name);
  }
  EXPECT_THAT(RefusedTo(Holding(NewKey(NewRealm(), "READ"))), UnorderedElementsAreArray(expected));
}

TEST(Keys, APlayKeyIsRefusedPacksKeysAndDeletion) {
  EXPECT_THAT(RefusedTo(Holding(NewKey(NewRealm(), "PLAY"))),
              UnorderedElementsAre(
                  "ActivatePack", "AuditRealm", "CreateKey", "CreateRealm", "DeleteProfile",
                  "ListKeys", "ListRealms", "PushPack", "ResetClock", "RevokeKey", "UpdateRealm",
                  "DeleteRealm", "RemoveXp", "UndoEntries", "FreezeProfile", "UnfreezeProfile",
                  "ExportProfile", "ImportProfile", "EraseProfile", "ListStaffActions"));
}

TEST(Keys, ASupportKeyMayReadSupportGrantAndRemove) {
  const Client realm = NewRealm();
  std::vector<std::string> expected = RefusedTo(Holding(NewKey(realm, "READ")));
  for (const MethodDescriptor* method : AllMethods()) {
    if (method->service()->name() == "SupportService") std::erase(expected, method->name());
  }
  for (const char* name : {"GrantItems", "RemoveItems", "GrantXp"}) std::erase(expected, name);
  EXPECT_THAT(RefusedTo(Holding(NewKey(realm, "SUPPORT"))), UnorderedElementsAreArray(expected));
}

TEST(Keys, OnlyAnAdminOfAllRealmsIsRefusedNothing) {
  EXPECT_THAT(RefusedTo(Holding(NewKey(NewRealm(), "ADMIN"))),
              UnorderedElementsAre("CreateRealm", "DeleteRealm", "ListRealms"));
  EXPECT_THAT(RefusedTo(Holding(NewKey(Server::Shared().client(), "ADMIN all_realms: true"))),
              ElementsAre());
}

TEST(Keys, ABatchIsNoWayRoundARole) {
  const Client realm = NewRealm();
  CreateProfile(realm, "ada", "hero");
  EXPECT_THAT(
      Holding(NewKey(realm, "PLAY"))
          .Call<v1::ResolveBatchResponse>("commands { delete_profile { profile_id: 'ada' } }"),
      FailsWith(StatusCode::kPermissionDenied, "ROLE_TOO_LOW"));
  EXPECT_EQ(GetProfile(realm, "ada").version(), 1);
}

TEST(Keys, AKeyPicksItsRealmAndIsNamedInTheJournal) {
  const Client realm = NewRealm();
  const v1::CreateKeyResponse key = NewKey(realm, "PLAY");
  CreateProfile(Holding(key), "ada", "hero", "request_id: 'first'");
  EXPECT_EQ(Must<v1::GetEntryResponse>(realm, "request_id: 'first'").entry().caller(),
            key.key().key_id());
}

TEST(Keys, ANewKeyWorksAtOnceOnAnotherReplica) {
  const Client client = Holding(NewKey(NewRealm(), "READ"));
  AllAtOnce(16, [&](int) { Must<v1::ListProfilesResponse>(client, ""); });
}

TEST(Keys, AKeyReachesNoOtherRealm) {
  const Client other = NewRealm();
  const v1::CreateKeyResponse others_key = NewKey(other, "PLAY");
  const Client admin = Holding(NewKey(NewRealm(), "ADMIN"));
  const auto is_wrong_realm = FailsWith(StatusCode::kPermissionDenied, "WRONG_REALM");
  const std::string names_other = absl::StrCat("realm_id: '", other.realm_id(), "' ");

  EXPECT_THAT(admin.InRealm(other.realm_id()).Call<v1::ListProfilesResponse>(""), is_wrong_realm);
  EXPECT_THAT(admin.InRealm("nowhere").Call<v1::ListProfilesResponse>(""), is_wrong_realm);
  EXPECT_THAT(admin.Call<v1::GetPackResponse>(names_other), is_wrong_realm);
  EXPECT_THAT(admin.Call<v1::CreateKeyResponse>(names_other + "role: ROLE_READ"), is_wrong_realm);
  EXPECT_THAT(admin.Call<v1::CreateKeyResponse>("all_realms: true role: ROLE_READ"),
              is_wrong_realm);
  EXPECT_THAT(
      admin.Call<v1::RevokeKeyResponse>(absl::StrCat("key_id: '", others_key.key().key_id(), "'")),
      FailsWith(StatusCode::kNotFound, "KEY_NOT_FOUND"));
  EXPECT_EQ(Must<v1::ListKeysResponse>(admin, "").keys_size(), 1);
}

TEST(Keys, RevokingOnOneReplicaEndsCallsAndStreamsOnAnother) {
  const Client realm = NewRealm();
  const v1::CreateKeyResponse key = NewKey(realm, "PLAY");
  const Client client = Holding(key).WithTimeout(absl::Seconds(30));
  ClientStream watch = client.Open<v1::WatchEntriesResponse>(v1::WatchEntriesRequest());
  ASSERT_TRUE(Eventually([] { return Guarded().Metric("arbiter_open_streams") == 1; }));

  Must<v1::RevokeKeyResponse>(realm, absl::StrCat("key_id: '", key.key().key_id(), "'"));
  EXPECT_THAT(watch.Finish(), FailsWith(StatusCode::kUnauthenticated, "KEY_INVALID"));
  EXPECT_THAT(client.Call<v1::ListProfilesResponse>(""),
              FailsWith(StatusCode::kUnauthenticated, "KEY_INVALID"));
  // Loopback needs no key, but does not ignore a bad one.
  EXPECT_THAT(realm.WithKey(key.secret()).Call<v1::ListProfilesResponse>(""),
              FailsWith(StatusCode::kUnauthenticated, "KEY_INVALID"));
}

// Several times what gRPC buffers, in entries that are small enough as stored for one read.
constexpr int kBacklog = 300;

// A watch with that much left to read, whose key has just been revoked.
ClientStream<v1::WatchEntriesResponse> RevokedSlowWatch(int other_streams = 0) {
  const Client realm = NewRealm();
  std::string stacks;
  for (int i = 0; i < 20; ++i) {
    absl::StrAppend(&stacks, "bag {item_id: 'coin' instance_id: '", i, "' data: '",
                    std::string(4000, 'x'), "'}");
  }
  for (int i = 0; i < kBacklog; ++i) {
    Must<v1::CreateProfileResponse>(
        realm, absl::StrCat("profile_id: 'p", i, "' initial_state {", stacks, "}"));
  }
  const v1::CreateKeyResponse key = NewKey(realm, "PLAY");
  v1::WatchEntriesRequest request;
  request.set_from_oldest(true);
  ClientStream watch = Holding(key).Open<v1::WatchEntriesResponse>(request);
  EXPECT_TRUE(watch.Read() && watch.Read());
  // By the time that another watcher has read it all, this one's buffers are full.
  ClientStream quick = realm.Open<v1::WatchEntriesResponse>(request);
  for (int read = 0; read < kBacklog && quick.Read();) ++read;
  quick.Cancel();

  Must<v1::RevokeKeyResponse>(realm, absl::StrCat("key_id: '", key.key().key_id(), "'"));
  EXPECT_TRUE(
      Eventually([&] { return Guarded().Metric("arbiter_open_streams") == other_streams; }));
  return watch;
}

TEST(Keys, ASlowWatcherLosesWhatWasQueuedForItWhenItsKeyIsRevoked) {
  ClientStream watch = RevokedSlowWatch();
  int delivered = 0;
  while (watch.Read()) ++delivered;
  EXPECT_LT(delivered, kBacklog / 2);
  EXPECT_EQ(watch.Finish().code(), StatusCode::kUnauthenticated);
}

TEST(Keys, AWatcherThatHasStoppedReadingIsCutOffWhenItsKeyIsRevoked) {
  const v1::CreateKeyResponse key = NewKey(NewRealm(), "READ");
  const Client bystander = Holding(key);
  ClientStream others = bystander.Open<v1::WatchEntriesResponse>(v1::WatchEntriesRequest());
  ASSERT_TRUE(others.Read());
  const size_t logged_before = Guarded().program().err().size();

  ClientStream watch = RevokedSlowWatch(/*other_streams=*/1);
  // The line is written once gRPC has let go of the call.
  EXPECT_TRUE(Eventually([&] {
    return absl::StrContains(Guarded().program().err().substr(logged_before), "cut off a stream");
  }));
  EXPECT_EQ(watch.Finish().code(), StatusCode::kUnauthenticated);

  // It shares the connection.
  Must<v1::ListProfilesResponse>(bystander, "");
  CreateProfile(Server::Shared().client().InRealm(key.key().realm_id()), "ada", "hero");
  EXPECT_TRUE(others.Read());
}

TEST(Keys, NoSecretIsStoredLoggedMeasuredOrQuoted) {
  const Client admin = Holding(NewKey(NewRealm(), "ADMIN"));
  const std::string secret = NewKey(admin, "READ").secret();
  const std::string random_part = secret.substr(secret.rfind('_') + 1);
  const Client reader = Guarded().client().WithKey(secret);
  std::string seen = reader.Call<v1::ListKeysResponse>("").status().ToString();
  seen +=
      Guarded().client().WithKey(secret + "0").Call<v1::ListKeysResponse>("").status().ToString();
  seen += admin.Call<v1::RevokeKeyResponse>(absl::StrCat("key_id: 'Bearer ", secret, "'"))
              .status()
              .ToString();
  const auto pasted = Must<v1::RevokeKeyResponse>(admin, absl::StrCat("key_id: '", secret, "'"));
  EXPECT_TRUE(pasted.key().has_revoke_time());

  absl::StrAppend(
      &seen, Must<v1::ListKeysResponse>(admin, "").DebugString(), Guarded().program().err(),
      Guarded().Get("/metrics").body,
      storage::RunSql(Server::SharedDatabaseUrl(), "SELECT k::text FROM arbiter.keys k"));
  EXPECT_THAT(seen, HasSubstr("revoked a key"));
  EXPECT_THAT(seen, Not(HasSubstr(random_part)));
}

TEST(Keys, ALargeHttpBodyIsServedOnlyWithAKnownKey) {
  const auto send = [](const std::string& secret) {
    return Curl(
        absl::StrCat("http://", Guarded().http_address(), "/arbiter.v1.RealmService/GetRealm"),
        {"-H", "Authorization: Bearer " + secret, "--json", "{}" + std::string(20'000, ' ')});
  };
  EXPECT_EQ(send("no key").status, 401);
  const v1::CreateKeyResponse key = NewKey(NewRealm(), "READ");
  ASSERT_TRUE(Holding(key).Call<v1::GetRealmResponse>("").ok());
  EXPECT_EQ(send(key.secret()).status, 200);
}

TEST(Keys, TheFirstIsMadeInTheDatabaseAndTheRestThroughTheServer) {
  const std::string url = storage::NewTestDatabase();
  const Exit first =
      RunArbiter({"keys", "create", "--database-url", url, "--role", "admin", "--all-realms"});
  ASSERT_EQ(first.code, 0) << first.err;
  const Server server({"--database-url", url, "--require-keys"});
  const std::vector<std::string> as_admin = {"ARBITER_SERVER=" + server.address(),
                                             "ARBITER_KEY=" + first.out};

  EXPECT_THAT(RunArbiter({"keys", "list", "--server", server.address()}).err, HasSubstr("Bearer"));
  const Exit second =
      RunArbiter({"keys", "create", "--role", "play", "--display-name", "world 1"}, as_admin);
  const Client game = server.client().WithKey(std::string(absl::StripAsciiWhitespace(second.out)));
  CreateProfile(game, "ada", "hero");
  EXPECT_THAT(RunArbiter({"keys", "list"}, as_admin).out,
              testing::ContainsRegex("default +play .* - +world 1"));
  EXPECT_EQ(RunArbiter({"keys", "revoke", second.out.substr(4, 12)}, as_admin).code, 0);
  EXPECT_TRUE(absl::IsUnauthenticated(game.Call<v1::ListProfilesResponse>("").status()));
}

TEST(Ports, BeyondLoopbackTheRefusalNamesTlsKeysAndInsecure) {
  for (const std::string option : {"--listen", "--http"}) {
    const Exit exit =
        RunArbiter({"serve", option, "0.0.0.0:0", "--database-url", Server::SharedDatabaseUrl()},
                   {"ARBITER_LISTEN=127.0.0.1:0"});
    EXPECT_EQ(exit.code, 1);
    EXPECT_THAT(exit.err,
                testing::ContainsRegex(option + " 0.0.0.0:0 .* TLS and keys.* --insecure"));
  }
}

TEST(Ports, EachNeedsKeysUnlessItIsLoopbackOrInsecure) {
  const Authority authority;
  services::PortOptions options{
      .grpc = "0.0.0.0:0", .http = "localhost:0", .tls = authority.Issue("server")};
  const auto needs_keys = [&] {
    const services::Ports ports = services::Ports::Choose(options).value();
    return std::vector<bool>{ports.grpc.needs_key, ports.http->needs_key};
  };
  EXPECT_THAT(needs_keys(), ElementsAre(true, false));
  options.insecure = true;
  EXPECT_THAT(needs_keys(), ElementsAre(false, false));
  options.require_keys = true;
  EXPECT_THAT(needs_keys(), ElementsAre(true, true));
}

}  // namespace
}  // namespace arbiter::e2e
