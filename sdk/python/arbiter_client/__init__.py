"""The client of Arbiter. Its messages are in `arbiter.v1`."""

from arbiter_client.client import Arbiter, pages
from arbiter_client.errors import ArbiterError
from arbiter_client.retries import RetryPolicy, new_request_id
from arbiter_client.tick import Pending, Tick

__all__ = ["Arbiter", "ArbiterError", "Pending", "RetryPolicy", "Tick", "new_request_id", "pages"]
