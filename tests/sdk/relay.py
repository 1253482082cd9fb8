"""A network that loses replies."""

import contextlib
import socket
import threading


class Relay:
    """Passes connections on to a port of loopback, and meddles with replies that hold a word."""

    def __init__(
        self, port: int, cut: list[bytes], hold: list[bytes], never: bytes, mute: bytes
    ) -> None:
        """Each word of `cut` ends a connection. One of `hold` comes too late, and `never` never.

        The first connection to bring `mute` stays open, and carries no more.
        """
        self.cut, self.hold, self.mute = cut, hold, mute
        self._asked, self._holding = threading.Semaphore(0), threading.Lock()
        self._port, self._never = port, never
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with client, contextlib.suppress(OSError):
            with socket.create_connection(("127.0.0.1", self._port)) as server:
                replies = threading.Thread(target=self._pass, args=[server, client, True])
                replies.start()
                self._pass(client, server, False)
                replies.join()

    def _pass(self, source: socket.socket, sink: socket.socket, is_reply: bool) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 20):
                if is_reply and self.cut and self.cut[0] in data:
                    self.cut.pop(0)
                    break
                if is_reply and self.mute and self.mute in data:
                    self.mute = b""
                    while source.recv(1 << 20):
                        pass
                    break
                if is_reply and self.hold and self.hold[0] in data:
                    self._hold_back()
                elif not is_reply and self.hold and self.hold[0] in data:
                    self._asked.release()
                if self._never not in data:
                    sink.sendall(data)
        for end in (source, sink):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _hold_back(self) -> None:
        """Returns once the client has given up on the reply, and has sent its request again."""
        with self._holding:
            if self.hold and self._asked.acquire() and self._asked.acquire(timeout=30):
                self.hold.pop(0)
