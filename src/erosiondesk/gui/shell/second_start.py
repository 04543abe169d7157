"""How a second start of the program reaches the first: a local socket, which takes one line."""

import hashlib
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtNetwork import QLocalServer, QLocalSocket

from erosiondesk import local_files
from erosiondesk.office_location import OfficeLocation, parse_location

_WAIT_MS = 1000
#: The first start may still be opening its window, as after two double-clicks.
_PATIENCE_S = 10


def hand_over(location: OfficeLocation | None) -> bool:
    """Ask the first start to raise its window and open `location`. False if it does not answer."""
    socket = QLocalSocket()
    until = time.monotonic() + _PATIENCE_S
    socket.connectToServer(_server_name())
    while not socket.waitForConnected(_WAIT_MS):
        if time.monotonic() > until:
            return False
        time.sleep(0.1)
        socket.connectToServer(_server_name())
    address = location.resolve() if isinstance(location, Path) else location
    socket.write(f"{address or ''}\n".encode())
    socket.waitForBytesWritten(_WAIT_MS)
    socket.disconnectFromServer()
    return True


class Listener:
    """Listens for a second start of the program."""

    def __init__(self, on_second_start: Callable[[OfficeLocation | None], object]) -> None:
        """`on_second_start` is called with the office that the second start named, if any."""
        self._on_second_start = on_second_start
        self._server = QLocalServer()
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        QLocalServer.removeServer(_server_name())  # A crash may have left its socket behind.
        self._server.listen(_server_name())
        self._server.newConnection.connect(self._accept_connection)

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
