from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import grpc

from arbiter_client.errors import ArbiterError
from arbiter_client.retries import RetryPolicy, Tries, with_request_id

_OPTIONS = [
    ("grpc.lb_policy_name", "round_robin"),
    # By default gRPC looks a name up at most every 30 s, and may wait 2 minutes to reconnect.
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A new call would use a connection that has gone silent, unless a ping finds that out.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.max_receive_message_length", 64 << 20),
]


def _checked(path: str, request: Any) -> Any:
    """gRPC would send another RPC's request, and a removal could be read as a grant."""
    wanted = path.rpartition("/")[2] + "Request"
    if type(request).__name__ != wanted:
        raise TypeError(f"this call takes a {wanted}, not a {type(request).__name__}")
    return request


class Stream(Iterator[Any]):
    """The responses of a call, which ends with `cancel`, or once nothing refers to this."""

    def __init__(self, call: Any) -> None:
        self._call = call

    def __next__(self) -> Any:
        try:
            return next(self._call)
        except grpc.RpcError as failure:
            raise ArbiterError.of_call(failure) from None

    def cancel(self) -> None:
        """Any thread may call it. The reader then gets an error with the code CANCELLED."""
        self._call.cancel()

    def __del__(self) -> None:
        self.cancel()


class Channel:
    """What the generated stubs call. It adds the headers, the retries and the typed errors."""

    def __init__(
        self,
        target: str,
        credentials: grpc.ChannelCredentials | None,
        headers: list[tuple[str, str]],
        policy: RetryPolicy,
    ) -> None:
        self._plain = (
            grpc.secure_channel(target, credentials, _OPTIONS)
            if credentials
            else grpc.insecure_channel(target, _OPTIONS)
        )
        self._headers = headers
        self._policy = policy

    def close(self) -> None:
        self._plain.close()

    def unary_unary(self, path: str, **codecs: Any) -> Callable[..., Any]:
        send = self._plain.unary_unary(path, **codecs)

        def call(request: Any, timeout: float | None = None) -> Any:
            request = with_request_id(path, _checked(path, request))
            tries = Tries(replace(self._policy, deadline=timeout or self._policy.deadline))
            try:
                return tries.call(path, lambda seconds: send(request, seconds, self._headers))
            except ArbiterError as error:
                error.request_id = getattr(request, "request_id", "")
                raise

        return call

    def unary_stream(self, path: str, **codecs: Any) -> Callable[..., Stream]:
        send = self._plain.unary_stream(path, **codecs)
        return lambda request, timeout=None: Stream(
            send(_checked(path, request), timeout, self._headers)
        )

    def stream_stream(self, path: str, **codecs: Any) -> Callable[..., Stream]:
        send = self._plain.stream_stream(path, **codecs)
        return lambda requests, timeout=None: Stream(send(requests, timeout, self._headers))
