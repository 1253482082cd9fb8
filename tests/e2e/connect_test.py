"""The HTTP port, held to the Connect protocol by a client that has only HTTP and JSON."""

import http.client
import json
import os
import random
import re
import socket
import struct

import grpc
import pytest

from tests.python.harness import Host, Server, run, wait_for


@pytest.fixture(scope="module")
def host():
    with Host() as started:
        started.call("ProgressionService/CreateProfile", profile_id="ada", archetype="hero")
        yield started


def post(server, rpc, body, content_type="application/json", **headers):
    connection = http.client.HTTPConnection(server.http, timeout=60)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(
        "POST", f"/arbiter.v1.{rpc}", body, {"Content-Type": content_type, **headers}
    )
    return connection.getresponse()


def framed(request):
    body = json.dumps(request).encode()
    return struct.pack(">BI", 0, len(body)) + body


def stream(server, rpc, body, **headers):
    """Gives each message, and lastly that which ends the stream."""
    with post(server, rpc, body, "application/connect+json", **headers) as reply:
        assert (reply.status, reply.getheader("Content-Type")) == (200, "application/connect+json")
        while head := reply.read(5):
            flags, length = struct.unpack(">BI", head)
            message = json.loads(reply.read(length))
            yield {"end": message} if flags == 2 else message


def watch(server, **headers):
    messages = stream(server, "JournalService/WatchEntries", framed({}), **headers)
    assert "cursor" in next(messages)
    return messages


def ending_of(messages):
    return list(messages)[-1]["end"]["error"]["details"][0]["reason"]


def test_a_stream_ends_with_an_empty_object(host):
    *_, tally, end = stream(host, "JournalService/AuditRealm", framed({}))
    assert tally["tally"]["profiles"] == "1" and end == {"end": {}}


def test_a_watch_gets_large_entries_and_outlasts_the_idle_timeout(host):
    with Server(["--database-url", host.database_url(), "--http-timeout=1s"]) as server:
        messages = watch(server)
        with socket.create_connection(server.http.split(":"), timeout=60) as idle:
            assert idle.recv(1) == b""
        host.call("ProgressionService/SetProfileData", profile_id="ada", data="AAAA" * 20_000)
        assert len(next(messages)["entry"]["request"]["data"]) == 80_000
        assert server.stop() == 0
        assert ending_of(messages) == "SHUTTING_DOWN"


def test_a_stream_ends_when_its_client_leaves_its_deadline_passes_or_its_key_is_revoked(host):
    messages = watch(host, Connection="close")
    assert host.metric("arbiter_open_streams") == 1
    messages.close()
    wait_for("the stream to end", lambda: host.metric("arbiter_open_streams") == 0)

    late = stream(host, "JournalService/WatchEntries", framed({}), Connect_Timeout_Ms="100")
    assert ending_of(late) == "DEADLINE_EXCEEDED"

    made = host.call("KeyService/CreateKey", role="ROLE_READ")
    messages = watch(host, Authorization=f"Bearer {made['secret']}")
    host.call("KeyService/RevokeKey", key_id=made["key"]["keyId"])
    assert ending_of(messages) == "KEY_INVALID"


@pytest.mark.parametrize(
    "body, reason",
    [
        (b"{}", "MALFORMED_REQUEST"),
        (framed({}) * 2, "MALFORMED_REQUEST"),
        (framed({"attacker": {"id": "ada"}})[:-1], "MALFORMED_REQUEST"),
        (framed({"request_id": "x" * 70_000}), "REQUEST_TOO_LARGE"),
        (framed({"attacker": {"id": "nobody"}, "defender": {"id": "ada"}}), "PROFILE_NOT_FOUND"),
    ],
    ids=range(5),
)
def test_a_bad_request_ends_its_stream(host, body, reason):
    assert ending_of(stream(host, "CombatService/AutoAttack", body)) == reason


def test_buf_curl_reads_a_stream(host, tmp_path):
    buf = f"{os.environ['ARBITER_TEST_TOOLS']}/buf"
    url = f"http://{host.http}/arbiter.v1.JournalService/AuditRealm"
    assert '"tally"' in run(
        buf, "curl", "--schema=proto/arbiter.binpb", url, env={"HOME": str(tmp_path)}
    )


def test_a_reason_is_read_in_one_way_wherever_the_error_is(host):
    grant = {"profile_id": "nobody", "skill": "melee", "xp": 1}
    alone = json.load(post(host, "ProgressionService/GrantXp", json.dumps(grant)))
    batch = host.call("CombatService/ResolveBatch", commands=[{"grant_xp": grant}])
    for error in (alone, batch["results"][0]["error"]):
        assert error["details"][0]["reason"] == "PROFILE_NOT_FOUND"
        assert error["details"][0]["metadata"] == {"field": "profile_id"}


