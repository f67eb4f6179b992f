"""Serve a draft of the book on 127.0.0.1, renew it on each save, and tell the browser to reload.

The draft lies in _build/preview. Its builder is a process of its own, which no mistake in the
project can take the server down with, and which starts anew when its settings or code change.
"""

import asyncio
import json
import os
import shutil
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import Scope
from starlette.websockets import WebSocket, WebSocketDisconnect
from watchfiles import awatch

from chapter.run.inside.files import is_private

SCRIPT = Path(__file__).with_name("preview.js")
EMPTY = '<!DOCTYPE html><html lang="de"><meta charset="utf-8"><title>Vorschau</title><body>'
EMPTY += "<p>Diese Seite gibt es im Entwurf noch nicht."
READ_ONCE = (".yml", ".yaml", ".toml", ".bib", ".html")  # by the builder, like its own code


class Preview:
    def __init__(self, root: Path) -> None:
        self.root, self.folder = root, root / "_build" / "preview"
        self.builder: Any = None
        self.state: dict[str, Any] = {"draft": "", "busy": True, "problems": []}
        self.browsers: set[WebSocket] = set()
        self.saved, self.restart = asyncio.Event(), False

    async def watch(self) -> None:
        def matters(_: object, path: str) -> bool:
            return not any(map(is_private, Path(path).relative_to(self.root).parts))

        async for changes in awatch(self.root, watch_filter=matters, debounce=300, step=20):
            for path in (Path(path) for _, path in changes):
                self.restart |= path.suffix in READ_ONCE or "_ext" in path.parts
            self.saved.set()

    async def renew(self) -> None:
        while True:
            await self.tell(busy=True)
            if self.restart:
                self.restart = False
                await self.stop_builder()
            answer = await self.build()
            if answer.get("ended"):
                await self.stop_builder()
            print("\n\n".join(answer["problems"]) or "Der Entwurf ist aktuell.", flush=True)
            await self.tell(busy=False, problems=answer["problems"], draft=os.urandom(8).hex())
            await self.saved.wait()
            self.saved.clear()

    async def build(self) -> dict[str, Any]:
        path = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
        self.builder = self.builder or await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "chapter.run.draft", self.root, self.folder),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, path))},
            limit=2**26,
        )
        self.builder.stdin.write(b"\n")
        crashed = {"problems": ["Der Bau brach ab. Die Ursache steht im Terminal."], "ended": True}
        line = await self.builder.stdout.readline()
        return json.loads(line) if line else crashed

    async def stop_builder(self) -> None:
        if builder := self.builder:
            self.builder = None
            with suppress(ProcessLookupError):
                builder.terminate()
            await builder.communicate()

    async def tell(self, **news: Any) -> None:
        self.state |= news
        messages = (browser.send_json(self.state) for browser in self.browsers)
        await asyncio.gather(*messages, return_exceptions=True)

    async def greet(self, browser: WebSocket) -> None:
        if browser.headers.get("origin") != f"http://{browser.headers['host']}":
            return await browser.close()  # another site's script
        await browser.accept()
        self.browsers.add(browser)
        with suppress(WebSocketDisconnect):
            await browser.send_json(self.state)
            await browser.receive_text()
        self.browsers.remove(browser)

    @asynccontextmanager
    async def running(self, app: Starlette) -> AsyncIterator[None]:
        shutil.rmtree(self.folder / "html", ignore_errors=True)
        (self.folder / "html").mkdir(parents=True)
        tasks = [asyncio.create_task(self.watch()), asyncio.create_task(self.renew())]
        yield
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.stop_builder()


class Pages(StaticFiles):
    """The draft's files, never cached, with the preview's script in each page."""

    def __init__(self, preview: Preview) -> None:
        super().__init__(directory=preview.folder / "html", html=True, check_dir=False)
        self.preview = preview

    def is_not_modified(self, *_: object) -> bool:
        return False

    async def get_response(self, path: str, scope: Scope) -> Response:
        try:
            response = await super().get_response(path, scope)
        except HTTPException as error:
            response = self.page(EMPTY, error.status_code)
        if isinstance(response, FileResponse) and response.media_type == "text/html":
            response = self.page(Path(response.path).read_text("utf-8"), 200)
        response.headers["cache-control"] = "no-cache"
        return response

    def page(self, html: str, status: int) -> Response:
        script = f'<script data-draft="{self.preview.state["draft"]}">{SCRIPT.read_text("utf-8")}'
        return HTMLResponse(f"{html}{script}</script>", status)


def main(root: Path, port: int) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        sys.exit(
            f"Der Port {port} ist nicht frei ({error.strerror}). "
            "Wählen Sie einen anderen, mit --port N oder make preview PORT=N."
        )
    preview = Preview(root)
    app = Starlette(
        routes=[WebSocketRoute("/_vorschau", preview.greet), Mount("/", Pages(preview))],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        lifespan=preview.running,
    )
    print(f"Vorschau: http://127.0.0.1:{listener.getsockname()[1]}/ (Ende mit Strg+C)", flush=True)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
