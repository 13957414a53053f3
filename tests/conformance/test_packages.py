import subprocess
from pathlib import Path

import pytest

from tests.conformance.packages import CLIENTS, documented

OWN_TESTS = {"go": "go test ./...", "java": "mvn test", "node": "npm test"}


@pytest.mark.parametrize("language", ["cpp", *OWN_TESTS])
def test_the_documented_example(installed, language):
    assert subprocess.check_output(installed(language).example, text=True) == documented("text")


def test_the_cpp_example_is_the_documented_one():
    assert Path(__file__).with_name("example.cc").read_text() == documented("cpp")


@pytest.mark.parametrize("language", OWN_TESTS)
def test_the_packages_own_tests(installed, language):
    installed(language)  # This builds it.
    done = subprocess.run(OWN_TESTS[language].split(), cwd=CLIENTS / language, check=False)
    assert done.returncode == 0
