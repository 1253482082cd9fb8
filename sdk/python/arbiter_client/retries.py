import copy
import random
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import grpc

from arbiter_client.errors import ArbiterError

# These have no request id, and a second call would not give the first one's answer.
_UNREPEATABLE = ("/CreateKey", "/CreateRealm", "/PushPack")


@dataclass(frozen=True)
class RetryPolicy:
    #: The seconds that a call may take with all its tries.
    deadline: float = 60
    #: Those that the first try may take. They double after each that times out.
    try_timeout: float = 5


def new_request_id() -> str:
    return str(uuid.uuid4())


def with_request_id(path: str, request: Any) -> Any:
    """The request with an id of its own, if it needs one to be sent again."""
    # A token stands in for the id, and the journal's requests name the entry to read.
    has_one = getattr(request, "request_id", True) or getattr(request, "proposal_token", False)
    if has_one or ".JournalService/" in path:
        return request
    # The caller may use its request again, for another call.
    request = copy.copy(request)
    request.request_id = new_request_id()
    return request


class Tries:
    """Keeps the time of one call's tries."""

    def __init__(self, policy: RetryPolicy) -> None:
        self._give_up = time.monotonic() + policy.deadline
        self._timeout = policy.try_timeout
        self._longest_pause = 0.05

    def after(self, error: ArbiterError) -> None:
        """Waits until the next try is due, or raises the error if there is to be none."""
        pause = random.uniform(self._longest_pause / 2, self._longest_pause)
        if time.monotonic() + pause >= self._give_up:
            raise error from None
        if error.code == grpc.StatusCode.DEADLINE_EXCEEDED:
            self._timeout *= 2
        self._longest_pause = min(2 * self._longest_pause, 2)
        time.sleep(pause)

    def call(self, path: str, send: Callable[[float], Any]) -> Any:
        repeatable = not path.endswith(_UNREPEATABLE)
        while True:
            left = self._give_up - time.monotonic()
            try:
                return send(min(self._timeout, left) if repeatable else left)
            except grpc.RpcError as failure:
                error = ArbiterError.of_call(failure)
            if not (error.unanswered if repeatable else error.reason == "OVERLOADED"):
                raise error
            self.after(error)
