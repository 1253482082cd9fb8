#include "storage/committer.h"
#include "base/errors.h"

#include <algorithm>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "storage/journal.h"
#include "storage/profiles.h"
#include "storage/realms.h"
#include "tests/storage/storage_fixture.h"

namespace arbiter::storage {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

using CommitterTest = StorageTest;

Decision AskFor(const RowKey& row) { return {.missing = {row}, .answer = nullptr}; }

// Asks for `more` before it lets `command` decide.
Submission Needing(const RowKey& more, Submission submission) {
  submission.decide = [more, decide = std::move(submission.decide)](
                          const Rows& rows, const PastEntries& past) mutable {
    return rows.Knows(more) ? decide(rows, past) : AskFor(more);
  };
  return submission;
}

TEST_F(CommitterTest, CommitsRowsAndTheirEntryTogether) {
  Create({"ann", "bob"});
  EXPECT_EQ(Run(Pay("r1", "ann", "bob")), "applied");
  EXPECT_EQ(Hp("ann"), 99);
  EXPECT_EQ(Hp("bob"), 101);
  EXPECT_EQ(Must(GetEntry(connection_, realm_, "r1")).rows(1).version(), 2);
  EXPECT_EQ(Sql("SELECT profile_id, version FROM arbiter.profiles ORDER BY 1"), "ann|2\nbob|2");
  EXPECT_EQ(committer_.queue_depth(), 0);
}

TEST_F(CommitterTest, CommandsThatArriveDuringACommitShareTheNext) {
  Create({"ann", "boss"});
  std::vector<size_t> sizes;
  Committer committer(*database_, {.main_lanes = 1, .on_commit = [&](size_t size, absl::Duration) {
                                     sizes.push_back(size);
                                   }});
  std::vector<Submission> commands;
  commands.reserve(50);
  for (int i = 0; i < 50; ++i) commands.push_back(Pay(absl::StrCat(i), "boss", "ann"));
  EXPECT_THAT(Await(SubmitTogether(committer, std::move(commands))), Each("applied"));
  EXPECT_THAT(sizes, ElementsAre(1, 50));
  EXPECT_EQ(Hp("boss"), 50);
}

TEST_F(CommitterTest, ManyCommandsOvertakeASlowCommitUnlessTheyShareItsRows) {
  Create({"ann", "bob", "cat", "dan", "eve"});
  absl::Notification started;
  absl::Notification release;
  Outcome slow = Submit(Editing("slow", {"ann"}, [&](Rows&) {
    started.Notify();
    release.WaitForNotification();
  }));
  started.WaitForNotification();

  std::vector<Outcome> apart;
  apart.reserve(32);
  for (int i = 0; i < 32; ++i) apart.push_back(Submit(Pay(absl::StrCat("apart", i), "cat", "dan")));
  EXPECT_THAT(Await(std::move(apart)), Each("applied"));

  std::vector<Outcome> behind;
  behind.reserve(32);
  for (int i = 0; i < 32; ++i)
    behind.push_back(Submit(Pay(absl::StrCat("behind", i), "ann", "bob")));
  // It shares no row with the slow one, but must follow those that do.
  behind.push_back(Submit(Pay("last", "bob", "eve")));

  std::vector<Outcome> later;
  later.reserve(32);
  for (int i = 0; i < 32; ++i) later.push_back(Submit(Pay(absl::StrCat("later", i), "dan", "cat")));
  EXPECT_THAT(Await(std::move(later)), Each("applied"));
  EXPECT_TRUE(Pending(behind.front()));
  EXPECT_TRUE(Pending(behind.back()));
  release.Notify();
  EXPECT_EQ(slow.get(), "applied");
  EXPECT_THAT(Await(std::move(behind)), Each("applied"));
}

TEST_F(CommitterTest, ABatchIsCutAtItsLimitOfRows) {
  Create({"ann", "bob"});
  std::vector<size_t> sizes;
  Committer committer(*database_,
                      {.max_batch_rows = 4,
                       .on_commit = [&](size_t size, absl::Duration) { sizes.push_back(size); }});
  std::vector<Submission> commands;
  commands.reserve(5);
  for (int i = 0; i < 5; ++i) commands.push_back(Pay(absl::StrCat(i), "ann", "bob"));
  EXPECT_THAT(Await(SubmitTogether(committer, std::move(commands))), Each("applied"));
  EXPECT_THAT(sizes, ElementsAre(1, 2, 2, 1));
}

TEST_F(CommitterTest, AnIdAppliesOnceWithinABatchAndAfterIt) {
  Create({"ann", "bob", "cat", "dan"});
  EXPECT_THAT(RunTogether(Pay("r", "ann", "bob"), Pay("r", "ann", "bob"), Pay("r", "cat", "dan")),
              ElementsAre("applied", "repeated", "repeated"));
  EXPECT_EQ(Run(Pay("r", "ann", "bob")), "repeated");
  EXPECT_EQ(Hp("ann"), 99);
  EXPECT_EQ(Hp("cat"), 100);
}

TEST_F(CommitterTest, RepeatsOfALargeEntryShareATransactionOnlyUpToItsSize) {
  Create({"ann", "bob"});
  std::mt19937 random(1);
  std::string noise(size_t{3} << 20U, ' ');
  std::ranges::generate(noise, random);
  Submission large = Pay("r", "ann", "bob");
  large.decide = [&, pay = std::move(large.decide)](const Rows& rows,
                                                    const PastEntries& past) mutable {
    Decision decision = pay(rows, past);
    decision.entries.front().set_seed(noise);
    return decision;
  };
  ASSERT_EQ(Run(std::move(large)), "applied");

  std::vector<size_t> sizes;
  Committer committer(*database_, {.main_lanes = 1, .on_commit = [&](size_t size, absl::Duration) {
                                     sizes.push_back(size);
                                   }});
  std::vector<Submission> repeats;
  for (int i = 0; i < 5; ++i) {
    Submission& repeat = repeats.emplace_back(Pay("r", "ann", "bob"));
    repeat.decide = [&, pay = std::move(repeat.decide)](const Rows& rows,
                                                        const PastEntries& past) mutable {
      EXPECT_TRUE(past.at("r")->seed() == noise);
      return pay(rows, past);
    };
  }
  EXPECT_THAT(Await(SubmitTogether(committer, std::move(repeats))), Each("repeated"));
  EXPECT_THAT(sizes, ElementsAre(1, 2, 2, 1));
  EXPECT_EQ(Hp("ann"), 99);
}

TEST_F(CommitterTest, RealmsShareNeitherRowsNorIds) {
  v1::Realm other;
  other.set_realm_id("other");
  Submission submission = Put("create ann", ProfileWithHp("ann", 7));
  submission.realm = Must(CreateRealm(connection_, other, {.digest = "d1"})).key;
  Create({"ann"});
  EXPECT_EQ(Run(std::move(submission)), "applied");
  EXPECT_EQ(Sql("SELECT realm, hp FROM arbiter.profiles ORDER BY realm"), "default|100\nother|7");
}

TEST_F(CommitterTest, AnIdCanBeDeletedAndCreatedAgain) {
  Create({"ann", "bob"});
  EXPECT_EQ(Run(Delete("d1", "ann")), "applied");
  EXPECT_EQ(Hp("ann"), -1);
  EXPECT_EQ(Run(Put("c1", ProfileWithHp("ann", 5))), "applied");
  EXPECT_THAT(RunTogether(Delete("d2", "bob"), Put("c2", ProfileWithHp("bob", 6)),
                          Put("c3", ProfileWithHp("cat", 7)), Delete("d3", "cat")),
              Each("applied"));
  EXPECT_EQ(Sql("SELECT profile_id, hp FROM arbiter.profiles ORDER BY 1"), "ann|5\nbob|6");
}

TEST_F(CommitterTest, ACommandThatAsksForMoreRowsRunsAgainAndIsNotOvertaken) {
  Create({"ann", "bob", "winner"});
  Submission loot = Needing(ProfileKey("winner"), Pay("loot", "ann", "winner"));
  loot.rows = {ProfileKey("ann")};
  EXPECT_THAT(RunTogether(std::move(loot), Delete("later", "ann"), Delete("unrelated", "bob")),
              Each("applied"));
  EXPECT_EQ(Hp("winner"), 101);
  EXPECT_EQ(Hp("ann"), -1);
}

TEST_F(CommitterTest, CommandsOnOneRowAskForTheirOtherRowsInOneRound) {
  Create({"ann", "boss"});
  std::vector<size_t> sizes;
  Committer committer(*database_,
                      {.on_commit = [&](size_t size, absl::Duration) { sizes.push_back(size); }});
  std::vector<Submission> commands;
  for (int i = 0; i < 20; ++i) {
    const std::string id = absl::StrCat(i);
    commands.push_back(Needing(ProfileKey(id), Pay(id, "boss", "ann")));
  }
  EXPECT_THAT(Await(SubmitTogether(committer, std::move(commands))), Each("applied"));
  EXPECT_THAT(sizes, ElementsAre(1, 20));
}

TEST_F(CommitterTest, ACommandThatBreaksItsContractFailsAlone) {
  Create({"ann", "bob"});
  Submission insatiable{.rows = {ProfileKey("ann")}, .decide = [](const Rows&, const PastEntries&) {
                          return AskFor(ProfileKey("ann"));
                        }};
  Submission trespasser = Put("t", ProfileWithHp("cat", 1));
  trespasser.rows.clear();
  EXPECT_THAT(RunTogether(std::move(insatiable), std::move(trespasser), Pay("r", "ann", "bob")),
              ElementsAre("STORAGE_FAILED", "STORAGE_FAILED", "applied"));
}

TEST_F(CommitterTest, DataThatPostgresRefusesDoesNotTouchItsBatchMates) {
  Create({"ann", "bob"});
  Sql("ALTER TABLE arbiter.stored_rows ADD CHECK (id <> 'cursed')");
  EXPECT_THAT(RunTogether(Pay("1", "ann", "bob"), Pay("2", "ann", "bob"),
                          Put("3", ProfileWithHp("cursed", 1)), Pay("4", "ann", "bob")),
              ElementsAre("applied", "applied", "STORAGE_FAILED", "applied"));
  EXPECT_EQ(Hp("ann"), 97);
  EXPECT_EQ(ReasonOf(GetEntry(connection_, realm_, "3").status()), "ENTRY_NOT_FOUND");
}

TEST_F(CommitterTest, ACorruptRowFailsOnlyTheCommandsThatReadIt) {
  Create({"ann", "bob", "cat"});
  Sql(R"(UPDATE arbiter.stored_rows SET head = '\xff' WHERE id = 'cat')");
  // It passes for missing while the command is decided, and must not be replaced on that account.
  Submission mend = Editing("1", {"ann", "cat"}, [](Rows& draft) {
    const RowKey cat = ProfileKey("cat");
    if (draft.Find(cat) == nullptr) draft.Put(cat, cat.NewState());
  });
  EXPECT_THAT(RunTogether(std::move(mend), Pay("2", "ann", "bob")),
              ElementsAre("STORAGE_FAILED", "applied"));
}

TEST_F(CommitterTest, OddIdsAreStoredIntactOrRefused) {
  const std::string odd = R"('); DROP TABLE x; -- {"\,} NULL 勇者🗡)";
  const std::string with_nul("a\0b", 3);
  EXPECT_THAT(RunTogether(Put(odd, ProfileWithHp(odd, 1)), Put("2", ProfileWithHp(with_nul, 2)),
                          Put(with_nul, ProfileWithHp("a", 3))),
              ElementsAre("applied", "INVALID_FIELD", "applied"));
  EXPECT_EQ(Hp(odd), 1);
  EXPECT_EQ(Hp(with_nul), -1);
  EXPECT_EQ(Must(GetEntry(connection_, realm_, with_nul)).request_id(), with_nul);
}

