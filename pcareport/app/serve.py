"""Listening on the loopback address, for those who know the secret, and clearing up after."""

import logging
import secrets
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication

import waitress
from werkzeug import Request, Response
from werkzeug.utils import redirect

from pcareport.app.jobs import Jobs
from pcareport.app.pages import MOST_BYTES, pages
from pcareport.errors import InputError

LOOPBACK = "127.0.0.1"
THREADS = 16  # each open tab may hold two while it waits for work
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; font-src 'self' data:; img-src data:; frame-src 'self'; "
    "frame-ancestors 'self'; base-uri 'none'; form-action 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """Lets a request through only if it comes from our own page, at the secret address.

    The secret is part of the path, since a cookie would go to every port of the machine. The
    browser is started with a ticket that works once, since other users can read its command line.
    """

    def __init__(self, inner: WSGIApplication, port: int) -> None:
        self.inner = inner
        self.hosts = [f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]
        self.secret, self.ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)

    def address(self, key: str) -> str:
        return f"http://{self.hosts[0]}/{key}/"

    def __call__(self, environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        key, _, rest = environ["PATH_INFO"][1:].partition("/")
        ours = host in self.hosts and origin in (None, f"http://{host}")
        answer: WSGIApplication = Response("Use the address that pcareport app printed.", 403)
        if ours and secrets.compare_digest(key.encode(), self.secret.encode()):
            environ |= {"SCRIPT_NAME": f"/{key}", "PATH_INFO": f"/{rest}"}
            answer = self.inner
        elif ours and secrets.compare_digest(key.encode(), self.ticket.encode()):
            self.ticket = secrets.token_urlsafe(24)
            answer = redirect(f"/{self.secret}/")

        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            others = [header for header in headers if header[0] not in HEADERS]
            return start_response(status, [*others, *HEADERS.items()], *error)

        return answer(environ, start)


def serve(port: int, browser: bool) -> None:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError:
        raise InputError(f"Port {port} is taken or barred. Choose another, or --port 0.") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with (
        listener,
        tempfile.TemporaryDirectory(prefix="pcareport-app-") as folder,
        closing(Jobs(Path(folder))) as jobs,
    ):
        guard = Guard(pages(jobs), listener.getsockname()[1])
        server = waitress.create_server(
            guard, sockets=[listener], threads=THREADS, max_request_body_size=MOST_BYTES + 1
        )
        print(guard.address(guard.secret), flush=True)
        logging.getLogger("pcareport").info(
            "Keep this address to yourself. Ctrl+C ends the app, and deletes what was uploaded."
        )
        if browser:  # a browser in the terminal would not return
            ticket = guard.address(guard.ticket)
            threading.Thread(target=webbrowser.open, args=[ticket], daemon=True).start()
        server.run()
