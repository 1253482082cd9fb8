#ifndef ARBITER_RULES_KIT_SCENE_H_
#define ARBITER_RULES_KIT_SCENE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "arbiter/v1/journal.pb.h"
#include "base/decision.h"
#include "base/digest.h"
#include "base/parts.h"
#include "base/rows.h"
#include "base/status_macros.h"
#include "base/units.h"
#include "rules/core/dice/live_dice.h"
#include "rules/core/items/containers.h"
#include "rules/kit/attached_tails.h"
#include "rules/kit/context.h"
#include "rules/kit/ruleset.h"

namespace arbiter {

// The steps of a game's own rules after which a call starts no more of them, since they run within
// a transaction.
inline constexpr int64_t kMostStepsOfCall = 2'000'000;

// What can be known of a request without the pack or a row.
struct Admission {
  // Signs the realm's proposals.
  Digest secret{};
  // Empty if the caller chose none.
  std::string request_id;
  std::optional<absl::Time> time;
  std::optional<uint64_t> seed;
  std::string reason;
  std::string place;
  std::vector<RowKey> rows;
  bool writes = false;
  // The id is given by a proposal or an undone entry: a refusal does not use it up, and it alone
  // decides unstored dice.
  bool proposed = false;
};

// All that a rule may see and touch: rows, the pack, the time, dice, and a log of consequences.
//
// Edits go to a draft, which is dropped if the rule refuses or only reads. So a rule changes things
// as it goes, and may refuse at any point.
//
// A rule may ask for a row that the request did not name. If it is not loaded the call fails, the
// rule passes the error on, and it runs again with that row and the same dice. The same goes
// for a container, an earlier pack and long work, so a rule never waits.
//
// A State is any message with a `version` and an `update_time`. For profiles, use profiles.h.
class Scene {
 public:
  // While it lasts, the scene's time and dice are those of something that was due earlier.
  class Flashback {
   public:
    Flashback(Scene& scene, absl::Time time, Dice& dice)
        : scene_(scene),
          time_(std::exchange(scene.now_, time)),
          dice_(std::exchange(scene.stand_in_, &dice)) {
      ++scene_.flashbacks_;
    }
    Flashback(const Flashback&) = delete;
    Flashback& operator=(const Flashback&) = delete;
    ~Flashback() {
      scene_.now_ = time_;
      scene_.stand_in_ = dice_;
      --scene_.flashbacks_;
    }

   private:
    Scene& scene_;
    const absl::Time time_;
    Dice* const dice_;
  };

  // All that it is given must outlive it.
  Scene(Rulesets rulesets, const Rows& rows, const Context& context, const Admission& admission,
        absl::Time now, int ruleset_version = 1, bool stored = true)
      : rulesets_(rulesets),
        rows_(rows),
        context_(context),
        admission_(admission),
        time_of_command_(now),
        ruleset_version_(ruleset_version),
        stored_(stored) {}

  Rulesets rulesets() const { return rulesets_; }
  const Context& context() const { return context_; }
  const Catalog& catalog() const { return context_.catalog; }
  const Digest& secret() const { return admission_.secret; }
  const std::string& request_id() const { return admission_.request_id; }
  // The realm's time.
  absl::Time now() const { return now_; }
  const Seed& seed() const { return seed_; }
  // False for a command that only reads.
  bool writes() const { return admission_.writes; }
  // Whether the call names a row. One that does not touches no database, and so may ask for none.
  bool stored() const { return stored_; }
  // Of the command's own ruleset: the present one, or in a replay, the entry's.
  int ruleset_version() const { return ruleset_version_; }

  // Whether the command must refuse this profile if it is frozen: it acts, or acts on it by name.
  bool BarsIfFrozen(absl::string_view profile_id) const {
    return writes() && !serves_frozen_ &&
           absl::c_linear_search(admission_.rows, RowKey::Of<v1::Profile>(profile_id));
  }
  void ServeFrozen() { serves_frozen_ = true; }

  // Whether it replays an entry of release 1.0.0, and so must leave out what has been corrected.
  bool under_first_rules() const { return context_.rules_version == 1; }
  // The game's name for where the command happens. What was due earlier has none.
  absl::string_view place() const {
    return flashbacks_ == 0 ? admission_.place : absl::string_view();
  }

  // Stream 0 of seed().
  Dice& dice() { return stand_in_ != nullptr ? *stand_in_ : dice_; }
  // Makes dice() roll from a battle's own secret instead.
  void RollFrom(const Seed& secret, uint64_t stream) {
    dice_ = LiveDice(secret, stream);
    stand_in_ = nullptr;
  }
  // For rolls that the rule narrates itself: stream 1 of seed(), or the dice of a flashback.
  Dice& narrated_dice() {
    if (flashbacks_ > 0) return dice();
    if (context_.narrated_dice != nullptr) return *context_.narrated_dice;
    return narrated_dice_ ? *narrated_dice_ : narrated_dice_.emplace(seed_, /*stream=*/1);
  }

