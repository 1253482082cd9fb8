// Every RPC gets made-up requests through a real server. ARBITER_SEED picks other ones.

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "arbiter/v1/combat_service.pb.h"
#include "arbiter/v1/dungeon_service.pb.h"
#include "arbiter/v1/journal_service.pb.h"
#include "arbiter/v1/realm_service.pb.h"
#include "base/api.h"
#include "base/field_rules.h"
#include "content/load.h"
#include "google/protobuf/text_format.h"
#include "tests/e2e/harness.h"
#include "tests/fuzz/mutator.h"
#include "tests/storage/test_cluster.h"

namespace arbiter::fuzz {
namespace {

using ::google::protobuf::MethodDescriptor;

constexpr int kRealms = 8;
// A scene has rows of its own, since few stay fit to fight for long.
constexpr int kScenesPerRealm = 8;
constexpr int kCallsPerScene = 300;
constexpr size_t kExamplesKept = 12;
// For calls that may rightly go on for long.
constexpr absl::Duration kGlimpse = absl::Milliseconds(100);

// States that chance alone is slow to reach. Each scene starts with these calls, and goes on to
// mutate them along with every other request that has succeeded.
constexpr std::pair<const char*, const char*> kOpening[] = {
    {"CreateProfile", "profile_id: 'row-0' archetype: 'hero'"},
    {"CreateProfile", "profile_id: 'row-1' archetype: 'warden'"},
    {"CreateProfile", "profile_id: 'row-2' archetype: 'hero'"},
    {"CreateProfile", "profile_id: 'row-3' archetype: 'hero'"},
    {"CreateProfile", "profile_id: 'row-4' archetype: 'goblin'"},
    {"CreateProfile", "profile_id: 'row-5' archetype: 'hedge_witch'"},
    {"GrantXp", "profile_id: 'row-0' skill: 'melee' xp: 500"},
    {"CreateProposal", "attacker {id: 'row-0'} defender {id: 'row-4'}"},
    {"Engage", "attacker {id: 'row-0'} defender {id: 'row-4'}"},
    {"ResolveBatch", "commands {resolve_attack {attacker {id: 'row-5'} defender {id: 'row-2'}}}"},
    {"AutoAttack", "attacker {id: 'row-0'} defender {id: 'row-4'}"},
    {"ResolveAttack", "attacker {id: 'row-3'} defender {id: 'row-4'} retaliate: true"},
    {"ResolveAttack", "attacker {id: 'row-0'} defender {id: 'row-3'} ruleset: RULESET_TACTICS"},
    {"ResolveAttack", "attacker {mmo {hp: 9}} defender {mmo {hp: 9}}"},
    {"ResolveAttack", "attacker {tactics {hp: 9}} defender {tactics {hp: 9}}"},
    {"CastSpell", "attacker {id: 'row-2'} defender {archetype: 'goblin'} spell_id: '$spell'"},
    {"ApplyDamage", "profile_id: 'row-0' amount: 1"},
    {"UseItem", "profile_id: 'row-0' item_id: 'bread'"},
    {"Equip", "profile_id: 'row-0' item_id: 'hazel_bow'"},
    {"Equip", "profile_id: 'row-0' item_id: 'copper_arrow'"},
    {"MoveItems", "profile_id: 'row-0' stacks {item_id: 'coin'} to_profile_id: 'row-3'"},
    {"RemoveItems", "profile_id: 'row-0' stacks {item_id: 'coin'}"},
    {"ApplyDamage", "profile_id: 'row-3' amount: 1000 death_policy: 'permanent'"},
    {"Revive", "profile_id: 'row-3'"},
    {"CreateProfile", "profile_id: 'row-6' archetype: 'hero'"},
    {"GrantItems", "profile_id: 'row-0' stacks {item_id: 'bone' instance_id: 'relic'}"},
    {"UpdateItem", "profile_id: 'row-0' instance_id: 'relic' data: 'x'"},
    {"SetGroup", "group_id: 'row-0' member_ids: ['row-0', 'row-6']"},
    {"ApplyDamage", "profile_id: 'row-6' amount: 1000 death_policy: 'grave'"},
    {"UpdateGrave", "profile_id: 'row-6' grave_id: 'death-1' add_taker_ids: 'row-2'"},
    {"StartBattle", "battle_id: 'row-0' party {id: 'row-1'} enemies {archetype: 'bog_lurker'}"},
    {"TakeTurn", "battle_id: 'row-0' member_id: 'row-1' target_id: 'bog_lurker'"},
    {"StartBattle",
     "battle_id: 'row-1' party [{archetype: 'mender'}, {archetype: 'elementalist'}] "
     "enemies [{archetype: 'fen_shaman'}, {archetype: 'barrow_colossus'}]"},
    {"StartRun",
     "run_id: 'row-0' members {profile_id: 'row-2' class_id: 'arcanist'} "
     "map {rows: ['......', '.#....'] start {x: 0 y: 0} portal {x: 5 y: 0}} "
     "enemies {archetype: 'ghoul' tile {x: 2 y: 0}}"},
    {"Step",
     "run_id: 'row-0' ticks: 30 inputs {profile_id: 'row-2' sequence: 1 move_x: 300 attack: true}"},
    {"CreateProfile", "profile_id: 'row-8' archetype: 'warden'"},
    {"StartBattle", "battle_id: 'row-3' party {id: 'row-8'} enemies {archetype: 'bog_lurker'}"},
    {"Flee", "battle_id: 'row-3' member_id: 'row-8'"},
    {"ListActions", "battle_id: 'row-1'"},
    {"SetBehaviour", "battle_id: 'row-1' member_id: 'mender' behaviour: BEHAVIOUR_CASTER"},
    {"StartBattle",
     "battle_id: 'row-2' party {archetype: 'duelist'} enemies {archetype: 'cinder_imp'}"},
    {"AutoPlay", "battle_id: 'row-2'"},
    {"StartRun", "run_id: 'row-1' members {profile_id: 'row-3' class_id: 'warrior'} map_seed: 1"},
    {"AbandonRun", "run_id: 'row-1'"},
    {"Play", "run_id: 'row-0' inputs {profile_id: 'row-2' sequence: 2 ability: true}"},
    {"UseAbility",
     "user {archetype: 'ember_adept'} ability_id: 'flame_wave' "
     "targets {archetype: 'briar_hulk' ref: 'hulk'} others {id: 'row-4'}"},
    {"ApplyAura", "target {archetype: 'briar_hulk'} aura_id: 'gashed' source {id: 'row-5'}"},
    {"PreviewAbility",
     "user {archetype: 'ember_adept'} ability_id: 'lunge' targets {archetype: 'fen_wisp'}"},
    {"Forecast", "attacker {archetype: 'hero'} defender {archetype: 'goblin'}"},
    {"Simulate", "attacker {archetype: 'hero'} defender {archetype: 'goblin'} fights: 3"},
    {"Simulate",
     "party {party {archetype: 'duelist'} enemies {archetype: 'cinder_imp'}} fights: 3"},
    {"Simulate", "dungeon {class_ids: 'skirmisher'} fights: 1"},
    {"Simulate", "venture {} fights: 3"},
    {"CreateProfile", "profile_id: 'row-7' archetype: 'hero'"},
    {"MoveItems",
     "request_id: 'row-gift' profile_id: 'row-7' stacks {item_id: 'coin'} to_profile_id: 'row-6'"},
    {"ApplyDamage",
     "request_id: 'row-fall' profile_id: 'row-7' amount: 1000 source_id: 'row-6' death_policy: "
     "'drop'"},
    {"UndoEntries", "request_ids: ['row-gift', 'row-fall'] reason: 'x' dry_run: true"},
    {"UndoEntries", "request_ids: 'row-fall' reason: 'x'"},
    {"RemoveXp", "profile_id: 'row-0' skill: 'melee' xp: 5 reason: 'x'"},
    {"FreezeProfile", "profile_id: 'row-7' reason: 'x'"},
    {"EraseProfile", "profile_id: 'row-7' reason: 'x'"},
    {"ImportProfile", "profile_id: 'row-7' profile {archetype: 'hero'} reason: 'x'"},
    {"TryPack", "trials {forecast {attacker {archetype: 'hero'} defender {archetype: 'goblin'}}}"},
    {"TryPack",
     "trials {use_ability {user {archetype: 'ember_adept'} ability_id: 'raise_barrier'}}"},
    {"CheckPack", "pack {files {name: 'a.yaml' content: 'items: [{id: coin}]'}}"},
    {"DiffPacks", "pack {files {name: 'a.yaml' content: 'items: [{id: coin}]'}}"},
    {"TestPack",
     "pack {files [{name: 'a.yaml' content: 'name: a'}, {name: 'a.cases' content: 'a: {}'}]}"},
    {"ExportPack", ""},
    {"CreateRealm", "realm_id: 'row-$realm'"},
    {"DeleteRealm", "realm_id: 'row-$realm' confirm_realm_id: 'row-$realm' reason: 'x'"},
    {"UpdateRealm", "realm {display_name: 'x'} update_mask {paths: 'display_name'}"},
    {"CreateRealm", "realm_id: 'row-0'"},
    {"PushPack", "pack {items {id: 'coin'} archetypes {id: 'hero'}} validate_only: true"},
};

// The first message of a stream stands for its answer.
template <typename Response>
absl::StatusOr<std::string> Glimpse(const Client& client, const Message& request) {
  ClientStream stream = client.WithTimeout(kGlimpse).Open<Response>(request);
  if (const std::optional<Response> first = stream.Read()) return first->SerializeAsString();
  if (absl::Status end = stream.Finish(); !end.ok()) return end;
  return "";
}

bool TakesLong(const MethodDescriptor& method) {
  return method.server_streaming() || method.service()->name() == "BalanceService" ||
         method.service()->name() == "LabService";
}

absl::StatusOr<std::string> Send(const Client& client, const MethodDescriptor& method,
                                 const std::string& bytes) {
  static const std::map<std::string, decltype(&Glimpse<v1::PlayResponse>)> streams = {
      {"AuditRealm", Glimpse<v1::AuditRealmResponse>},
      {"AutoAttack", Glimpse<v1::AutoAttackResponse>},
      {"Play", Glimpse<v1::PlayResponse>},
      {"WatchEntries", Glimpse<v1::WatchEntriesResponse>}};
  const std::unique_ptr<Message> request = NewMessage(*method.input_type());
  if (method.server_streaming() && request->ParseFromString(bytes)) {
    return streams.at(method.name())(client, *request);
  }
  return (TakesLong(method) ? client.WithTimeout(kGlimpse) : client)
      .CallWithBytes(PathOf(method), bytes);
}

// How many calls of each RPC succeeded.
using Successes = std::map<std::string, int>;

class Fuzzer {
 public:
  Fuzzer(const e2e::Server& server, int number, Successes& successes)
      : mutator_((e2e::ChosenSeed() * kRealms) + number, /*game_clock=*/number % 4 != 1),
        client_(e2e::NewRealm(number % 4 != 1 ? "clock: CLOCK_GAME" : "", server)),
        successes_(successes) {
    const v1::Pack& starter = content::StarterCatalog()->pack();
    e2e::PushPack(client_, number < 2 ? starter : mutator_.Exaggerate(starter));
    digest_ = e2e::Must<v1::GetRealmResponse>(client_, "").realm().pack_digest();
    mutator_.Learn(starter, "pack");
  }

