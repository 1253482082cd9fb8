// Well-stocked players: a call costs what it touches, and hurts no other realm.

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "arbiter/v1/combat_service.pb.h"
#include "arbiter/v1/death_service.pb.h"
#include "arbiter/v1/progression_service.pb.h"
#include "tests/e2e/bystander.h"
#include "tests/e2e/harness.h"
#include "tests/storage/test_cluster.h"

namespace arbiter::e2e {
namespace {

using ::testing::HasSubstr;

constexpr char kItem[] = "copper_scimitar";

// Each test has a replica of its own, on which a player of another realm plays throughout.
class WellStocked : public testing::Test {
 protected:
  v1::Stack NewInstance(size_t data_bytes) {
    v1::Stack stack;
    stack.set_item_id(kItem);
    stack.set_instance_id(absl::StrCat(absl::Hex(random_()), absl::Hex(random_())));
    while (stack.data().size() < data_bytes) {
      const uint64_t word = random_();
      stack.mutable_data()->append(reinterpret_cast<const char*>(&word), sizeof word);
    }
    return stack;
  }

  // With a full bank of 512-byte items, and half a bag of them.
  v1::Profile CreateRich(const std::string& id) {
    v1::CreateProfileRequest request;
    request.set_profile_id(id);
    request.set_archetype("hero");
    for (int i = 0; i < 800; ++i) *request.mutable_initial_state()->add_bank() = NewInstance(512);
    for (int i = 0; i < 14; ++i) *request.mutable_initial_state()->add_bag() = NewInstance(512);
    return Must<v1::CreateProfileResponse>(client_, request).profile();
  }

  static v1::GrantItemsRequest Grant(const std::string& id, const v1::Stack& stack) {
    v1::GrantItemsRequest request;
    request.set_profile_id(id);
    *request.add_stacks() = stack;
    return request;
  }

  static v1::Stack Coin() {
    v1::Stack coin;
    coin.set_item_id("coin");
    return coin;
  }

  static v1::ResolveBatchRequest Batch(int size,
                                       const std::function<void(int, v1::BatchCommand&)>& fill) {
    v1::ResolveBatchRequest batch;
    for (int i = 0; i < size; ++i) fill(i, *batch.add_commands());
    return batch;
  }

  void ExpectAllApplied(const v1::ResolveBatchRequest& batch) {
    const auto reply = Must<v1::ResolveBatchResponse>(client_, batch);
    ASSERT_EQ(reply.results_size(), batch.commands_size());
    for (const v1::BatchResult& result : reply.results()) {
      ASSERT_FALSE(result.has_error()) << result.error().message();
    }
  }

  std::string Sql(const std::string& select, const std::string& more = "") const {
    return storage::RunSql(Server::SharedDatabaseUrl(),
                           absl::StrCat(select, " WHERE realm = (SELECT key FROM arbiter.realms",
                                        " WHERE id = '", client_.realm_id(), "') ", more));
  }

  // The largest of the realm's last entries, as it is stored.
  int BytesJournalled(int entries = 1) const {
    return std::stoi(Sql("SELECT max(length(body)) FROM (SELECT body FROM arbiter.journal",
                         absl::StrCat("ORDER BY ordinal DESC LIMIT ", entries, ") AS last")));
  }

  // As release 1.0.0 stored them.
  void MakeTailsInline() const {
    Sql("UPDATE arbiter.inline_tails i SET bytes_in_pieces = 0, tail ="
        " (SELECT tail FROM arbiter.tails t WHERE (t.realm, t.id) = (i.realm, i.id))");
  }

  void ExpectSmallReplicaAndCleanAudit() {
    server_.ExpectSmall();
    const Exit audit =
        RunArbiter({"audit", "--server", server_.address(), "--realm", client_.realm_id()});
    EXPECT_EQ(audit.code, 0) << audit.out << audit.err;
  }

  Server server_;
  const Client client_ = NewRealm("", server_);

