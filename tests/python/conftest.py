import pytest


@pytest.fixture(autouse=True)
def _no_ambient_server(monkeypatch):
    monkeypatch.delenv("ISOCLASS_SERVER", raising=False)


@pytest.fixture(params=["in process", "remote"])
def where(request):
    """The `server` option of each back end."""
    return request.getfixturevalue("server").address if request.param == "remote" else None