  const Client& client() const { return client_; }

  void Open(int scene) {
    const std::string cast = absl::StrCat("scene-", scene, "-row-");
    mutator_.NameRows(cast);
    openings_.clear();
    for (const auto& [name, text] : kOpening) {
      const MethodDescriptor& method =
          **std::ranges::find(AllMethods(), name, &MethodDescriptor::name);
      const std::unique_ptr<Message> request = NewMessage(*method.input_type());
      ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(
          absl::StrReplaceAll(
              text, {{"$spell", FirstSpell()}, {"$realm", client_.realm_id()}, {"row-", cast}}),
          request.get()));
      mutator_.Stamp(*request);
      openings_[&method].push_back(request->SerializeAsString());
      Try(method, request->SerializeAsString());
    }
  }

  void Step() {
    ++steps_;
    const MethodDescriptor& method = PickMethod();
    const std::unique_ptr<Message> request = NewMessage(*method.input_type());
    const std::vector<std::string>& examples = (mutator_.OneIn(2) ? openings_ : examples_)[&method];
    if (examples.empty() || mutator_.OneIn(4)) {
      mutator_.Stamp(*request);
      mutator_.Fill(*request);
    } else {
      ASSERT_TRUE(request->ParseFromString(examples[mutator_.Below(examples.size())]));
      mutator_.Stamp(*request);
      for (size_t i = mutator_.Below(4); i > 0; --i) mutator_.Mutate(*request);
    }
    // An old id seldom gets further than the check for repeats.
    const auto* id = method.input_type()->FindFieldByName("request_id");
    if (id != nullptr && !RulesOf(*id).required() && !mutator_.OneIn(10)) {
      request->GetReflection()->SetString(request.get(), id, absl::StrCat("call-", steps_));
    }
    std::string bytes = request->SerializeAsString();
    if (mutator_.OneIn(12)) mutator_.Damage(bytes);
    Try(method, bytes);

    // A made-up pack has next to nothing in it, so the profiles get only a few calls under it.
    if (method.name() == "PushPack" || method.name() == "ActivatePack") {
      restore_at_ = steps_ + 1 + mutator_.Below(4);
    } else if (steps_ == restore_at_) {
      e2e::Must<v1::ActivatePackResponse>(client_, absl::StrCat("digest: '", digest_, "'"));
    }
  }

