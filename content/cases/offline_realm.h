#ifndef ARBITER_CONTENT_CASES_OFFLINE_REALM_H_
#define ARBITER_CONTENT_CASES_OFFLINE_REALM_H_

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "arbiter/v1/balance_service.pb.h"
#include "arbiter/v1/realm.pb.h"
#include "base/decision.h"
#include "base/status_macros.h"
#include "rules/core/catalog/catalog.h"
#include "rules/core/dice/dice.h"
#include "rules/kit/context.h"

namespace arbiter::content {

// Answers calls that name no stored fighter, as a server would. Its clock stands still until told.
class OfflineRealm {
 public:
  // It pauses before each call, and all through a forecast.
  OfflineRealm(const Catalog& catalog, Pause pause);

  template <typename Reply>
  absl::StatusOr<Reply> Call(const Message& request, Dice* dice = nullptr,
                             Narration* narration = nullptr) const {
    ASSIGN_OR_RETURN(const std::unique_ptr<Message> reply, Ask(request, dice, narration));
    return std::move(dynamic_cast<Reply&>(*reply));
  }

  absl::StatusOr<v1::ForecastResponse> Forecast(const v1::ForecastRequest& request) const;

  void Wait(absl::Duration time) { now_ += time; }

 private:
  Answer Ask(const Message& request, Dice* dice, Narration* narration) const;
  Context context() const { return {.catalog = catalog_, .realm = realm_, .server_time = now_}; }

  const Catalog& catalog_;
  const Pause pause_;
  v1::Realm realm_;
  absl::Time now_ = absl::FromCivil(absl::CivilYear(2000), absl::UTCTimeZone());
};

}  // namespace arbiter::content

#endif  // ARBITER_CONTENT_CASES_OFFLINE_REALM_H_
