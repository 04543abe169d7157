"""One window per user: starting the program again raises the window that is already open."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtNetwork import QLocalServer, QLocalSocket

from erosiondesk import local_files
from erosiondesk.office_location import OfficeLocation, parse_location

_WAIT_MS = 1000


class OneWindow:
    """A local socket server that listens for a second start of the program."""

    def __init__(self, on_second_start: Callable[[OfficeLocation | None], object]) -> None:
        """`on_second_start` is called with the office that the second start named, if any."""
        self._on_second_start = on_second_start
        self._server = QLocalServer()
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        QLocalServer.removeServer(_server_name())  # A crash may have left its socket behind.
        self._server.listen(_server_name())
        self._server.newConnection.connect(self._accept_connection)

    @staticmethod
    def is_open_already(location: OfficeLocation | None) -> bool:
        """Whether the program is already running. If so, it is sent `location` to open."""
        socket = QLocalSocket()
        socket.connectToServer(_server_name())
        if not socket.waitForConnected(_WAIT_MS):
            return False
        address = location.resolve() if isinstance(location, Path) else location
        socket.write(f"{address or ''}\n".encode())
        socket.waitForBytesWritten(_WAIT_MS)
        socket.disconnectFromServer()
        return True

    def close(self) -> None:
        self._server.close()

    def _accept_connection(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.readyRead.connect(partial(self._read, socket))
        self._read(socket)

    def _read(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            address = bytes(socket.readLine().data()).decode().removesuffix("\n")
            socket.deleteLater()
            self._on_second_start(parse_location(address) if address else None)


def _server_name() -> str:
    return f"ErosionDesk-{hashlib.sha256(bytes(local_files.folder())).hexdigest()[:16]}"
