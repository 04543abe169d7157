"""A second start on one PC raises the window that is open."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtNetwork import QLocalServer, QLocalSocket

from erosiondesk import local_files
from erosiondesk.office_location import OfficeLocation, parse_location

_WAIT_MS = 1000


class OneWindow:
    def __init__(self, wanted: Callable[[OfficeLocation | None], object]) -> None:
        """`wanted` is told which office the second start named, if any."""
        self._wanted, self._server = wanted, QLocalServer()
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        QLocalServer.removeServer(_name())  # what a crash left behind
        self._server.listen(_name())
        self._server.newConnection.connect(self._answer)

    @staticmethod
    def is_open_already(place: OfficeLocation | None) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(_name())
        if not socket.waitForConnected(_WAIT_MS):
            return False
        socket.write(f"{place.resolve() if isinstance(place, Path) else place or ''}\n".encode())
        socket.waitForBytesWritten(_WAIT_MS)
        socket.disconnectFromServer()
        return True

    def close(self) -> None:
        self._server.close()

    def _answer(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.readyRead.connect(partial(self._read, socket))
        self._read(socket)

    def _read(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            address = bytes(socket.readLine().data()).decode().removesuffix("\n")
            socket.deleteLater()
            self._wanted(parse_location(address) if address else None)


def _name() -> str:
    return f"ErosionDesk-{hashlib.sha256(bytes(local_files.folder())).hexdigest()[:16]}"
