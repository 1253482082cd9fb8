from datetime import timedelta

import grpc
from google.rpc import error_details_pb2, status_pb2

_CODES = {code.value[0]: code for code in grpc.StatusCode}
_LOST = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)


class ArbiterError(Exception):
    """Why a call failed, or why a command in a batch was refused. Branch on `reason`."""

    def __init__(self, status: status_pb2.Status) -> None:
        super().__init__(status)
        info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
        bad = error_details_pb2.BadRequest()
        for detail in status.details:
            for known in (info, retry, bad):
                detail.Unpack(known)
        self.code: grpc.StatusCode = _CODES[status.code]
        self.message: str = status.message
        #: Such as "OUT_OF_AMMO". Empty if no answer came from Arbiter.
        self.reason: str = info.reason
        #: Such as range_cm.
        self.facts: dict[str, str] = dict(info.metadata)
        #: The field at fault, if the error names one.
        self.field: str | None = next((each.field for each in bad.field_violations), None)
        #: How long until the rules would allow it, if that is known.
        self.retry_delay: timedelta | None = (
            retry.retry_delay.ToTimedelta() if retry.HasField("retry_delay") else None
        )
        #: The id under which the call was sent, which may be one that the SDK made.
        self.request_id = ""

    @classmethod
    def of_call(cls, error: grpc.RpcError) -> "ArbiterError":
        whole = dict(error.trailing_metadata() or ()).get("grpc-status-details-bin")
        if whole:
            return cls(status_pb2.Status.FromString(whole))
        return cls(status_pb2.Status(code=error.code().value[0], message=error.details()))

    @property
    def unanswered(self) -> bool:
        """No answer was reached, or it was lost. The same request may be sent again."""
        return self.code in _LOST or self.reason == "OVERLOADED"

    def __str__(self) -> str:
        return f"{self.reason or self.code.name}: {self.message}"
