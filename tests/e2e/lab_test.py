"""LabService, at its edges. tests/console has its everyday use."""

import base64
import json

import pytest

from tests.python.harness import ARBITER, Host, Program, run, wait_for


@pytest.fixture(scope="module")
def host():
    with Host() as started:
        yield started


def draft(files):
    return {
        "files": [
            {"name": name, "content": base64.b64encode(bytes).decode()} for name, bytes in files
        ]
    }


def test_an_upload_is_read_as_its_folder_would_be(host, tmp_path):
    files = {
        "Items.TXT": "id\tsell_price\r\néclat\t3\r\n".encode("utf-16"),
        "deep/archetypes.csv": b"\xef\xbb\xbfid;max_hp\nrat;4\n",
        "notes.txt": b"to do: wolves",
        "spells.yaml.txt": b"spells: []",
        "unused.lua": b"not lua",
        "~$items.csv": b"\0",
        ".git/config.yaml": b"[",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    folder = json.loads(run(ARBITER, "content", "check", "--json", tmp_path))
    upload = host.call("LabService/CheckPack", pack=draft(files.items()))
    assert upload["digest"] == folder["digest"]
    assert [each["message"] for each in upload["problems"]] == [
        each["message"] for each in folder["problems"]
    ]
    assert upload["archetypes"] == [{"id": "rat"}]


def test_bad_sources_name_their_cause(host):
    twice = host.call("LabService/CheckPack", pack=draft([("a.yaml", b"name: a")] * 2))
    assert twice == {"problems": [{"file": "a.yaml", "message": "two files have this name"}]}
    with pytest.raises(AssertionError, match="does not go with files"):
        host.call("LabService/CheckPack", pack={"digest": "x", **draft([("a.yaml", b"")])})
    with pytest.raises(AssertionError, match="INVALID_PACK"):
        host.call("LabService/DiffPacks", pack=draft([("a.yaml", b"[")]))


def test_another_realms_pack_is_not_found(host):
    realm = host.call("RealmService/CreateRealm", realm_id="secret", pack={"name": "unannounced"})[
        "realm"
    ]
    assert host.call("LabService/ExportPack", "secret", digest=realm["packDigest"])["files"]
    with pytest.raises(AssertionError, match="PACK_NOT_FOUND"):
        host.call("LabService/ExportPack", digest=realm["packDigest"])


def test_a_trial_reaches_no_stored_profile(host):
    host.call("ProgressionService/CreateProfile", profile_id="ada", archetype="hero")
    sides = {"attacker": {"id": "ada"}, "defender": {"archetype": "goblin"}}
    results = host.call(
        "LabService/TryPack", trials=[{"forecast": sides}, {"resolve_attack": sides}]
    )
    assert [each["error"]["message"] for each in results["results"]] == [
        "id: no profile is stored here: give an archetype"
    ] * 2


def test_endless_cases_hold_up_no_play_and_stop_with_their_caller(host, tmp_path):
    pack = b"abilities: [{id: hit}]\narchetypes: [{id: a, max_hp: 900}, {id: b, max_hp: 900}]"
    rules = b"function ability.hit(_, target) damage(target, roll(3, 20)) end"
    step = b"{repeat: hit, attackers: [a], defenders: [b], odds: {attackers_win: 1}}"
    cases = b"x-step: &step " + step + b"\n" + b"".join(b"c%d: *step\n" % n for n in range(50_000))
    files = [("pack.yaml", pack), ("rules.lua", rules), ("all.cases", cases)]
    (tmp_path / "request").write_text(json.dumps({"pack": draft(files)}))
    url = f"http://{host.http}/arbiter.v1.LabService/TestPack"
    with Program("curl", "--noproxy", "*", "--json", f"@{tmp_path}/request", url) as caller:
        wait_for("the cases to run", lambda: host.metric("arbiter_balance_jobs") > 0)
        host.call("ProgressionService/CreateProfile", profile_id="bran", archetype="hero")
        assert host.call("LabService/CheckPack")["name"] == "starter"
        assert caller.process.poll() is None, caller.output()
    wait_for("the work to stop", lambda: host.metric("arbiter_calls_total", 'code="CANCELLED"'))
    wait_for("its thread to be free", lambda: host.metric("arbiter_balance_jobs") == 0)