TEST_F(CommitterTest, FieldsOfALaterReleaseSurviveARewrite) {
  Create({"ann", "bob"});
  Sql(R"(UPDATE arbiter.stored_rows SET head = head || '\xf80507' WHERE id = 'ann')");
  EXPECT_EQ(Run(Pay("r", "ann", "bob")), "applied");
  EXPECT_EQ(Sql("SELECT id, number, value FROM arbiter.stored_rows, arbiter.fields(head) WHERE "
                "number > 90"),
            "ann|95|7");
}

TEST_F(CommitterTest, ACommandPastItsDeadlineIsDroppedUnrun) {
  Submission late = Editing("late", {}, [](Rows&) { ADD_FAILURE() << "it was run"; });
  late.deadline = absl::Now();
  EXPECT_EQ(Run(std::move(late)), "DEADLINE_EXCEEDED");
}

TEST_F(CommitterTest, AFullQueueTurnsCommandsAway) {
  Create({"ann", "bob"});
  Committer committer(*database_, {.max_queue = 3});
  std::vector<Submission> commands;
  for (const char* id : {"1", "2", "3"}) commands.push_back(Pay(id, "ann", "bob"));
  EXPECT_THAT(Await(SubmitTogether(committer, std::move(commands))),
              ElementsAre("applied", "applied", "OVERLOADED"));
  EXPECT_EQ(Submit(committer, Pay("3", "ann", "bob")).get(), "applied");
}

TEST_F(CommitterTest, StopAnswersWhatCameBeforeAndRefusesWhatComesAfter) {
  Create({"ann", "bob"});
  std::vector<Outcome> outcomes;
  outcomes.reserve(20);
  for (int i = 0; i < 20; ++i) outcomes.push_back(Submit(Pay(absl::StrCat(i), "ann", "bob")));
  committer_.Stop();
  EXPECT_EQ(Hp("ann"), 80);
  EXPECT_THAT(Await(std::move(outcomes)), Each("applied"));
  EXPECT_EQ(Run(Pay("late", "ann", "bob")), "SHUTTING_DOWN");
}

}  // namespace
}  // namespace arbiter::storage
