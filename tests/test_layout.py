"""The design that docs/architecture.md describes is the one that the includes have."""

import re

from tests.support.servers import ROOT

INCLUDE = re.compile(r'^#include ["<]([^">]+)', re.MULTILINE)


def includes(folder):
    for file in (ROOT / folder).rglob("*"):
        if file.suffix in (".cc", ".h") and "node_modules" not in file.parts:
            for included in INCLUDE.findall(file.read_text()):
                yield file.relative_to(ROOT), included


def test_a_folder_uses_only_those_listed_above_it():
    page = (ROOT / "docs/architecture.md").read_text()
    folders = re.findall(r"^\| `([\w/]+)` \|", page, re.MULTILINE)
    assert {f"core/{each.name}" for each in (ROOT / "core").glob("*/")} <= set(folders)
    for place, folder in enumerate(folders):
        later = tuple(f"{each}/" for each in [*folders[place + 1 :], "tests"])
        assert [pair for pair in includes(folder) if pair[1].startswith(later)] == []


def test_the_core_knows_no_transport_and_a_client_no_server():
    foreign = ("grpc", "google/", "isoclass/v1", "arrow/", "nanobind/")
    assert [pair for pair in includes("core") if pair[1].startswith(foreign)] == []
    assert [pair for pair in includes("client") if pair[1].startswith("server/")] == []
