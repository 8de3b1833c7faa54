"""The fixtures of the browser tests. docs/browser.md says how to run them."""

from collections.abc import Generator, Iterator

import pytest

from harness.browser import Browser
from harness.game import Game
from harness.mock_site import MockSite
from harness.network import LINK, Network, isolate
from harness.page import Page
from harness.server import FILES, ROOT, Server
from harness.waiting import checking_while_waiting

# A software renderer pays for each pixel.
WINDOW = (640, 480)
FAILURES = ROOT / "target/web-failures"


def pytest_configure() -> None:
    isolate()


@pytest.fixture(scope="session")
def network(tmp_path_factory: pytest.TempPathFactory) -> Network:
    return Network(tmp_path_factory.mktemp("network"))


@pytest.fixture(scope="session")
def server(network: Network, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    server = Server(network.host, tmp_path_factory.mktemp("server"), FILES / "sortie.toml")
    server.start()
    yield server
    server.stop()


@pytest.fixture
def site(network: Network) -> Iterator[MockSite]:
    """Each has a port of its own, so the browser has stored nothing for it."""
    site = MockSite()
    yield site
    site.close()


@pytest.fixture(scope="session")
def page(network: Network, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Page]:
    """One browser serves every test, as starting the game in it is slow."""
    browser = Browser(tmp_path_factory.mktemp("browser"), WINDOW)
    yield Page(browser)
    browser.close()


@pytest.fixture
def game(page: Page, server: Server) -> Iterator[Game]:
    """The real game, loaded and at the page's front. It is loaded again only after a test that left it."""
    if not page.browser.driver.current_url.startswith(LINK) or page.status().get("state") != "ready":
        page.open(LINK)
    page.wait_for_status(state="ready")
    game = Game(page, server)
    with checking_while_waiting(page.assert_no_problem):
        yield game
    game.leave()
    assert page.observed("violations") == []


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Function) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Gives a failure the browser's picture, console and own log, and the server's log."""
    report = yield
    page, server = item.funcargs.get("page"), item.funcargs.get("server")
    if report.failed and isinstance(server, Server):
        report.sections.append(("server", "\n".join(server.log_file.read_text().splitlines()[-20:])))
    if report.failed and isinstance(page, Page):
        FAILURES.mkdir(parents=True, exist_ok=True)
        page.screen.picture().save(picture := FAILURES / f"{item.name}.png")
        report.sections.append((f"browser, pictured in {picture}", "\n".join(page.browser.console()[-20:])))
        report.sections.append(("Chromium", "\n".join(page.browser.own_log()[-20:])))
    return report