  // How many flashbacks it is in.
  int flashbacks() const { return flashbacks_; }
  // The profiles that were loaded in one, and so are up to date only as of then.
  std::set<std::string>& left_behind() { return left_behind_; }

  v1::Consequences& log() { return log_; }
  // For the reply. With any event in it, the journal keeps the rows and not only a snapshot.
  v1::Due& due() { return due_; }
  // Adds the earliest next_due_time of the profiles that it has edited to due().
  void NoteNextDueTime();

  // The steps of a game's own rules, of which a batch has a budget.
  int64_t steps() const { return steps_; }
  void TakeSteps(int64_t steps) { steps_ += steps; }
  // The refusal that follows is the fault of the pack. It is counted, and its entry keeps what is
  // needed to explain it.
  void BlamePack(const Counter& counter) { blame_ = &counter; }

  void Count(const Counter& counter, double amount = 1, int label_value = 0) {
    counts_.push_back({&counter, label_value, amount});
  }

  // The pack that a battle or a run started with, which lasts as long as the scene.
  absl::StatusOr<const Catalog*> PackOf(const std::string& digest);

  // The result of `work`, which would hold a transaction for too long, and so is done outside it.
  // It must own all that it uses, and `inputs` must be a digest of all that.
  template <typename Result>
  absl::StatusOr<Result> WorkOut(const Digest& inputs,
                                 std::function<absl::StatusOr<Result>(const Pause&)> work) {
    WorkedOut* const done = context_.worked_out;
    if (done == nullptr) return work(absl::OkStatus);
    if (done->inputs == inputs) return std::any_cast<Result>(done->result);
    return Await({.work = [=](const Pause& pause) {
      ASSIGN_OR_RETURN(Result result, work(pause));
      *done = {inputs, std::move(result)};
      return absl::OkStatus();
    }});
  }

  // For a read whose reply is long in the making: what `work` gives, off the serving threads, takes
  // the place of what this returns. It must own all that it uses but the catalog.
  template <typename Reply>
  absl::StatusOr<Reply> AnswerWith(std::function<absl::StatusOr<Reply>(const Pause&)> work) {
    if (context_.long_answer == nullptr) return work(absl::OkStatus);
    *context_.long_answer = [work = std::move(work)](const Pause& pause) -> Answer {
      ASSIGN_OR_RETURN(Reply reply, work(pause));
      return std::make_unique<Reply>(std::move(reply));
    };
    return Reply();
  }

  // Asks for several rows at once, which saves running again for each.
  template <typename State>
  absl::Status Need(const auto& ids) {
    absl::Status status;
    for (const auto& id : ids) status.Update(CheckLoaded(RowKey::Of<State>(id)));
    return status;
  }

  // Null if there is no such row.
  template <typename State>
  absl::StatusOr<const State*> Find(absl::string_view id) {
    RowKey key = RowKey::Of<State>(id);
    RETURN_IF_ERROR(CheckLoaded(key));
    const auto* state = static_cast<const State*>(draft_.Find(key));
    seen_[std::move(key)] = nullptr;
    return state;
  }

  // As Find, but NOT_FOUND if there is none. `field` is where the request has the id.
  template <typename State>
  absl::StatusOr<const State*> Read(absl::string_view id, absl::string_view field) {
    ASSIGN_OR_RETURN(const State* state, Find<State>(id));
    if (state == nullptr) return NoSuchRow(RowKey::Of<State>(id), field);
    return state;
  }

  // As Find, but only the part that `trim` copies, so that the journal need keep no more.
  template <typename State>
  absl::StatusOr<std::optional<State>> Glance(absl::string_view id, State (*trim)(const State&)) {
    RowKey key = RowKey::Of<State>(id);
    RETURN_IF_ERROR(CheckLoaded(key));
    const auto* state = static_cast<const State*>(draft_.Find(key));
    if (state == nullptr) {
      seen_[std::move(key)] = nullptr;
      return std::nullopt;
    }
    State part = trim(*state);
    *part.mutable_update_time() = state->update_time();
    seen_.try_emplace(std::move(key), Clone(part));
    return part;
  }

  // As Read, for changing. The first edit of a row raises its version and moves its time.
  template <typename State>
  absl::StatusOr<State*> Edit(absl::string_view id, absl::string_view field) {
    const RowKey key = RowKey::Of<State>(id);
    RETURN_IF_ERROR(CheckLoaded(key));
    const bool is_first = !draft_.InLayer(key);
    auto* state = static_cast<State*>(draft_.Edit(key));
    seen_[key] = nullptr;
    if (state == nullptr) return NoSuchRow(key, field);
    if (!is_first) return state;
    if (writes()) Touch(*state);
    if constexpr (std::is_same_v<State, v1::Profile>) units_edited_ += UnitsIn(*state);
    return state;
  }

