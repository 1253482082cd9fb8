// Histories, explanations, what the journal keeps to itself, and the metrics of the dice.

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "arbiter/v1/dungeon_run.pb.h"
#include "arbiter/v1/dungeon_service.pb.h"
#include "arbiter/v1/party_service.pb.h"
#include "tests/e2e/journal_fixture.h"

namespace arbiter::e2e {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class History : public JournalTest {
 protected:
  // The ids on all pages.
  std::vector<std::string> Ids(absl::string_view request) const {
    std::vector<std::string> ids;
    std::string token;
    do {
      const auto page = Must<v1::ListEntriesResponse>(
          client_, absl::StrCat(request, " page_token: '", token, "'"));
      for (const v1::JournalEntry& entry : page.entries()) ids.push_back(entry.request_id());
      token = page.next_page_token();
    } while (!token.empty());
    return ids;
  }
};

TEST_F(History, IsInTheOrderOfVersionsWhicheverReplicaWrote) {
  const Client replicas[] = {client_, Server::Shared(1).ClientLike(client_)};
  AllAtOnce(8, [&](int task) {
    for (int i = 0; i < 40; ++i) GrantCoin(replicas[task % 2], absl::StrCat(task, "-", i));
  });
  const auto page = Must<v1::ListEntriesResponse>(client_, "profile_id: 'ada' page_size: 1000");
  ASSERT_EQ(page.entries_size(), 321);
  std::vector<std::string> ids;
  for (int i = 0; i < page.entries_size(); ++i) {
    EXPECT_EQ(page.entries(i).rows(0).version(), 321 - i);
    ids.push_back(page.entries(i).request_id());
  }
  EXPECT_EQ(Ids("profile_id: 'ada' page_size: 107"), ids);
}

TEST_F(History, FiltersByTimeKindCommandAndItem) {
  GrantXp("xp", At(absl::Seconds(10)));
  GrantCoin(client_, "coin");
  const std::string swing = "attacker {id: 'bo'} defender {id: 'ada'}" + At(absl::Seconds(20));
  Must<v1::ResolveAttackResponse>(client_, "request_id: 'swing' " + swing);
  EXPECT_FALSE(client_.Call<v1::ResolveAttackResponse>("request_id: 'early' " + swing).ok());
  Must<v1::ApplyDamageResponse>(
      client_, "request_id: 'fall' profile_id: 'ada' amount: 99" + At(absl::Seconds(30)));

  const std::string ada = "profile_id: 'ada' page_size: 1 ";
  EXPECT_THAT(Ids(ada), ElementsAre("fall", "early", "swing", "coin", "xp", "ada"));
  EXPECT_THAT(Ids(ada + "start_time {seconds: 1800000010} end_time {seconds: 1800000020}"),
              ElementsAre("coin", "xp"));
  EXPECT_THAT(Ids(ada + "kind: ENTRY_KIND_ATTACK"), ElementsAre("swing"));
  EXPECT_THAT(Ids(ada + "kind: ENTRY_KIND_DEATH"), ElementsAre("fall"));
  EXPECT_THAT(Ids(ada + "kind: ENTRY_KIND_REFUSAL"), ElementsAre("early"));
  EXPECT_THAT(Ids(ada + "kind: ENTRY_KIND_XP"), ElementsAre("xp", "ada"));
  EXPECT_THAT(Ids(ada + "kind: ENTRY_KIND_ITEMS command: 'GrantItems'"), ElementsAre("coin"));
  EXPECT_THAT(Ids(ada + "item: 'coin'"), ElementsAre("fall", "coin", "ada"));
  EXPECT_THAT(Ids("profile_id: 'nobody'"), IsEmpty());
  EXPECT_THAT(Must<v1::ListEntriesResponse>(NewRealm(), ada).entries(), IsEmpty());
}

TEST_F(History, HasABattleForEachOfItsMembers) {
  CreateProfile(client_, "vex", "duelist");
  Must<v1::StartBattleResponse>(client_, R"(request_id: 'start' battle_id: 'b'
      party: [{id: 'ada'}, {id: 'bo'}, {id: 'vex'}] enemies {archetype: 'goblin'})");
  for (const std::string id : {"ada", "bo", "vex"}) {
    EXPECT_THAT(Ids("command: 'StartBattle' profile_id: '" + id + "'"), ElementsAre("start"));
  }
}

TEST_F(History, SaysWhereASwordWentEvenAfterItsOwnerIsDeleted) {
  const std::string sword = "stacks {item_id: 'steel_longsword' instance_id: 'oath'}";
  Must<v1::GrantItemsResponse>(client_, "profile_id: 'ada' reason: 'a\\033[2Jquest' " + sword);
  GrantCoin(client_, "coin");
  Must<v1::MoveItemsResponse>(client_,
                              "request_id: 'gift' profile_id: 'ada' to_profile_id: 'bo' " + sword);
  Must<v1::DeleteProfileResponse>(client_, "profile_id: 'ada'");

  const std::string told = Run({"history", "ada", "--item", "oath"}).out;
  EXPECT_THAT(told,
              ContainsRegex(R"(gift +MoveItems +ada lost 1 steel_longsword \(instance oath\) )"
                            "from the bag to bo"));
  EXPECT_THAT(told, AllOf(HasSubstr("quest"), Not(HasSubstr("coin")), Not(HasSubstr("\033"))));
  EXPECT_THAT(Run({"history", "bo", "--item", "steel_longsword"}).out, HasSubstr("from ada"));
  EXPECT_THAT(Run({"history", "ada", "--limit", "1"}).out, HasSubstr("raise --limit"));
}

TEST_F(History, BadInputNamesItsField) {
  GrantXp("xp");
  const auto list = [&](const std::string& more) {
    return client_.Call<v1::ListEntriesResponse>("profile_id: 'ada' " + more);
  };
  const std::string token = "page_token: '" + list("page_size: 1")->next_page_token() + "'";
  EXPECT_THAT(list(token + " item: 'coin'"), HasBadField("page_token"));
  EXPECT_THAT(list("command: 'Attack'"), HasBadField("command"));
  EXPECT_THAT(list("command: 'ResolveBatch'"), HasBadField("command"));
  EXPECT_THAT(list("start_time {seconds: 9} end_time {seconds: 8}"), HasBadField("end_time"));
  EXPECT_THAT(Run({"history", "ada", "--since", "noon"}).err,
              HasSubstr("--since: \"noon\" is not"));
}

using Explain = JournalTest;

TEST_F(Explain, AnEntryReplaysUnderItsOwnPackAfterThatIsReplaced) {
  Must<v1::ResolveAttackResponse>(
      client_,
      "request_id: 'kill' attacker {id: 'ada'} defender {archetype: 'goblin' hp: 1} "
      "ruleset: RULESET_TACTICS");
  Must<v1::ApplyDamageResponse>(client_, "request_id: 'fall' profile_id: 'bo' amount: 99");
  const std::string kill = Run({"explain", "kill"}).out;
  const std::string fall = Run({"explain", "fall"}).out;
  EXPECT_THAT(kill, ContainsRegex("The chance to hit is 80%.* Rolled [0-9]+"));
  EXPECT_THAT(fall, AllOf(HasSubstr("bo died"), HasSubstr("it gives the same outcome")));

  v1::Pack pack = GetPack(client_);
  for (v1::Item& item : *pack.mutable_items()) item.set_always_kept(true);
  for (v1::Archetype& archetype : *pack.mutable_archetypes()) archetype.set_kill_xp(1);
  PushPack(client_, pack);

  // A new replica has nothing of the old pack in memory.
  const Server fresh;
  EXPECT_EQ(Run({"explain", "kill", "--server", fresh.address()}).out, kill);
  EXPECT_EQ(Run({"explain", "fall", "--server", fresh.address()}).out, fall);
  EXPECT_EQ(Run({"audit", "--server", fresh.address()}).code, 0);
}

TEST_F(Explain, TellsARefusalAndFailsForAnUnknownId) {
  EXPECT_FALSE(client_.Call<v1::ReviveResponse>("request_id: 'no' profile_id: 'ada'").ok());
  EXPECT_THAT(Run({"explain", "no"}).out, HasSubstr("It was refused with NOT_DEAD: "));
  const Exit unknown = Run({"explain", "never"});
  EXPECT_EQ(unknown.code, 1);
  EXPECT_THAT(unknown.err, HasSubstr("\"never\""));
}

TEST_F(Explain, TellsTheTicksOfAStreamedRun) {
  Must<v1::StartRunResponse>(client_,
                             R"(run_id: 'run' members {profile_id: 'ada' class_id: 'warrior'}
      map {rows: '..' start {x: 0 y: 0} portal {x: 1 y: 0}})");
  v1::PlayRequest request;
  request.set_run_id("run");
  v1::PlayerInput& input = *request.add_inputs();
  input.set_profile_id("ada");
  input.set_sequence(1);
  input.set_move_x(1000);
  ASSERT_TRUE(client_.Open<v1::PlayResponse>(request).Finish().ok());

  const auto last = Must<v1::ListEntriesResponse>(client_, "profile_id: 'ada'").entries(0);
  EXPECT_THAT(Run({"explain", last.request_id()}).out, HasSubstr("ada reaches the portal"));
  EXPECT_EQ(Run({"audit"}).code, 0);
}

class Secrets : public JournalTest {
 protected:
  void Hear(const Message& message) { message.AppendToString(&heard_); }

