"""The loopback server. Only a page that was opened at the printed address can use it."""

import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.requests import Request as HttpRequest
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from pipeline.publish.sitting import Sitting
from pipeline.web.session import PageRequest, Session

HEADERS = {"Cache-Control": "no-store", "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff"}


def _application(session: Session, host: str, token: str) -> Starlette:
    """The web application for one review.

    It does one thing at a time, and writes the reports once a step's reply is on its way.
    """
    turn = threading.Lock()

    def publish() -> None:
        with turn:
            session.sitting.publish()

    def is_ours(request: HttpRequest) -> bool:
        has_token = secrets.compare_digest(request.path_params["token"].encode(), token.encode())
        origin = request.headers.get("origin", None if request.method == "POST" else f"http://{host}")
        return has_token and request.headers.get("host") == host and origin == f"http://{host}"

    async def answer(request: HttpRequest) -> Response:
        if not is_ours(request):
            return PlainTextResponse("Open the address that `docfresh review --web` printed.", 403, HEADERS)
        body = await request.body()
        try:
            with turn:
                if request.method == "POST":
                    reply = session.answer(PageRequest.model_validate_json(body))
                    return JSONResponse(reply.model_dump(), headers=HEADERS, background=BackgroundTask(publish))
                return HTMLResponse(session.page(), headers=HEADERS)
        except ValidationError:
            return PlainTextResponse("That is no request of the review page.", 400, HEADERS)

    return Starlette(routes=[Route("/{token}/", answer, methods=["GET", "POST"])])


def serve(sitting: Sitting, sheets: Sequence[str], announce: Callable[[str], None], opens_a_browser: bool) -> None:
    """Serve the review on a free loopback port until interrupted. `announce` is given its address."""
    with suppress(KeyboardInterrupt), socket.create_server(("127.0.0.1", 0)) as listener:
        host, token = f"127.0.0.1:{listener.getsockname()[1]}", secrets.token_urlsafe(24)
        application = _application(Session(sitting, sheets), host, token)
        server = uvicorn.Server(uvicorn.Config(application, log_level="error", lifespan="off", ws="none"))
        announce(address := f"http://{host}/{token}/")
        if opens_a_browser:  # a terminal's browser does not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run([listener])