 private:
  std::mt19937_64 random_{ChosenSeed()};
  const Bystander bystander_{server_};
};

TEST_F(WellStocked, ACommandJournalsOnlyWhatItReadEvenAThousandTimesInABatch) {
  const v1::Profile ada = CreateRich("ada");
  ExpectAllApplied(Batch(1000, [](int, v1::BatchCommand& command) {
    command.mutable_grant_xp()->set_profile_id("ada");
    command.mutable_grant_xp()->set_skill("melee");
    command.mutable_grant_xp()->set_xp(1);
  }));
  EXPECT_LE(BytesJournalled(1000), 600);

  // The bag fills up, and the rest go to cold storage.
  ExpectAllApplied(Batch(1000, [&](int, v1::BatchCommand& command) {
    *command.mutable_grant_items() = Grant("ada", NewInstance(512));
  }));
  EXPECT_LE(BytesJournalled(1000), 3000);
  EXPECT_THAT(client_.Call<v1::GrantItemsResponse>(Grant("ada", ada.bank(799))),
              IsRefused("DUPLICATE_INSTANCE"));

  Must<v1::RemoveItemsResponse>(
      client_, absl::StrCat("profile_id: 'ada' from: CONTAINER_BANK stacks {item_id: '", kItem,
                            "' instance_id: '", ada.bank(400).instance_id(), "'}"));
  EXPECT_LE(BytesJournalled(), 3000);
  const v1::Profile after = GetProfile(client_, "ada");
  EXPECT_EQ(after.bank_size(), 799);
  EXPECT_EQ(after.bag_size() + after.cold_storage_size(), 1014);
  ExpectSmallReplicaAndCleanAudit();
}

TEST_F(WellStocked, ABatchOnManyLoadsNoBankUnlessItUsesThemAndThenHasALimit) {
  // Their banks come to more than a batch may load.
  constexpr int kPlayers = 160;
  v1::HeartbeatRequest heartbeat;
  for (int i = 0; i < kPlayers; ++i) {
    heartbeat.add_profile_ids(CreateRich(absl::StrCat("p", i)).profile_id());
  }
  const auto to_each = [&](const std::function<v1::Stack()>& stack, v1::Container container) {
    return Batch(kPlayers, [&](int i, v1::BatchCommand& command) {
      *command.mutable_grant_items() = Grant(heartbeat.profile_ids(i), stack());
      command.mutable_grant_items()->set_to(container);
    });
  };
  ExpectAllApplied(to_each(Coin, v1::CONTAINER_BAG));
  ExpectAllApplied(to_each([&] { return NewInstance(512); }, v1::CONTAINER_BAG));
  EXPECT_LE(BytesJournalled(2 * kPlayers), 3000);
  heartbeat.set_request_id("beat");
  Must<v1::HeartbeatResponse>(client_, heartbeat);
  EXPECT_LE(BytesJournalled(), 40 * kPlayers);

  const auto refused = client_.Call<v1::ResolveBatchResponse>(to_each(Coin, v1::CONTAINER_BANK));
  EXPECT_THAT(refused, FailsWith(absl::StatusCode::kInvalidArgument, "BATCH_TOO_LARGE"));
  EXPECT_THAT(std::string(refused.status().message()), HasSubstr("64 MiB"));
  ExpectSmallReplicaAndCleanAudit();
}

TEST_F(WellStocked, AHugeColdStorageFromTheFirstReleaseIsListedReclaimedAndDeleted) {
  constexpr int kStacks = 6500;
  CreateProfile(client_, "ada", "hero");
  std::vector<v1::Stack> stacks;
  while (stacks.size() < kStacks) {
    v1::GrantItemsRequest grant;
    grant.set_profile_id("ada");
    grant.set_to(v1::CONTAINER_COLD_STORAGE);
    for (int i = 0; i < 650; ++i) *grant.add_stacks() = stacks.emplace_back(NewInstance(4096));
    Must<v1::GrantItemsResponse>(client_, grant);
  }
  MakeTailsInline();
  const auto fitting = [](auto reply) {
    EXPECT_LE(reply.ByteSizeLong(), kDefaultClientLimit) << reply.GetTypeName();
    return reply;
  };

  const auto profiles = fitting(Must<v1::ListProfilesResponse>(client_, ""));
  ASSERT_EQ(profiles.profiles(0).cold_storage_size(), kStacks);
  EXPECT_TRUE(profiles.profiles(0).cold_storage(0).data_left_out());
  const auto reclaim = fitting(Must<v1::ReclaimItemsResponse>(client_, "profile_id: 'ada'"));
  EXPECT_GT(reclaim.reclaimed_size(), 0);
  EXPECT_EQ(reclaim.reclaimed_size() + reclaim.remaining_size(), kStacks);
  const v1::Profile light =
      fitting(Must<v1::GetProfileResponse>(client_,
                                           "profile_id: 'ada' leave_out: CONTAINER_COLD_STORAGE"))
          .profile();
  EXPECT_EQ(light.bag().rbegin()->data(), stacks[reclaim.reclaimed_size() - 1].data());

  v1::ListColdStorageRequest list;
  list.set_profile_id("ada");
  const auto all = fitting(Must<v1::ListColdStorageResponse>(client_, list));
  EXPECT_EQ(all.stacks_size() + all.overflow_size(), reclaim.remaining_size());
  list.set_page_size(10'000);
  int next = reclaim.reclaimed_size();
  do {
    const auto page = fitting(Must<v1::ListColdStorageResponse>(client_, list));
    for (const auto* each : {&page.stacks(), &page.overflow()}) {
      for (const v1::Stack& stack : *each) ASSERT_TRUE(stack.data() == stacks.at(next++).data());
    }
    list.set_page_token(page.next_page_token());
  } while (!list.page_token().empty());
  EXPECT_EQ(next, kStacks);

  const auto delete_ada = [&](int /*attempt*/) {
    const auto deleted =
        fitting(Must<v1::DeleteProfileResponse>(client_, "request_id: 'bye' profile_id: 'ada'"));
    EXPECT_GE(deleted.item_changes_size(), kStacks);
  };
  delete_ada(0);
  // Each of these small requests is answered from an entry that has all the stacks.
  AllAtOnce(8, delete_ada);
  EXPECT_EQ(Sql("SELECT count(*) FROM arbiter.tail_pieces"), "0");
  ExpectSmallReplicaAndCleanAudit();
}

}  // namespace
}  // namespace arbiter::e2e
