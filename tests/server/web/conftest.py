import re
import time

import pytest

from server.sync.once import sync_once
from server.sync.service import SyncService
from server.web.app import create_app

CHROMIUM_ACCEPTS = (
    "text/html,application/xml;q=0.9,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"
)


class Web:
    """Paper 1 has the area chair, paper 2 is by a program chair, and paper 3 has neither."""

    def __init__(self, rig, **options):
        self.rig, venue = rig, rig.venue
        self.papers = [
            rig.paper(2, "Assigned paper", area_chairs=[venue.area_chair.profile]),
            rig.paper(1, "Paper by a chair", authors=[venue.author_chair.profile]),
            rig.paper(1, "Third paper"),
        ]
        self.service = SyncService(rig.context(**options))
        self.app = create_app(self.service, {"demo-secret": venue.program_chair.profile})
        self.sync()

    def sync(self):
        sync_once(self.service.context)

    def browser(self):
        client = self.app.test_client()
        client.environ_base["HTTP_ACCEPT"] = CHROMIUM_ACCEPTS
        return client

    def script(self, account=None, token=None):
        client = self.app.test_client()
        token = token or self.rig.sandbox.accounts.token(account or self.rig.venue.program_chair)
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        return client

    def sign_in(self, browser, form, path="/sign-in", **more):
        csrf = self.csrf(browser.get("/sign-in", **more))
        return browser.post(path, data={"csrf": csrf, **form}, **more)

    def signed_in(self, account):
        browser = self.browser()
        reply = self.sign_in(browser, {"username": account.email, "password": account.password})
        assert reply.status_code == 303
        return browser

    @staticmethod
    def csrf(reply):
        return re.findall(r'name="csrf" value="([^"]+)"', reply.text)[-1]


@pytest.fixture
def web(rig):
    return Web(rig)


@pytest.fixture
def web_on_each_database(rig, database_url):
    return Web(rig, database_url=database_url)


@pytest.fixture
def skip_ahead(monkeypatch):
    def skip(seconds, now=time.time):
        monkeypatch.setattr(time, "time", lambda: now() + seconds)

    return skip
