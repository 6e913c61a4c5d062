import socket
from urllib.parse import urlsplit

import pytest

pytest.importorskip("fastapi")
pytest.importorskip("httpx")

import httpx
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from teaching_page.board import PageError
from teaching_page.web.access import token_for

TOKEN = "a-token-for-this-test"


def opens_socket(url, host=None, **options):
    """Always through loopback, whatever `Host` says."""
    port = urlsplit(url).port
    address = f"ws://{host or '127.0.0.1'}:{port}/socket"
    try:
        with connect(address, sock=socket.create_connection(("127.0.0.1", port)), **options) as tab:
            return "setup" in tab.recv(30)
    except InvalidStatus:
        return False


def test_other_sites_are_refused(serve):
    url = serve()
    assert url.startswith("http://127.0.0.1:")
    with httpx.Client(base_url=url, trust_env=False) as client:
        page = client.get("/")
        assert "default-src 'self'" in page.headers["content-security-policy"]
        assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
        assert client.post("/stop", headers={"origin": url[:-1]}).status_code == 200
        for host in ("other.test", "localhost.other.test", "other.test@localhost", "[", ""):
            assert client.get("/", headers={"host": host}).status_code in (400, 403)
        for origin in ("http://other.test", "null", "http://127.0.0.1:1", "http://127.0.0.1"):
            assert client.post("/stop", headers={"origin": origin}).status_code == 403
            assert not opens_socket(url, origin=origin)
    assert opens_socket(url, origin=url[:-1])
    assert not opens_socket(url, "other.test", origin=f"http://other.test:{urlsplit(url).port}")


def test_a_token_guards_every_address(serve):
    url = serve(TOKEN)
    with httpx.Client(base_url=url.split("?")[0], trust_env=False) as client:
        for path in ("/", "/?token=wrong", "/?token=%C3%A9", "/main.js", "/download/model"):
            assert client.get(path).status_code == 401
        assert not opens_socket(url)
        page = client.get(url, follow_redirects=True)
        assert (page.status_code, page.url.query) == (200, b"")
        [(name, value)] = client.cookies.items()
        assert client.post("/stop", headers={"origin": "http://other.test"}).status_code == 403
    assert opens_socket(url, additional_headers={"cookie": f"{name}={value}"})


def test_only_loopback_goes_without_a_token():
    assert token_for("127.0.0.1", None) is token_for("::1", "") is None
    made = {token_for(address, "") for address in ("0.0.0.0", "::", "192.0.2.1")}
    assert len(made) == 3
    assert all(len(token) >= 32 for token in made)
    with pytest.raises(PageError, match="too short"):
        token_for("0.0.0.0", "1234")
