import copy
import re
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import grpc
from arbiter.v1.ability_service_pb2_grpc import AbilityServiceStub
from arbiter.v1.balance_service_pb2_grpc import BalanceServiceStub
from arbiter.v1.combat_service_pb2 import ResolveBatchRequest
from arbiter.v1.combat_service_pb2_grpc import CombatServiceStub
from arbiter.v1.death_service_pb2_grpc import DeathServiceStub
from arbiter.v1.dungeon_service_pb2_grpc import DungeonServiceStub
from arbiter.v1.journal_service_pb2 import WatchEntriesRequest
from arbiter.v1.journal_service_pb2_grpc import JournalServiceStub
from arbiter.v1.key_service_pb2_grpc import KeyServiceStub
from arbiter.v1.lab_service_pb2_grpc import LabServiceStub
from arbiter.v1.party_service_pb2_grpc import PartyServiceStub
from arbiter.v1.progression_service_pb2_grpc import ProgressionServiceStub
from arbiter.v1.realm_service_pb2_grpc import RealmServiceStub
from arbiter.v1.server_service_pb2_grpc import ServerServiceStub
from arbiter.v1.support_service_pb2_grpc import SupportServiceStub
from arbiter.v1.venture_service_pb2_grpc import VentureServiceStub

from arbiter_client.channel import Channel
from arbiter_client.retries import RetryPolicy
from arbiter_client.tick import Tick
from arbiter_client.watch import Watch

Page = TypeVar("Page")


class Arbiter:
    """A client of one realm, which threads may share.

    Each call gets a request id, and is sent again until it has an answer or its deadline passes.
    Every failure is an ArbiterError.
    """

    def __init__(
        self,
        target: str = "127.0.0.1:50051",
        *,
        realm: str = "",
        key: str = "",
        credentials: grpc.ChannelCredentials | None = None,
        policy: RetryPolicy = RetryPolicy(),
    ) -> None:
        key = key.strip()
        # Or the error of gRPC would quote it.
        if re.search("[^!-~]", key):
            raise ValueError("the key has a character that no key has")
        headers = {"arbiter-realm": realm, "authorization": key and f"Bearer {key}"}
        channel = Channel(
            target, credentials, [each for each in headers.items() if each[1]], policy
        )
        self._channel = channel
        self._policy = policy
        self._watches: weakref.WeakSet[Watch] = weakref.WeakSet()
        self.abilities = AbilityServiceStub(channel)
        self.balance = BalanceServiceStub(channel)
        self.combat = CombatServiceStub(channel)
        self.death = DeathServiceStub(channel)
        self.dungeon = DungeonServiceStub(channel)
        self.journal = JournalServiceStub(channel)
        self.keys = KeyServiceStub(channel)
        self.lab = LabServiceStub(channel)
        self.party = PartyServiceStub(channel)
        self.progression = ProgressionServiceStub(channel)
        self.realms = RealmServiceStub(channel)
        self.server = ServerServiceStub(channel)
        self.support = SupportServiceStub(channel)
        self.venture = VentureServiceStub(channel)

    def close(self) -> None:
        for watch in list(self._watches):
            watch.cancel()
        self._channel.close()

    def tick(self, **options: Any) -> Tick:
        """The options are ResolveBatch's request_id, time and all_or_nothing."""
        return Tick(self.combat.ResolveBatch, ResolveBatchRequest(**options))

    def watch(self, **start: Any) -> Watch:
        """It starts from a `cursor`, `from_oldest`, or where the journal is at its first read."""
        watch = Watch(self.journal.WatchEntries, WatchEntriesRequest(**start), self._policy)
        self._watches.add(watch)
        return watch


def pages(call: Callable[[Any], Page], request: Any) -> Iterator[Page]:
    """Gives each page of a list in turn. A page may be empty and not be the last."""
    request = copy.copy(request)
    while True:
        page = call(request)
        yield page
        request.page_token = getattr(page, "next_page_token")
        if not request.page_token:
            return
