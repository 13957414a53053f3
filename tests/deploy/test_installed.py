"""What `./dev image` and `./dev install` leave, run where the checkout cannot be seen."""

import json
import re
import shutil
import subprocess

import pytest

from tests.deploy.programs import SAMPLE, TOOLS, attempt, run
from tests.support.servers import ROOT, Server

CONSUMER = """cmake_minimum_required(VERSION 3.20)
project(example CXX)
find_package(isoclass 0.1 CONFIG REQUIRED)
add_executable(example example.cc)
target_link_libraries(example PRIVATE isoclass::client)
"""


@pytest.fixture(autouse=True, scope="module")
def _needs_namespaces():
    trial = attempt("bwrap", "--unshare-user", "--ro-bind", "/", "/", "true")
    if trial.returncode != 0:
        pytest.skip(f"bubblewrap cannot run here: {trial.stderr}")


def test_the_image_is_small_and_serves_read_only_as_its_user(cli, tmp_path):
    tree = tmp_path / "image"
    subprocess.run([ROOT / "dev", "image", tree], check=True)
    files = [path for path in tree.rglob("*") if path.is_file() and not path.is_symlink()]
    assert sum(path.stat().st_size for path in files) < 150e6
    assert {path.name for path in files if ".so" not in path.name} == {"isoclass-server", "LICENSE"}

    stage = (ROOT / "Dockerfile").read_text().split("FROM scratch")[1]
    user, group = re.search(r"USER (\d+):(\d+)", stage).groups()
    sandbox = [
        TOOLS / "bwrap",
        "--unshare-user",
        "--uid",
        user,
        "--gid",
        group,
        "--cap-drop",
        "ALL",
    ]
    # Every container runtime provides the standard devices.
    (tree / "dev").mkdir()
    sandbox += ["--ro-bind", tree, "/", "--dev", "/dev", "--die-with-parent", "--clearenv"]
    for name, value in re.findall(r"(\w+)=(\S+)", stage):
        sandbox += ["--setenv", name, value]
    program = [*sandbox, *json.loads(re.search(r"ENTRYPOINT (.*)", stage)[1])]
    assert (
        "--insecure" in subprocess.run(program, capture_output=True, text=True, timeout=30).stderr
    )

    (cli.folder / "in.csv").write_text(SAMPLE)
    with Server("--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0", program=program) as server:
        for steps in ("smote", "svm_smote", "instance_hardness"):
            remote = cli.table("in.csv", "--steps", steps, "--server", server.address)
            assert remote == cli.table("in.csv", "--steps", steps)
        server.process.kill()
        server.wait()


def test_an_installation_works_without_the_checkout(tmp_path):
    subprocess.run([ROOT / "dev", "install", tmp_path / "first"], check=True)
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    hidden = ["--dev-bind", "/", "/", "--tmpfs", ROOT, "--tmpfs", (ROOT / ".envs/dev").resolve()]
    hidden += [
        "--die-with-parent",
        "--clearenv",
        "--setenv",
        "PATH",
        "/usr/bin:/bin",
        "--chdir",
        tmp_path,
    ]
    (tmp_path / "in.csv").write_text(SAMPLE)
    program = [TOOLS / "bwrap", *hidden, prefix / "bin/isoclass-server"]
    with Server("--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0", program=program) as server:
        job = [
            "resample",
            "in.csv",
            "-o",
            "out.csv",
            "--label",
            "label",
            "--server",
            server.address,
        ]
        run("bwrap", *hidden, prefix / "bin/isoclass", *job)
        assert len((tmp_path / "out.csv").read_text().splitlines()) == 7

        if not all(shutil.which(tool, path="/usr/bin") for tool in ("cmake", "make", "c++")):
            pytest.skip("the system has no compiler of its own to use the CMake package with")
        (tmp_path / "CMakeLists.txt").write_text(CONSUMER)
        shutil.copy(ROOT / "tests/conformance/example.cc", tmp_path)
        run("bwrap", *hidden, "cmake", "-S.", "-Bout", f"-DCMAKE_PREFIX_PATH={prefix}")
        run("bwrap", *hidden, "cmake", "--build", "out")
        assert run("bwrap", *hidden, "out/example", server.address).startswith("8 rows")
        server.process.kill()
        server.wait()
