#include "storage/economy.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/units.h"
#include "storage/advisory_locks.h"
#include "storage/amounts.h"
#include "storage/in_steps.h"
#include "storage/page.h"
#include "storage/snapshot.h"

namespace arbiter::storage {
namespace {

// A row for each gainer would cost a write for each attack. So each step adds one row for each
// good, and when an hour has this many they are merged into one.
constexpr int32_t kRowsToMerge = 32;
// Past this, a merge drops the least gainers, and takes as much as the greatest of those had from
// all others, as in the summary of Misra and Gries. Whoever keeps gaining more than that is never
// lost.
constexpr size_t kMostGainersKept = 20'000;

constexpr size_t kGainersShown = 10;
constexpr size_t kGoodsShown = 10;
// What a report may read of the gains, among all its goods.
constexpr int32_t kMostRowsRead = 5000;
constexpr int32_t kMostBytesRead = 1 << 21;

constexpr int64_t kSecondsPerHour = 3600;

using Gains = absl::flat_hash_map<std::string, int64_t>;
using Ranking = std::vector<std::pair<absl::string_view, int64_t>>;

void AddTo(int64_t& sum, int64_t amount) {
  if (__builtin_add_overflow(sum, amount, &sum)) sum = INT64_MAX;
}

// Returns whether they are sound.
bool AddTo(Gains& gains, absl::string_view bytes) {
  const Amounts amounts(bytes);
  for (const auto& [id, amount] : amounts.list) AddTo(gains[id], amount);
  return amounts.sound;
}

// Equals go by their names, if `by_name`, and else in any order.
Ranking Greatest(const Gains& gains, size_t most, bool by_name = true) {
  Ranking ranking(gains.begin(), gains.end());
  const auto is_ahead = [=](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : by_name && a.first < b.first;
  };
  if (ranking.size() > most) {
    std::ranges::nth_element(ranking, ranking.begin() + static_cast<ptrdiff_t>(most), is_ahead);
    ranking.resize(most);
  }
  std::ranges::sort(ranking, is_ahead);
  return ranking;
}

std::string Packed(const Gains& gains) {
  const Ranking ranking = Greatest(gains, kMostGainersKept + 1, /*by_name=*/false);
  const int64_t dropped = ranking.size() > kMostGainersKept ? ranking.back().second : 0;
  std::string bytes;
  for (const auto& [id, amount] : ranking) {
    if (amount > dropped) AppendAmount(id, amount - dropped, bytes);
  }
  return bytes;
}

std::string NameOfGood(bool is_xp, absl::string_view id) {
  return absl::StrCat(is_xp ? "s" : "i", id);
}

void SetGood(const std::string& good, auto& message) {
  good.starts_with('s') ? message.set_skill(good.substr(1)) : message.set_item_id(good.substr(1));
}

absl::Status Merge(Connection& connection, RealmKey realm, int64_t hour, const std::string& good) {
  constexpr char kTake[] = R"sql(
      DELETE FROM arbiter.gains WHERE (realm, good, hour) = ($1::int4, $2::text, $3::int8)
      RETURNING amounts, whole)sql";
  constexpr char kPut[] = R"sql(
      INSERT INTO arbiter.gains (realm, good, hour, whole, amounts)
      VALUES ($1::int4, $2::text, $3::int8, $4::bool, $5::bytea))sql";
  ASSIGN_OR_RETURN(const ResultRows rows, connection.Execute(kTake, realm, good, hour));
  Gains gains;
  bool whole = true;
  for (const ResultRow& row : rows) whole &= AddTo(gains, row.String(0)) && row.Bool(1);
  whole &= gains.size() <= kMostGainersKept;
  return connection.Execute(kPut, realm, good, hour, whole, Bytes{Packed(gains)}).status();
}

// From the first to before the second.
using Hours = std::pair<int64_t, int64_t>;

// Each row gets an equal share of the bytes, which holds its greatest gainers.
absl::StatusOr<v1::TopGainers> TopGainersOf(Connection& connection, RealmKey realm,
                                            const std::string& good, Hours hours, int32_t share) {
  constexpr char kSql[] = R"sql(
      SELECT substring(amounts, 1, most), whole AND octet_length(amounts) <= most
      FROM (SELECT *, CASE WHEN sum(octet_length(amounts)) OVER () <= $6::int4 THEN $6
                           ELSE $6 / (count(*) OVER ())::int4 END AS most
            FROM (SELECT amounts, whole FROM arbiter.gains
                  WHERE (realm, good) = ($1::int4, $2::text) AND hour >= $3::int8 AND hour < $4::int8
                  ORDER BY hour DESC LIMIT $5::int4) AS latest) AS shared)sql";
  ASSIGN_OR_RETURN(const ResultRows rows,
                   connection.Execute(kSql, realm, good, hours.first, hours.second,
                                      kMostRowsRead / share, kMostBytesRead / share));
  Gains gains;
  bool whole = std::ssize(rows) < kMostRowsRead / share;
  for (const ResultRow& row : rows) whole &= AddTo(gains, row.String(0)) && row.Bool(1);
  v1::TopGainers top;
  SetGood(good, top);
  top.set_approximate(!whole);
  for (const auto& [id, amount] : Greatest(gains, kGainersShown)) {
    v1::Gainer& gainer = *top.add_gainers();
    gainer.set_profile_id(std::string(id));
    gainer.set_amount(amount);
  }
  return top;
}

