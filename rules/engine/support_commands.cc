// Taking XP away, and freezing a profile.

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "arbiter/v1/support_service.pb.h"
#include "base/errors.h"
#include "base/units.h"
#include "rules/core/death/pipeline.h"
#include "rules/core/progression/skills.h"
#include "rules/kit/activities.h"
#include "rules/kit/profiles.h"
#include "rules/kit/table.h"
#include "rules/kit/words.h"

namespace arbiter {
namespace {

absl::StatusOr<v1::RemoveXpResponse> RemoveXp(const v1::RemoveXpRequest& request, Scene& scene) {
  const Catalog& catalog = scene.catalog();
  if (!catalog.HasSkill(request.skill())) return NotFound("skill", "skill", request.skill());
  ASSIGN_OR_RETURN(v1::Profile* const profile, LoadSubject(request, scene));
  const int64_t wanted = request.has_xp() ? request.xp() * kThousand : request.milli_xp();
  const int64_t lost =
      LoseXp(*profile, request.skill(), wanted, v1::CAUSE_REMOVAL, catalog, scene.log());
  if (lost < wanted) {
    return Refusal("NOT_ENOUGH_XP",
                   absl::StrCat(Quoted(request.profile_id()), " has only ", Decimal(lost), " ",
                                request.skill(), " XP"),
                   {{"milli_xp", absl::StrCat(lost)}});
  }
  RETURN_IF_ERROR(RunDue(*profile, scene));
  v1::RemoveXpResponse reply;
  *reply.mutable_skill() = SkillOf(*profile, request.skill());
  return reply;
}

absl::StatusOr<v1::FreezeProfileResponse> FreezeProfile(const v1::FreezeProfileRequest& request,
                                                        Scene& scene) {
  if (request.has_end_time() && FromProto(request.end_time()) <= scene.now()) {
    return BadField("end_time", absl::StrCat("must be after the realm's present time, which is ",
                                             TimeText(ToProto(scene.now()))));
  }
  ASSIGN_OR_RETURN(v1::Profile* const profile, LoadSubject(request, scene));
  v1::FreezeProfileResponse reply;
  reply.mutable_freeze()->set_reason(request.reason());
  if (request.has_end_time()) *reply.mutable_freeze()->mutable_end_time() = request.end_time();
  *profile->mutable_freeze() = reply.freeze();

  // Or the game, in throwing the player out, would kill them for leaving a fight.
  EndCombat(*profile);
  CallEach(scene.rulesets(), &Ruleset::disconnected, *profile);
  Leave(*profile);
  return reply;
}

absl::StatusOr<v1::UnfreezeProfileResponse> UnfreezeProfile(
    const v1::UnfreezeProfileRequest& request, Scene& scene) {
  ASSIGN_OR_RETURN(v1::Profile* const profile, LoadSubject(request, scene));
  v1::UnfreezeProfileResponse reply;
  reply.set_was_frozen(profile->has_freeze());
  profile->clear_freeze();
  return reply;
}

}  // namespace

void AddSupportCommands(CommandTable& table) {
  table.Add(v1::ROLE_SUPPORT, RemoveXp);
  table.Add(v1::ROLE_SUPPORT, FreezeProfile);
  table.Add(v1::ROLE_SUPPORT, UnfreezeProfile);
}

}  // namespace arbiter