@pytest.mark.parametrize(
    "command, field, fault",
    [
        ('{"stack": []}', ".stack", "there is no such field"),
        ('{"stacks": [{"count": "é\\"n"}]}', ".stacks[0].count", '"é\\"n" is no int64'),
        ('{"stacks": [{"count": 1.5}]}', ".stacks[0].count", "1.5 is no int64"),
        ('{"to": "BAG"}', ".to", '"BAG" is no arbiter.v1.Container'),
        ('{"time": "noon"}', ".time", "Invalid time format: noon"),
        ('{"profile_id": {}}', ".profile_id", "cannot be an object"),
        ('{"profile_id": ["ada"]}', ".profile_id", "cannot be a list"),
        ('{"stacks": [{}, {"count": 1 2}]}', ".stacks[1].count", 'is not JSON at "2}]}}]}"'),
        ('{"reason": "unended', ".reason", "is not JSON where the text ends"),
    ],
)
def test_a_parse_error_names_its_field(host, command, field, fault):
    body = '{"commands": [{}, {"grant_items": %s}]}' % command
    error = json.load(post(host, "CombatService/ResolveBatch", body.encode()))
    field = "commands[1].grant_items" + field
    assert error["message"].startswith(f"{field}: {fault}")
    assert error["details"][0]["reason"] == "MALFORMED_REQUEST"
    assert error["details"][1]["fieldViolations"][0]["field"] == field


def test_damaged_json_always_gets_a_reason(host):
    fighter = {"archetype": "é" * 30, "stats": {"a)b": 1}, "state": {"auras": [{"stacks": 1}]}}
    sound = json.dumps(
        {"user": fighter, "time": "2030-01-01T00:00:00Z"}, ensure_ascii=False
    ).encode()
    dice = random.Random(1)
    for _ in range(2000):
        body = bytearray(sound)
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(body))
            body[at : at + dice.randint(0, 3)] = dice.choices(
                b"{}[]\",:\\'^\n0\xff\xc3", k=dice.randint(0, 2)
            )
        error = json.load(post(host, "AbilityService/UseAbility", bytes(body)))
        assert error["message"] and error["details"][0]["reason"] != "INTERNAL", body


def test_an_empty_object_is_an_empty_list_and_a_byte_order_mark_is_nothing(host):
    state = '{"bag": { }, "skills": {}, "stats": {}, "fighter": {"auras": {}}}'
    body = '\ufeff{"profile_id": "bare", "initialState": %s}' % state
    reply = json.load(post(host, "ProgressionService/CreateProfile", body.encode()))
    assert "bag" not in reply["profile"]
    grant = '{"profile_id": "bare", "stacks": %s}'
    error = json.load(post(host, "ProgressionService/GrantItems", grant % "{}"))
    assert error["message"] == "stacks: is required"
    assert post(host, "ProgressionService/GrantItems", grant % '{"item_id": "coin"}').status == 200


def test_a_refusal_of_a_path_or_a_header_is_counted(host):
    post(host, "RealmService/GetRelm", "{}")
    post(host, "RealmService/GetRealm", "{}", Content_Encoding="gzip")
    post(host, "RealmService/GetRealm", "{}", "text/plain")
    post(host, "RealmService/GetRealm", "{}", Origin="null")
    reasons = ("UNIMPLEMENTED", "MALFORMED_REQUEST", "CROSS_ORIGIN")
    assert [host.metric("arbiter_http_refusals_total", reason) for reason in reasons] == [2, 1, 1]


def test_both_versions_of_reflection_give_the_same_services_and_find_a_symbol(host):
    def ask(version, field, text):
        path = f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
        with grpc.insecure_channel(host.grpc) as channel:
            [reply] = channel.stream_stream(path)(iter([bytes([field << 3 | 2, len(text)]) + text]))
        return reply

    def services(version):
        return sorted(re.findall(rb"(?:arbiter|grpc)\.[\w.]+", ask(version, 7, b"*")))

    assert services("v1") == services("v1alpha") and b"arbiter.v1.LabService" in services("v1")
    assert b"arbiter/v1/options.proto" in ask("v1", 4, b"arbiter.v1.CombatService.Engage")
    assert b"has nothing of that name" in ask("v1", 4, b"arbiter.v1.Nothing")
