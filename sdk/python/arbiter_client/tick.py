from collections.abc import Callable
from typing import Any

from arbiter.v1.combat_service_pb2 import BatchCommand, BatchResult, ResolveBatchRequest
from google.protobuf.message import Message

from arbiter_client.errors import ArbiterError
from arbiter_client.retries import new_request_id

_FIELDS = {field.message_type.name: field.name for field in BatchCommand.DESCRIPTOR.fields}


class Pending:
    """The answer to one command, once its tick has been sent."""

    def __init__(self) -> None:
        self.result: BatchResult | None = None

    def get(self) -> Any:
        """The command's reply. Raises its ArbiterError if it was refused."""
        if self.result is None:
            raise RuntimeError("the tick has not been sent")
        if self.result.HasField("error"):
            raise ArbiterError(self.result.error)
        return self.result.ListFields()[0][1]


class Tick:
    """Gathers up to 1,000 commands, which then run in order, in one commit."""

    def __init__(self, resolve: Callable[..., Any], batch: ResolveBatchRequest) -> None:
        self._resolve = resolve
        self._batch = batch
        self._batch.request_id = batch.request_id or new_request_id()
        self._pending: list[Pending] = []

    def add(self, request: Message) -> Pending:
        name = request.DESCRIPTOR.name
        if name not in _FIELDS:
            raise TypeError(f"a batch cannot hold a {name}")
        self._batch.commands.add(**{_FIELDS[name]: request})
        self._pending.append(Pending())
        return self._pending[-1]

    def send(self) -> None:
        """If it fails, it may be sent again: it keeps its id."""
        if self._pending:
            for pending, result in zip(self._pending, self._resolve(self._batch).results):
                pending.result = result
