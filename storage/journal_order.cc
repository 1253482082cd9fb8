#include "storage/journal_order.h"

#include "base/status_macros.h"

namespace arbiter::storage {

// In both queries other realms' entries count towards the limit, which bounds the work for a quiet
// realm too.
absl::StatusOr<FetchedEntries> FetchAfter(Connection& connection, RealmKey realm,
                                          JournalPlace place, JournalPlace present, int32_t limit) {
  constexpr char kZeroed[] = R"sql(
      SELECT realm, request, ordinal, 0 AS place,
             (SELECT body FROM arbiter.journal j
              WHERE (j.realm, j.request) = (z.realm, z.request) AND j.ordinal = z.ordinal
                AND $1::int4 IN (0, z.realm)) AS body
      FROM arbiter.zeroed_entries z WHERE ordinal > $2::int8 ORDER BY ordinal LIMIT $3::int4)sql";
  // Statistics from before a restore lead the planner to sort all that it finds, so look no further
  // than a stretch can reach.
  constexpr char kOthers[] = R"sql(
      SELECT realm, request, ordinal, xid AS place,
             CASE WHEN $1::int4 IN (0, realm) THEN body END AS body
      FROM arbiter.journal
      WHERE xid >= $2::int8::text::xid8 AND (xid > $2::text::xid8 OR ordinal > $3::int8)
        AND xid < $4::int8::text::xid8
        AND xid <= (SELECT coalesce(max(xid), $2::text::xid8)
                    FROM (SELECT xid FROM arbiter.journal WHERE xid > $2::text::xid8
                          ORDER BY xid LIMIT $5::int4) AS ahead)
      ORDER BY xid, ordinal LIMIT $5::int4)sql";
  if (place.xid == 0) {
    ASSIGN_OR_RETURN(
        FetchedEntries zeroed,
        FetchEntries(connection, SelectEntries(kZeroed, "ordinal"), limit, realm, place.ordinal));
    zeroed.more = true;
    if (!zeroed.entries.empty()) return zeroed;
    place = {.xid = 1};
  }
  return FetchEntries(connection, SelectEntries(kOthers, "place, ordinal"), limit, realm, place.xid,
                      place.ordinal, present.xid);
}

}  // namespace arbiter::storage
