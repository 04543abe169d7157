"""A stand-in for both weather services, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STALL = object()


def forecast(*amounts):
    """Replies for a forecast of those (interval, millimeters)."""
    values = [{"validTime": interval, "value": mm} for interval, mm in amounts]
    link = "https://elsewhere.invalid/gridpoints/MKX/1,2"
    rain = {"uom": "wmoUnit:mm", "values": values}
    return {
        "points": {"properties": {"forecastGridData": link}},
        "gridpoints": {"properties": {"quantitativePrecipitation": rain}},
    }


def days(**amounts):
    """The reply for days of June 2027, named like `june_7`."""
    rows = [[f"2027-06-{int(name[5:]):02}", amount] for name, amount in amounts.items()]
    return {"StnData": {"meta": {"name": "EXAMPLE"}, "data": rows}}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append((self.path, json.loads(body) if body else None))
        reply = self.server.replies.get(self.path.split("/")[1], 404)
        if reply is STALL:
            self.server.released.wait()
            return
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Location", "/moved")
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    do_POST = do_GET

    def log_message(self, *args):
        pass


@contextmanager
def running():
    """Its `replies` has, by the first part of a path, JSON, bytes, an HTTP status or `STALL`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.replies, server.asked, server.released = {}, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