// Adds a page of flows, and returns how much of each good they show to have been gained.
absl::StatusOr<Gains> ListFlows(Connection& connection, RealmKey realm, const std::string& good,
                                Hours hours, const PageRequest& page,
                                v1::GetEconomyResponse& response) {
  const std::string sql = absl::StrCat(
      R"sql(SELECT hour, good, cause, created, destroyed, transferred FROM arbiter.flows
            WHERE realm = $1::int4 AND hour >= $2::int8 AND hour <= $3
              AND (hour, good, cause) < ($3::int8, $4::text, $5::int8) AND )sql",
      good.empty() ? "$6::text = ''" : "good = $6::text",
      " ORDER BY hour DESC, good DESC, cause DESC LIMIT $7::int4");
  const std::string list =
      absl::StrCat("flows/", realm, "/", hours.first, "/", hours.second, "/", good);
  int64_t hour = hours.second;
  int64_t cause = 0;
  ASSIGN_OR_RETURN(const std::string before, NumbersOf(list, page.token, {&hour, &cause}));
  ASSIGN_OR_RETURN(ResultRows rows, connection.Execute(sql, realm, hours.first, hour, before, cause,
                                                       good, page.limit() + 1));
  if (std::ssize(rows) > page.limit()) {
    rows.pop_back();
    const ResultRow& last = rows.back();
    response.set_next_page_token(
        PageToken(list, absl::StrCat(last.Int(0), " ", last.Int(2), " ", last.String(1))));
  }
  Gains gained;
  for (const ResultRow& row : rows) {
    v1::Flow& flow = *response.add_flows();
    flow.mutable_hour()->set_seconds(row.Int(0) * kSecondsPerHour);
    SetGood(row.String(1), flow);
    flow.set_cause(static_cast<v1::Cause>(row.Int(2)));
    flow.set_created(row.Int(3));
    flow.set_destroyed(row.Int(4));
    flow.set_transferred(row.Int(5));
    const int64_t scale = flow.item_id().empty() ? kThousand : 1;
    const int64_t amount = std::max(flow.created(), flow.transferred());
    if (amount > 0 && flow.cause() != v1::CAUSE_CREATION)
      AddTo(gained[row.String(1)], amount / scale);
  }
  return gained;
}

}  // namespace

void EconomySums::Add(RealmKey realm, absl::Time time, std::span<const Movement> movements) {
  const int64_t hour = absl::ToUnixSeconds(time) / kSecondsPerHour;
  for (const Movement& movement : movements) {
    if (movement.amount <= 0 || !IsStorableText(movement.id)) continue;
    Good& good = goods_[{realm, hour, NameOfGood(movement.is_xp, movement.id)}];
    AddTo(good.flows[movement.cause].at(static_cast<size_t>(movement.kind)), movement.amount);
    if (movement.is_gain) AddTo(good.gains[movement.profile_id], movement.amount);
  }
}

