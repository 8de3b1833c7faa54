"""Serves client/web with a mock of the game and of the server, to stage what the real ones seldom do."""

import json
import mimetypes
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .network import VISITOR_ADDRESS
from .page import Page
from .server import FILES, ROOT, Json

WEB = ROOT / "client/web"
POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
# An empty module, padded by a custom section of 2^21 bytes.
MODULE = b"\0asm\1\0\0\0" + b"\0\x80\x80\x80\x01" + bytes(1 << 21)


def room(
    name: str, map_name: str, *names: str, mode: str = "", seats: int = 16, campaign: bool = False
) -> Json:
    fields = {"name": name, "mode": mode or name, "map": map_name, "campaign": campaign}
    return fields | {"players": len(names), "max_players": seats, "names": list(names)}


def report(page: Page, **status: object) -> None:
    """Has the mock of the game send a status."""
    page.browser.js("report(arguments[0])", status)


def open_ready(page: Page, url: str) -> None:
    page.open(url)
    page.wait_for_status(state="ready")
    page.wait_for_text("#rooms", "Assault")


class MockSite(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__((VISITOR_ADDRESS, 0), _Handler)
        self.url = f"http://{VISITOR_ADDRESS}:{self.server_port}/"
        rooms = [
            room("assault", "yard"),
            room("deathmatch", "foundry", "Ada", "Grace", "Linus"),
            room("flight", "sky", "Amelia"),
            room("crypt", "first-steps"),
            room("campaign", "sky", mode="flight", campaign=True),
        ]
        self.info: Json = {"name": "Friday night", "version": 2, "password": False, "rooms": rooms}
        self.app = "app/1"
        self.module = MODULE
        self.is_down = False
        self.cuts_download = False
        self.may_finish_download = threading.Event()
        """While this is clear, a download waits at half of the module."""
        self.may_finish_download.set()
        self.pages: dict[str, str] = {}
        """More pages, by their paths."""
        self.requests: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self) -> None:
        self.may_finish_download.set()
        self.shutdown()
        self.server_close()

    def content(self, path: str) -> bytes | None:
        if path == "/":
            page = (WEB / "index.html").read_text().replace("{{app}}", self.app).replace("{{fonts}}", "")
            return page.replace("{{wasm_bytes}}", str(len(self.module))).encode()
        if path == "/v1/info":
            return json.dumps(self.info).encode()
        if path in self.pages:
            return self.pages[path].encode()
        files = {file.name: file for file in WEB.iterdir()} | {"sortie.js": FILES / "mock-game.js"}
        name = path.removeprefix(f"/{self.app}/")
        if name == "sortie_bg.wasm":
            return self.module
        return files[name].read_bytes() if name in files else None


class _Handler(BaseHTTPRequestHandler):
    server: MockSite

    def do_GET(self) -> None:
        site = self.server
        site.requests.append(self.path)
        if site.is_down:
            return
        body = site.content(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(self.path)[0] or "text/html")
        self.send_header("Content-Length", str(len(body)))
        if self.path not in site.pages:
            self.send_header("Content-Security-Policy", POLICY)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        if self.path.endswith(".wasm"):
            site.may_finish_download.wait()
            if site.cuts_download:
                return
        self.wfile.write(body[len(body) // 2 :])

    def log_message(self, format: str, *arguments: object) -> None:
        pass
