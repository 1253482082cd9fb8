"""Finding, changing, freezing and moving a profile."""

import json
from datetime import datetime

import pytest


def test_a_part_of_an_id_finds_each_profile_once(desk):
    ids = ["ada", "adam", "Adaline", "armada", "bran", "100%_ada", "x" * 50 + "ada"]
    desk.create(*ids)

    def find(query):
        found, token = [], ""
        while True:
            page = desk.report("SearchProfiles", query=query, page_size=2, page_token=token)
            found += [profile["profileId"] for profile in page.get("profiles", [])]
            if not (token := page.get("nextPageToken", "")):
                return found

    assert find("ada")[:2] == ["ada", "adam"]
    assert sorted(find("ada")) == sorted(set(ids) - {"bran"})
    assert find("%") == find("_") == ["100%_ada"]
    assert sorted(find("")) == sorted(ids)
    assert "zed" in desk.refusal("support", "find", "zed")


def test_staff_give_and_take_items_and_xp(desk):
    desk.create("ada")
    before = desk.holdings("ada")
    goods = [["--item", "garnet", "--count", "2"], ["--skill", "melee", "--xp", "83.5"]]
    for good in goods:
        for _ in range(2):
            desk.type_in("support", "grant", "ada", *good, "--reason=owed", "--request-id", good[1])
    shown = desk.type_in("support", "show", "ada")
    assert "garnet" in shown and "83.5" in shown
    for good in goods:
        desk.type_in("support", "remove", "ada", *good, "--reason", "not owed")
    assert desk.holdings("ada") == before
    assert "only 0 melee XP" in desk.refusal(
        "support", "remove", "ada", *goods[1], "--reason=again"
    )


def test_a_change_by_staff_is_lasting_where_the_games_own_is_not(desk):
    desk.create("ada")
    xp = ["ada", "--skill=melee", "--xp=5", "--reason=owed"]
    desk.type_in("support", "grant", *xp, "--request-id=given")
    desk.type_in("support", "remove", *xp, "--request-id=taken")
    desk.type_in("support", "freeze", "ada", "--reason=a look", "--request-id=frozen")
    desk.type_in("support", "unfreeze", "ada", "--reason=cleared", "--request-id=thawed")
    desk.call("ProgressionService/GrantXp", request_id="won", profile_id="ada", skill="melee", xp=5)

    def is_lasting(request_id):
        return "lasting" in desk.call("JournalService/GetEntry", request_id=request_id)["entry"]

    assert all(map(is_lasting, ["given", "taken", "frozen", "thawed"]))
    assert not is_lasting("won")


def test_a_count_means_what_it_says(desk):
    desk.create("ada")
    grant = ["support", "grant", "ada", "--item=coin", "--reason=owed", "--count"]
    desk.type_in(*grant, "010")
    for count in ("0", "-1", "0x10", "1.5"):
        assert "--count" in desk.refusal(*grant, count)
    assert desk.count("ada") == 35


@pytest.mark.parametrize(
    "command",
    [
        ["show"],
        ["export"],
        ["luck"],
        ["freeze", "--reason=a"],
        ["erase", "--reason=a", "--confirm=nobody"],
    ],
)
def test_an_unknown_profile_is_named(desk, command):
    assert '"nobody"' in desk.refusal("support", command[0], "nobody", *command[1:])


def ranked(desk):
    board = desk.call("ProgressionService/GetLeaderboard", skill="hitpoints")
    return [line["profileId"] for line in board.get("rankings", [])]


def test_a_frozen_profile_cannot_act_or_trade_and_is_not_ranked(desk):
    desk.create("ada", "bran")
    desk.type_in("support", "freeze", "ada", "--reason", "duplicating")
    attack = {"attacker": {"id": "ada"}, "defender": {"archetype": "cinder_wyrm"}}
    moves = [
        lambda: desk.trade("ada", "bran", 1),
        lambda: desk.trade("bran", "ada", 1),
        lambda: desk.call("CombatService/ResolveAttack", **attack),
    ]
    for move in moves:
        with pytest.raises(AssertionError, match="PROFILE_FROZEN"):
            move()
    assert ranked(desk) == ["bran"]
    desk.type_in("support", "remove", "ada", "--item", "coin", "--reason", "a copy")
    desk.audit()

    desk.type_in("support", "unfreeze", "ada", "--reason", "cleared")
    assert ranked(desk) == ["ada", "bran"]
    for move in moves:
        move()


def test_a_freeze_ends_at_its_time(new_desk):
    desk = new_desk("--clock", "game")
    desk.create("ada", "bran")
    desk.trade("ada", "bran", 1, time="2030-01-01T00:00:00Z")
    desk.type_in("support", "freeze", "ada", "--reason", "for good")
    assert "--for" in desk.refusal("support", "freeze", "ada", "--until", "7d", "--reason=a week")
    assert "for good" in desk.type_in("support", "freeze", "ada", "--for", "7d", "--reason=a week")
    end = datetime.fromisoformat(desk.profile("ada")["freeze"]["endTime"])
    assert end == datetime.fromisoformat("2030-01-08T00:00:00Z")
    with pytest.raises(AssertionError, match="PROFILE_FROZEN"):
        desk.trade("ada", "bran", 1, time="2030-01-07T23:59:59Z")
    desk.trade("ada", "bran", 1, time="2030-01-08T00:00:00Z")
    assert ranked(desk) == ["ada", "bran"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_character_moves_to_another_realm_whole(new_desk, tmp_path, encoding):
    old, new = new_desk("--clock", "game"), new_desk("--clock", "game")
    old.create("ada")
    dagger = {"item_id": "copper_dagger", "instance_id": "d", "data": "aWNl", "bound": True}
    old.call("ProgressionService/GrantItems", profile_id="ada", stacks=[dagger])
    old.grant("ada", "garnet", 3, to="CONTAINER_BANK")
    old.call("ProgressionService/SetProfileData", profile_id="ada", data="cXVlc3Q=")
    old.call("DeathService/SetRespawnPoint", profile_id="ada", respawn_point="inn")
    old.kill("ada", death_policy="grave", place="mine", time="1970-02-01T00:00:00Z")
    exported = old.type_in("support", "export", "ada")
    (tmp_path / "ada.json").write_text(exported, encoding)

    new.type_in("support", "import", str(tmp_path / "ada.json"), "--reason", "a transfer")
    both = [json.loads(exported), json.loads(new.type_in("support", "export", "ada"))]
    for copy in both:
        for of_the_row in ("version", "incarnation", "createTime"):
            copy["profile"].pop(of_the_row, None)
    assert both[0] == both[1]
    assert both[1]["profile"]["archetype"] == "hero"


def test_a_save_keeps_its_archetype(desk):
    desk.create("ada")
    save = desk.profile("ada")
    desk.call("ProgressionService/CreateProfile", profile_id="copy", initial_state=save)
    assert desk.profile("copy")["archetype"] == "hero"