  // All that the journal tells of the realm's entries, the last of which is `last_id`.
  void HearTheJournal(absl::string_view last_id) {
    v1::WatchEntriesRequest request;
    request.set_from_oldest(true);
    ClientStream watch =
        client_.WithTimeout(absl::Minutes(1)).Open<v1::WatchEntriesResponse>(request);
    Hear(watch.Read().value());
    for (std::string id; id != last_id;) {
      const v1::WatchEntriesResponse next = watch.Read().value();
      id = next.entry().request_id();
      Hear(next);
      Hear(Must<v1::GetEntryResponse>(client_, "request_id: '" + id + "'"));
      Hear(Must<v1::ReplayEntryResponse>(client_, "request_id: '" + id + "'"));
    }
    Hear(Must<v1::ListEntriesResponse>(client_, "profile_id: 'ada'"));
  }

  bool Heard(const std::string& secret) const {
    EXPECT_GE(secret.size(), 8);
    return absl::StrContains(heard_, secret) || absl::StrContains(heard_, absl::CEscape(secret)) ||
           absl::StrContains(heard_, absl::BytesToHexString(secret));
  }

  template <typename Row>
  Row Stored() const {
    Row row;
    EXPECT_TRUE(row.ParseFromString(
        Sql(absl::StrCat("SELECT state FROM arbiter.whole_rows WHERE realm = $realm AND kind = '",
                         Row::descriptor()->name(), "'"))));
    return row;
  }

