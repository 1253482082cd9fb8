#include "content/cases/offline_realm.h"

#include "base/errors.h"
#include "base/field_rules.h"
#include "rules/engine/balance/simulator.h"
#include "rules/engine/call.h"
#include "rules/engine/commands.h"

namespace arbiter::content {
namespace {

absl::Status NothingIsStored() {
  return BadField("id", "no profile is stored here: give an archetype");
}

}  // namespace

OfflineRealm::OfflineRealm(const Catalog& catalog, Pause pause)
    : catalog_(catalog), pause_(std::move(pause)) {
  realm_.set_clock(v1::CLOCK_SERVER);
  realm_.set_pack_digest(catalog.digest());
}

absl::StatusOr<v1::ForecastResponse> OfflineRealm::Forecast(
    const v1::ForecastRequest& request) const {
  std::vector<RowKey> named;
  RETURN_IF_ERROR(CheckRequest(request, &named));
  if (!named.empty()) return NothingIsStored();
  return balance::Forecast(request, context(), Rows(), Effort(pause_));
}

Answer OfflineRealm::Ask(const Message& request, Dice* dice, Narration* narration) const {
  RETURN_IF_ERROR(pause_());
  ASSIGN_OR_RETURN(const auto call,
                   arbiter::Call::Admit(BuiltInCommands(), Clone(request), /*secret=*/{}, "case"));
  Context told = context();
  told.narrated_dice = dice;
  told.narration = narration;
  if (!call.rows().empty()) return NothingIsStored();
  Decision decision = call.Decide(Rows(), PastEntries(), told);
  if (!decision.missing.empty()) return NothingIsStored();
  return std::move(decision.answer);
}

}  // namespace arbiter::content