 private:
  // Favours those that have the most rules behind them.
  const MethodDescriptor& PickMethod() {
    while (true) {
      const MethodDescriptor& method = *AllMethods()[mutator_.Below(AllMethods().size())];
      const bool favoured = !openings_[&method].empty() && !TakesLong(method) &&
                            method.service()->name() != "RealmService" &&
                            method.name() != "EraseProfile";
      if (favoured || mutator_.OneIn(3)) return method;
    }
  }

  static std::string FirstSpell() {
    return std::ranges::min(content::StarterCatalog()->pack().spells(), {}, &v1::Spell::level).id();
  }

  void Try(const MethodDescriptor& method, const std::string& bytes) {
    const absl::StatusOr<std::string> answer = Send(client_, method, bytes);
    const std::unique_ptr<Message> request = NewMessage(*method.input_type());
    if (!answer.ok()) {
      if (Excuses(method, answer.status())) return;
      FAIL() << method.name() << " failed with " << answer.status() << "\nfor "
             << (request->ParseFromString(bytes) ? request->ShortDebugString()
                                                 : absl::CHexEscape(bytes));
    }
    const std::unique_ptr<Message> reply = NewMessage(*method.output_type());
    ASSERT_TRUE(reply->ParseFromString(*answer)) << method.name();
    if (const auto* batch = dynamic_cast<const v1::ResolveBatchResponse*>(reply.get())) {
      for (const v1::BatchResult& result : batch->results()) {
        EXPECT_TRUE(!result.has_error() || Excuses(method, FromProto(result.error())))
            << result.ShortDebugString();
      }
    }
    mutator_.Learn(*reply);
    ++successes_[method.name()];
    std::vector<std::string>& examples = examples_[&method];
    if (examples.size() == kExamplesKept) examples.erase(examples.begin());
    examples.push_back(bytes);
  }