  // A stored profile comes without its bag, bank and cold storage. This adds one to a profile that
  // the rule is editing, unless it is there. holdings.h has the usual cases.
  absl::Status Load(v1::Profile& profile, v1::Container container) {
    return tails_.Load(profile, container);
  }
  // Loads any container that may hold this instance, and rules it out for the others.
  absl::Status LookFor(v1::Profile& profile, const std::string& instance_id) {
    return tails_.LookFor(profile, instance_id);
  }

  template <typename State>
  bool HasEdited(absl::string_view id) const {
    return draft_.InLayer(RowKey::Of<State>(id));
  }

  // Adds a row at version 1, or fails with ALREADY_EXISTS.
  template <typename State>
  absl::StatusOr<State*> Create(absl::string_view id, absl::string_view field, State state = {}) {
    ASSIGN_OR_RETURN(const State* taken, Find<State>(id));
    if (taken != nullptr) return RowExists(RowKey::Of<State>(id), field);
    auto row = std::make_unique<State>(std::move(state));
    State* const created = row.get();
    Touch(*created);
    draft_.Put(RowKey::Of<State>(id), std::move(row));
    return created;
  }

  // Deletes a row that the rule has read.
  template <typename State>
  void Erase(absl::string_view id) {
    draft_.Put(RowKey::Of<State>(id), nullptr);
  }

  // What an earlier command of the batch left of an unstored side, or null.
  const v1::RefState* Recall(absl::string_view ref);
  void Remember(v1::RefState side) { refs_.push_back(std::move(side)); }

  // The numbers behind an attack's dice. If nobody dies, the journal keeps these and not the rows.
  void KeepSnapshot(v1::ExchangeSnapshot snapshot) { snapshot_ = std::move(snapshot); }

  // The rest is for whoever runs the rule, once it has returned.

  const std::vector<RowKey>& missing() const { return missing_; }
  const std::vector<PartKey>& missing_parts() const { return tails_.missing(); }
  const std::optional<Errand>& errand() const { return errand_; }
  // What the rule counted, and what follows from its log.
  std::vector<Increment> TakeCounts();

  // Moves what the rule saw and did into `entry`. Fails if the units that its profiles have gained
  // are not those of its log, which only a faulty rule or a corrupt stack can bring about.
  absl::Status Record(const Message& request, const Message& reply, v1::JournalEntry& entry);

  const Counter* blame() const { return blame_; }
  void RecordInputs(const Message& request, const Message& reply, v1::JournalEntry& entry);
  bool changed_rows() const { return !draft_.layer_empty(); }
  Rows TakeChanges() { return std::move(draft_); }
  std::vector<v1::RefState> TakeRefs() { return std::move(refs_); }

 private:
  static absl::Status NoSuchRow(const RowKey& key, absl::string_view field);
  static absl::Status RowExists(const RowKey& key, absl::string_view field);

  absl::Status CheckLoaded(const RowKey& key);
  absl::Status Await(Errand errand);

  void Touch(auto& state) const {
    state.set_version(state.version() + 1);
    if (time_of_command_ > FromProto(state.update_time())) {
      *state.mutable_update_time() = ToProto(time_of_command_);
    }
  }

  const Rulesets rulesets_;
  const Rows& rows_;
  const Context& context_;
  const Admission& admission_;
  const absl::Time time_of_command_;
  const int ruleset_version_;
  const bool stored_;
  const Seed seed_ = admission_.seed ? SeedFrom(*admission_.seed) : context_.seed;
  absl::Time now_ = time_of_command_;
  bool serves_frozen_ = false;
  int flashbacks_ = 0;
  std::set<std::string> left_behind_;
  Rows draft_{&rows_};
  AttachedTails tails_{rows_};
  // What the profiles that it has edited held before, besides the containers attached since.
  uint64_t units_edited_ = 0;
  LiveDice dice_{seed_};
  Dice* stand_in_ = context_.dice;
  std::optional<LiveDice> narrated_dice_;
  std::vector<std::shared_ptr<const Catalog>> earlier_packs_;
  std::vector<Increment> counts_;
  std::optional<Errand> errand_;
  v1::Consequences log_;
  v1::Due due_;
  int64_t steps_ = 0;
  const Counter* blame_ = nullptr;
  std::optional<v1::ExchangeSnapshot> snapshot_;
  std::vector<v1::RefState> refs_;
  std::vector<RowKey> missing_;
  // Each row that the rule looked at: the part that it saw, or null for all of it.
  std::map<RowKey, std::unique_ptr<Message>> seen_;
};

// Makes `time` the next_due_time of a profile or a reply, unless it has an earlier one.
void NoteDueAt(const google::protobuf::Timestamp& time, auto& owner) {
  if (owner.has_next_due_time() && FromProto(owner.next_due_time()) <= FromProto(time)) return;
  *owner.mutable_next_due_time() = time;
}

// Names a row in a journal entry.
void AddRowVersion(const RowKey& key, int64_t version, v1::JournalEntry& entry);

}  // namespace arbiter

#endif  // ARBITER_RULES_KIT_SCENE_H_
