import functools

import pytest

from tests.conformance.packages import INSTALLERS


@pytest.fixture(scope="session")
def installed(server, tmp_path_factory):
    """Gives a language's package, installing it on first use."""

    @functools.cache
    def install(language):
        return INSTALLERS[language](tmp_path_factory.mktemp(language), server.address)

    return install
