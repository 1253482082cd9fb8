// The scenario of scenario_test.py, in the C# SDK. Usage: Scenario URL REALM KEY

using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Arbiter.V1;

using var arbiter = new ArbiterClient(args[0], args[1], args[2]) { TryTimeout = TimeSpan.FromSeconds(1) };

static void Print(params object[] parts) => Console.WriteLine(string.Join(" ", parts));

static async Task<ArbiterException> Failure(Func<Task> work)
{
    try
    {
        await work();
        return null;
    }
    catch (ArbiterException error)
    {
        return error;
    }
}

static GrantItemsRequest Grant(string item) =>
    new() { ProfileId = "ada", Stacks = { new Stack { ItemId = item, Count = 3_000_000_000 } } };

Task Xp(string id) => arbiter.GrantXpAsync(new() { RequestId = id, ProfileId = "ada", Skill = "magic", Xp = 1 });

foreach (string name in "ada bran cleo".Split()) await arbiter.CreateProfileAsync(new() { ProfileId = name, Archetype = "hero" });

var garnets = Grant("garnet");
await arbiter.GrantItemsAsync(garnets);
await arbiter.GrantItemsAsync(garnets);
await arbiter.GrantItemsAsync(Grant("wyrm_scale"));
var bag = (await arbiter.GetProfileAsync(new() { ProfileId = "ada" })).Profile.Bag;
Print("granted", bag[bag.Count - 2].Count, bag.Last().Count);

var unknown = await Failure(() => arbiter.GetProfileAsync(new() { ProfileId = "é" }));
var blank = await Failure(() => arbiter.GetProfileAsync(new()));
Print("errors", (int)unknown.Code, unknown.Reason, unknown.Facts["field"], blank.Field);

var tick = arbiter.NewTick();
var swing = new ResolveAttackRequest { Attacker = new() { Id = "bran" }, Defender = new() { Archetype = "dummy" } };
var (first, second) = (tick.Add(swing), tick.Add(swing));
await tick.SendAsync();
var early = await Failure(() => Task.FromResult(second.Get()));
Print("tick", first.Get().Strikes.Count, early.Reason, Math.Ceiling(early.RetryDelay.Value.TotalSeconds));

var preview = await arbiter.PreviewAbilityAsync(new()
{
    User = new() { Archetype = "ember_adept", Stats = { ["aim"] = 100 } },
    AbilityId = "lunge",
    Targets = { new() { Archetype = "fen_wisp" } },
});
var used = await arbiter.UseAbilityAsync(new() { ProposalToken = preview.ProposalToken });
Print("ability", FormattableString.Invariant($"{preview.Targets[0].Hp.Chances.Sum():F3}"), used.User.State.Pools["focus"]);

var paged = new List<string>();
await foreach (var page in arbiter.ListProfilesPagesAsync(new() { PageSize = 2 })) paged.Add(string.Join("+", page.Profiles.Select(each => each.ProfileId)));
Print("pages", string.Join(" ", paged));

var reused = new GrantXpRequest { Skill = "ranged", MilliXp = -1 };
reused.Xp = 1;
var both = arbiter.NewTick();
var gains = "ada bran".Split().Select(name =>
{
    reused.ProfileId = name;
    return both.Add(reused);
}).ToList();
await both.SendAsync();
Print("reused", string.Join(" ", gains.Select(gain => gain.Get().Xp[0].ProfileId)));

await foreach (var happened in arbiter.AutoAttackAsync(new() { Attacker = new() { Id = "cleo" }, Defender = new() { Archetype = "dummy", Ref = "it" } }))
{
    Print("stream", happened.Swing.Strikes.Count);
    break;
}
Print("left");
Console.ReadLine();

var watched = new List<string>();
await Xp("before");
await foreach (var message in arbiter.WatchAsync(new() { FromOldest = true }))
{
    watched.Add(message.Entry.RequestId);
    if (watched.Last() == "after") break;
    if (watched.Last() != "before") continue;
    Print("restart");
    Console.ReadLine();
    await Xp("after");
}
Print("watched", watched.Count == watched.Distinct().Count() ? "each once" : string.Join(" ", watched));

arbiter.Deadline = TimeSpan.FromMilliseconds(300);
var late = await Failure(() => arbiter.DeleteProfileAsync(new() { ProfileId = "black-hole" }));
Print("deadline", (int)late.Code, late.Unanswered ? "unanswered" : "answered", late.RequestId.Length);