  std::string heard_;
};

TEST_F(Secrets, ABattleKeepsItsSeedAndWhatThatWasDrawnFrom) {
  Hear(Must<v1::StartBattleResponse>(client_, R"(request_id: 'start' battle_id: 'b'
      party {id: 'ada'} enemies {archetype: 'dummy'})"));
  Hear(Must<v1::TakeTurnResponse>(
      client_, "request_id: 'turn' battle_id: 'b' member_id: 'ada' target_id: 'dummy'"));
  Hear(Must<v1::GetBattleResponse>(client_, "battle_id: 'b'"));
  HearTheJournal("turn");
  EXPECT_FALSE(Heard(Stored<v1::Battle>().seed()));
  EXPECT_FALSE(Heard(StoredEntry("start").seed()));
  EXPECT_THAT(heard_, Not(HasSubstr("olled ")));
  EXPECT_TRUE(Heard(StoredEntry("ada").seed())) << "a seed that is used up is no secret";
}

TEST_F(Secrets, ABattleKeepsTheSeedThatItsCallerChose) {
  const std::string start = R"(battle_id: 'b' seed: 1234567890123
      party {archetype: 'warden'} enemies {archetype: 'goblin'} request_id: )";
  Must<v1::StartBattleResponse>(client_, start + "'start'");
  EXPECT_FALSE(client_.Call<v1::StartBattleResponse>(start + "'again'").ok());
  HearTheJournal("again");
  v1::StartBattleRequest seed;
  seed.set_seed(1234567890123);
  EXPECT_THAT(heard_, Not(HasSubstr(seed.SerializeAsString())));
  EXPECT_FALSE(Heard("1234567890123"));
  EXPECT_FALSE(Heard(Stored<v1::Battle>().seed()));
}

TEST_F(Secrets, ARunKeepsItsSeedAndWhatThatWasDrawnFrom) {
  Hear(Must<v1::StartRunResponse>(
      client_, "request_id: 'start' run_id: 'r' members {profile_id: 'ada' class_id: 'warrior'}"));
  Hear(Must<v1::StepResponse>(client_, "request_id: 'step' run_id: 'r' ticks: 30"));
  Hear(Must<v1::GetRunResponse>(client_, "run_id: 'r'"));
  Hear(Must<v1::ApplyDamageResponse>(client_, "request_id: 'aside' profile_id: 'bo' amount: 99"));
  HearTheJournal("aside");
  EXPECT_FALSE(Heard(Stored<v1::Run>().secret_seed()));
  EXPECT_FALSE(Heard(StoredEntry("start").seed()));
  EXPECT_THAT(heard_, Not(HasSubstr("olled ")));
}

TEST(DiceMetrics, CountExpectedAndObservedHitsOnceForEachStrike) {
  const Server server;
  const Client client = NewRealm("clock: CLOCK_GAME", server);
  CreateProfile(client, "ada", "hero", At({}));
  const std::pair<std::string, std::string> fights[] = {
      {R"(ruleset="mmo")", "attacker {id: 'ada'} defender {mmo {hp: 99}}"},
      {R"(ruleset="tactics")",
       "attacker {id: 'ada'} defender {tactics {hp: 99 eva: 60 can_counter: false}}"}};
  int swings = 0;
  for (const auto& [label, sides] : fights) {
    double expected = 0;
    double variance = 0;
    int hits = 0;
    for (int i = 0; i < 30; ++i) {
      const double chance = Must<v1::CreateProposalResponse>(client, sides).attacker().hit_chance();
      expected += chance;
      variance += chance * (1 - chance);
      ++swings;
      const std::string request =
          absl::StrCat(sides, " request_id: '", swings, "'", At(absl::Minutes(swings)));
      Must<v1::ResolveAttackResponse>(client, request);
      const auto repeat = Must<v1::ResolveAttackResponse>(client, request);
      if (repeat.strikes(0).outcome() != v1::OUTCOME_MISS) ++hits;
    }
    EXPECT_NEAR(server.Metric("arbiter_hits_expected_total", {label}), expected, 1e-9);
    EXPECT_NEAR(server.Metric("arbiter_hits_variance_total", {label}), variance, 1e-9);
    EXPECT_EQ(server.Metric("arbiter_hits_observed_total", {label}), hits);
  }
}

}  // namespace
}  // namespace arbiter::e2e
