"""The scenario of scenario_test.py, in Python's SDK. Usage: scenario.py TARGET REALM KEY"""

import math
import sys
from collections.abc import Callable
from typing import Any

import arbiter.v1
from arbiter_client import Arbiter, ArbiterError, RetryPolicy, pages

v1: Any = arbiter.v1
target, realm, key = sys.argv[1:]
client = Arbiter(target, realm=realm, key=key, policy=RetryPolicy(try_timeout=1))
progression = client.progression


def failure(work: Callable[[], object]) -> Any:
    try:
        work()
    except ArbiterError as error:
        return error


def grant(item: str) -> Any:
    return v1.GrantItemsRequest(profile_id="ada", stacks=[{"item_id": item, "count": 3 * 10**9}])


def xp(request_id: str) -> None:
    progression.GrantXp(
        v1.GrantXpRequest(request_id=request_id, profile_id="ada", skill="magic", xp=1)
    )


for name in ("ada", "bran", "cleo"):
    progression.CreateProfile(v1.CreateProfileRequest(profile_id=name, archetype="hero"))

garnets = grant("garnet")
progression.GrantItems(garnets)
progression.GrantItems(garnets)
progression.GrantItems(grant("wyrm_scale"))
bag = progression.GetProfile(v1.GetProfileRequest(profile_id="ada")).profile.bag
print("granted", *(stack.count for stack in bag[-2:]))

unknown = failure(lambda: progression.GetProfile(v1.GetProfileRequest(profile_id="é")))
blank = failure(lambda: progression.GetProfile(v1.GetProfileRequest()))
print("errors", unknown.code.value[0], unknown.reason, unknown.facts["field"], blank.field)

tick = client.tick()
swing = v1.ResolveAttackRequest(attacker={"id": "bran"}, defender={"archetype": "dummy"})
first, second = tick.add(swing), tick.add(swing)
tick.send()
early = failure(second.get)
print("tick", len(first.get().strikes), early.reason, math.ceil(early.retry_delay.total_seconds()))

user = {"archetype": "ember_adept", "stats": {"aim": {"number_value": 100}}}
preview = client.abilities.PreviewAbility(
    v1.PreviewAbilityRequest(user=user, ability_id="lunge", targets=[{"archetype": "fen_wisp"}])
)
used = client.abilities.UseAbility(v1.UseAbilityRequest(proposal_token=preview.proposal_token))
print("ability", f"{sum(preview.targets[0].hp.chances):.3f}", used.user.state.pools["focus"])

listed = pages(progression.ListProfiles, v1.ListProfilesRequest(page_size=2))
print("pages", *("+".join(each.profile_id for each in page.profiles) for page in listed))

reused, both, gains = v1.GrantXpRequest(skill="ranged", xp=1), client.tick(), []
for reused.profile_id in ("ada", "bran"):
    gains.append(both.add(reused))
both.send()
print("reused", *(gain.get().xp[0].profile_id for gain in gains))

fight = v1.AutoAttackRequest(attacker={"id": "cleo"}, defender={"archetype": "dummy", "ref": "it"})
for event in client.combat.AutoAttack(fight):
    print("stream", len(event.swing.strikes))
    break
input("left\n")

watched = []
xp("before")
for message in client.watch(from_oldest=True):
    watched.append(message.entry.request_id)
    if watched[-1] == "after":
        break
    if watched[-1] == "before":
        input("restart\n")
        xp("after")
print("watched", "each once" if len(watched) == len(set(watched)) else watched)

hasty = Arbiter(target, realm=realm, key=key, policy=RetryPolicy(deadline=0.3))
late = failure(
    lambda: hasty.progression.DeleteProfile(v1.DeleteProfileRequest(profile_id="black-hole"))
)
print(
    "deadline",
    late.code.value[0],
    "unanswered" if late.unanswered else "answered",
    len(late.request_id),
)