absl::Status EconomySums::Store(Connection& connection) const {
  constexpr char kAddFlows[] = R"sql(
      INSERT INTO arbiter.flows AS f (realm, hour, good, cause, created, destroyed, transferred)
      SELECT * FROM unnest($1::int4[], $2::int8[], $3::text[], $4::int4[], $5::int8[], $6::int8[], $7::int8[])
      ON CONFLICT (realm, hour, good, cause) DO UPDATE
      SET created = least(f.created::numeric + excluded.created, $8::int8),
          destroyed = least(f.destroyed::numeric + excluded.destroyed, $8),
          transferred = least(f.transferred::numeric + excluded.transferred, $8))sql";
  // Returns those that are due to be merged.
  constexpr char kAddGains[] = R"sql(
      WITH added AS (
        INSERT INTO arbiter.gains (realm, hour, good, whole, amounts)
        SELECT * FROM unnest($1::int4[], $2::int8[], $3::text[], $4::bool[], $5::bytea[])
        RETURNING realm, hour, good)
      SELECT * FROM added a
      WHERE (SELECT count(*) + 1 FROM arbiter.gains g
             WHERE (g.realm, g.good, g.hour) = (a.realm, a.good, a.hour)) >= $6::int4)sql";
  struct Keys {
    void Add(const decltype(goods_)::key_type& key) {
      realms.Add(std::get<0>(key));
      hours.Add(std::get<1>(key));
      goods.Add(std::get<2>(key));
    }
    Array<int32_t> realms;
    Array<int64_t> hours;
    Array<absl::string_view> goods;
  };
  Keys flows;
  Array<int32_t> causes;
  std::array<Array<int64_t>, 3> amounts;
  Keys gains;
  Array<bool> whole;
  Array<Bytes> gainers;
  for (const auto& [key, good] : goods_) {
    for (const auto& [cause, by_kind] : good.flows) {
      flows.Add(key);
      causes.Add(cause);
      for (size_t kind = 0; kind < by_kind.size(); ++kind) amounts.at(kind).Add(by_kind.at(kind));
    }
    if (good.gains.empty()) continue;
    gains.Add(key);
    whole.Add(good.gains.size() <= kMostGainersKept);
    gainers.Add({Packed(good.gains)});
  }
  RETURN_IF_ERROR(connection
                      .Execute(kAddFlows, flows.realms, flows.hours, flows.goods, causes,
                               amounts[0], amounts[1], amounts[2], int64_t{INT64_MAX})
                      .status());
  ASSIGN_OR_RETURN(const ResultRows due,
                   connection.Execute(kAddGains, gains.realms, gains.hours, gains.goods, whole,
                                      gainers, kRowsToMerge));
  for (const ResultRow& row : due) {
    RETURN_IF_ERROR(
        Merge(connection, static_cast<RealmKey>(row.Int(0)), row.Int(1), row.String(2)));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::GetEconomyResponse> GetEconomy(Connection& connection, RealmKey realm,
                                                  const v1::GetEconomyRequest& request) {
  std::string good;
  if (request.has_item_id()) good = NameOfGood(/*is_xp=*/false, request.item_id());
  if (request.has_skill()) good = NameOfGood(/*is_xp=*/true, request.skill());
  Hours hours = {request.start_time().seconds() / kSecondsPerHour, INT32_MAX};
  if (request.has_end_time()) {
    const absl::Duration end = FromProto(request.end_time()) - absl::UnixEpoch();
    hours.second = absl::ToInt64Hours(absl::Ceil(end, absl::Hours(1)));
  }
  return ReadSnapshot(connection, [&]() -> absl::StatusOr<v1::GetEconomyResponse> {
    v1::GetEconomyResponse response;
    ASSIGN_OR_RETURN(Gains gained,
                     ListFlows(connection, realm, good, hours,
                               {request.page_size(), request.page_token()}, response));
    if (!request.page_token().empty()) return response;
    if (!good.empty()) gained = {{good, 0}};
    const Ranking goods = Greatest(gained, kGoodsShown);
    for (const auto& [name, amount] : goods) {
      ASSIGN_OR_RETURN(*response.add_top_gainers(),
                       TopGainersOf(connection, realm, std::string(name), hours,
                                    static_cast<int32_t>(goods.size())));
    }
    return response;
  });
}

// A merge makes its row anew, with a higher number, so that it is met again.
absl::Status RenameGainer(Connection& connection, RealmKey realm, absl::string_view profile_id,
                          absl::string_view other_id, const Pause& go_on) {
  constexpr int32_t kRowsPerStep = 50;
  constexpr char kNext[] = R"sql(
      SELECT good, hour, number, CASE WHEN position($5::bytea IN amounts) > 0 THEN amounts END, ctid
      FROM arbiter.gains
      WHERE realm = $1::int4 AND (good, hour, number) > ($2::text, $3::int8, $4::int8)
      ORDER BY good, hour, number LIMIT $6::int4)sql";
  constexpr char kPut[] = "UPDATE arbiter.gains SET amounts = $2::bytea WHERE ctid = $1::text::tid";
  std::string good;
  int64_t hour = 0;
  int64_t number = 0;
  const auto step = [&]() -> absl::StatusOr<bool> {
    RETURN_IF_ERROR(Lock(connection, Duty::kIndexing));
    ASSIGN_OR_RETURN(const ResultRows rows, connection.Execute(kNext, realm, good, hour, number,
                                                               Bytes{profile_id}, kRowsPerStep));
    for (const ResultRow& row : rows) {
      std::tie(good, hour, number) = std::tuple(row.String(0), row.Int(1), row.Int(2));
      if (row.IsNull(3)) continue;
      std::string renamed;
      const Amounts amounts(row.String(3));
      for (const auto& [id, amount] : amounts.list) {
        AppendAmount(id == profile_id ? other_id : id, amount, renamed);
      }
      RETURN_IF_ERROR(connection.Execute(kPut, row.String(4), Bytes{renamed}).status());
    }
    return std::ssize(rows) == kRowsPerStep;
  };
  return InSteps(connection, step, go_on);
}

}  // namespace arbiter::storage
