"""Runs the programs of this folder's environment."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.servers import ROOT

TOOLS = ROOT / ".envs/deploy/bin"
DEPLOY = ROOT / "deploy"
CHART = DEPLOY / "helm/isoclass"
SAMPLE = "x,label\n1,a\n2,a\n3,a\n4,b\n5,b\n"


def attempt(name, *arguments, text=None):
    # conda-forge's Prometheus comes without promtool.
    program = shutil.which(name) if name == "promtool" else TOOLS / name
    if program is None:
        pytest.skip(f"{name} is not on the PATH")
    command = [program, *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def run(name, *arguments, text=None):
    done = attempt(name, *arguments, text=text)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def running(name, *arguments, folder):
    with (folder / f"{name}.log").open("w") as log:
        process = subprocess.Popen([TOOLS / name, *arguments], stdout=log, stderr=log, cwd=folder)
    try:
        yield
    finally:
        process.kill()
        process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
