"""Installs each client in an empty project, by the very commands that docs/clients.md gives."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.conformance.exchange import Command
from tests.support.servers import BIN, ROOT

CLIENTS = ROOT / "client"

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>example</groupId><artifactId>example</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""


@dataclass(frozen=True)
class Package:
    """The commands that run the conformance driver, and the documented example."""

    driver: Command
    example: Command = ()


def documented(language: str, section: str = "") -> str:
    """The first code block in `language`, from the heading `section` on."""
    page = (ROOT / "docs/clients.md").read_text()
    start = page.index(f"\n## {section}\n") if section else 0
    return str(re.findall(rf"```{language}\n(.*?)```", page[start:], re.DOTALL)[0])


def example(language: str, server: str) -> str:
    return documented(language).replace("127.0.0.1:50051", server)


def shell(folder: Path, script: str) -> None:
    """Output goes to standard error, which leaves standard output to the benchmark's table."""
    environment = {**os.environ, "ISOCLASS": str(ROOT)}
    subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, stdout=2, check=True)


def install_go(folder: Path, server: str) -> Package:
    (folder / "example.go").write_text(example("go", server))
    shutil.copy(CLIENTS / "go/conformance/driver.go", folder)
    shell(folder, "go mod init example\n" + documented("sh", "Go"))
    shell(folder, "go build example.go; go build driver.go")
    return Package([folder / "driver"], [folder / "example"])


def install_java(folder: Path, server: str) -> Package:
    (folder / "Example.java").write_text(example("java", server))
    (folder / "pom.xml").write_text(POM.format(documented("xml")))
    shutil.copy(CLIENTS / "java/src/test/java/isoclass/conformance/Driver.java", folder)
    shell(folder, documented("sh", "Java"))
    shell(folder, "mvn dependency:3.9.0:copy-dependencies -DoutputDirectory=lib")
    shell(folder, "javac -cp 'lib/*' -d . Example.java Driver.java")
    java = ["java", "-cp", f"{folder}:{folder}/lib/*"]
    return Package([*java, "isoclass.conformance.Driver"], [*java, "Example"])


def install_node(folder: Path, server: str) -> Package:
    (folder / "example.js").write_text(example("js", server))
    (folder / "package.json").write_text('{"type": "module"}')
    shell(folder, documented("sh", "Node"))
    shutil.copy(CLIENTS / "node/dist/conformance/driver.js", folder)
    return Package(["node", folder / "driver.js"], ["node", folder / "example.js"])


def python_in_place(_folder: Path, _server: str) -> Package:
    """Installing its wheels is left to the Python client's own tests."""
    path = f"PYTHONPATH={ROOT}:{CLIENTS / 'python'}"
    return Package(["env", path, sys.executable, "-m", "tests.conformance.driver"])


INSTALLERS: dict[str, Callable[[Path, str], Package]] = {
    "cpp": lambda _, server: Package(
        [BIN / "isoclass-conformance-driver"], [BIN / "isoclass-conformance-example", server]
    ),
    "python": python_in_place,
    "go": install_go,
    "java": install_java,
    "node": install_node,
}
