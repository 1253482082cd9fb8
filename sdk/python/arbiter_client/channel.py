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
    # So that a quiet watch notices a connection that has gone.
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.max_receive_message_length", 64 << 20),
]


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
            request = with_request_id(path, request)
            tries = Tries(replace(self._policy, deadline=timeout or self._policy.deadline))
            return tries.call(path, lambda seconds: send(request, seconds, self._headers))

        return call

    def unary_stream(self, path: str, **codecs: Any) -> Callable[..., Iterator[Any]]:
        return self._streaming(self._plain.unary_stream(path, **codecs))

    def stream_stream(self, path: str, **codecs: Any) -> Callable[..., Iterator[Any]]:
        return self._streaming(self._plain.stream_stream(path, **codecs))

    def _streaming(self, open_stream: Callable[..., Any]) -> Callable[..., Iterator[Any]]:
        def call(request: Any, timeout: float | None = None) -> Iterator[Any]:
            stream = open_stream(request, timeout, self._headers)
            try:
                yield from stream
            except grpc.RpcError as failure:
                raise ArbiterError.of_call(failure) from None
            finally:
                stream.cancel()

        return call
