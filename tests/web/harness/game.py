"""The real game on the real server, as one visitor plays it."""

from .page import Page
from .server import Json, Server
from .waiting import wait_for


class Game:
    def __init__(self, page: Page, server: Server) -> None:
        self.page = page
        self.browser = page.browser
        self.screen = page.screen
        self.server = server
        self.name = "Ada"

    def join(self, room: str, name: str = "Ada") -> None:
        self.name = name
        self.page.play(name, room)
        self.page.wait_for_status(state="playing", phase="playing")

    def leave(self) -> None:
        """Stops watching, or has the host send everyone away. Either brings the page's rooms back."""
        if self.page.is_shown("#watch") or self.page.status().get("state") == "watching":
            self.page.follow("#nothing")
        for player in self.server.admin("status")["players"]:
            if player["kind"] == "person":
                self.server.admin("kick", str(player["id"]))
        self.page.wait_for_status(state="ready")

    def seat(self) -> Json:
        """The server's view of this player."""
        return self.server.player(self.name)

    def points(self) -> int:
        return int(self.seat().get("points", 0))

    def wait_for_transport(self, transport: str) -> None:
        wait_for(f"play over {transport}", lambda: self.seat().get("transport") == transport)

    def interruptions(self) -> int:
        """How often the server has lost this player, or taken them back."""
        return sum(len(self.server.events(event, player=self.name)) for event in ("lost", "resumed", "left"))

    def walk_out_of_the_crypt(self) -> None:
        """Steps to the door with real keys, until the server scores it. Nothing but those keys can."""
        assert self.points() == 0
        # A lone player's points are gone moments after the win, as the next level follows. The log keeps them.
        wins_before = self._scored_rounds()

        def step() -> bool:
            self.screen.press("d")
            self.page.wait_for_frames(2)
            return self.points() > 0 or self._scored_rounds() > wins_before

        wait_for("the knight to reach the door", step)

    def _scored_rounds(self) -> int:
        return sum(bool(event.get("points")) for event in self.server.events("round over", best=self.name))
