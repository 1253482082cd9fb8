from collections.abc import Callable, Iterator
from typing import Any

from arbiter.v1.journal_service_pb2 import WatchEntriesRequest, WatchEntriesResponse

from arbiter_client.errors import ArbiterError
from arbiter_client.retries import RetryPolicy, Tries


class Watch:
    """Follows the journal, and after a lost connection goes on from where it was."""

    def __init__(
        self, open_stream: Callable[..., Any], start: WatchEntriesRequest, policy: RetryPolicy
    ) -> None:
        self._open, self._request, self._policy = open_stream, start, policy
        self._stream: Any = None
        self._cancelled = False

    def cancel(self) -> None:
        """Ends the loop over it, from any thread."""
        self._cancelled = True
        if self._stream is not None:
            self._stream.cancel()

    def __iter__(self) -> Iterator[WatchEntriesResponse]:
        tries: Tries | None = Tries(self._policy)
        while not self._cancelled:
            stream = self._stream = self._open(self._request)
            try:
                for message in stream:
                    self._request.cursor = message.cursor
                    tries = None
                    if message.HasField("entry"):
                        yield message
            except ArbiterError as error:
                if not error.unanswered:
                    raise
                if not self._cancelled:
                    tries = tries or Tries(self._policy)
                    tries.after(error)
            finally:
                stream.cancel()