  // An error must blame the request, and give a reason of its own.
  static bool Excuses(const MethodDescriptor& method, const absl::Status& error) {
    switch (error.code()) {
      case absl::StatusCode::kInvalidArgument:
      case absl::StatusCode::kNotFound:
      case absl::StatusCode::kAlreadyExists:
      case absl::StatusCode::kFailedPrecondition:
      case absl::StatusCode::kAborted:
      case absl::StatusCode::kOutOfRange:
        return ReasonOf(error) != absl::StatusCodeToString(error.code());
      case absl::StatusCode::kDeadlineExceeded:
      case absl::StatusCode::kResourceExhausted:
        return TakesLong(method);
      default:
        return false;
    }
  }

  Mutator mutator_;
  const Client client_;
  Successes& successes_;
  std::string digest_;
  size_t restore_at_ = 0;
  size_t steps_ = 0;
  std::map<const MethodDescriptor*, std::vector<std::string>> openings_;
  std::map<const MethodDescriptor*, std::vector<std::string>> examples_;
};

TEST(Fuzz, NoRequestCrashesTheServerOrSpoilsTheAudit) {
  // Its complaints about damaged bytes.
  const google::protobuf::LogSilencer silencer;
  e2e::Server server({"--database-url", storage::NewTestDatabase()});
  Successes successes;
  for (int number = 0; number < kRealms && !HasFailure(); ++number) {
    SCOPED_TRACE(absl::StrFormat("seed %d, realm %d", e2e::ChosenSeed(), number));
    Fuzzer fuzzer(server, number, successes);
    for (int scene = 0; scene < kScenesPerRealm && !HasFailure(); ++scene) {
      fuzzer.Open(scene);
      for (int i = 0; i < kCallsPerScene && !HasFailure(); ++i) fuzzer.Step();
    }
    const e2e::Exit audit = e2e::RunArbiter(
        {"audit", "--server", server.address(), "--realm", fuzzer.client().realm_id()});
    EXPECT_EQ(audit.code, 0) << audit.out << audit.err;
  }
  // This also sees the streams and the long calls that failed after the fuzzer had left them.
  EXPECT_EQ(server.Metric("arbiter_calls_total", {"code=\"INTERNAL\""}), 0);
  const e2e::Exit exit = server.Stop();
  EXPECT_EQ(exit.code, 0) << exit.err.substr(exit.err.size() -
                                             std::min<size_t>(exit.err.size(), 8000));
  if (HasFailure()) return;

  for (const MethodDescriptor* method : AllMethods()) {
    EXPECT_GT(successes[method->name()], 0) << method->name() << " needs an opening";
  }
}

}  // namespace
}  // namespace arbiter::fuzz
