"""Builds the pure isoclass wheel, and the isoclass-native wheel for one Python."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

import isoclass

ROOT = Path(__file__).resolve().parents[3]
ENVIRONMENT = Path(sys.prefix).resolve()

# The environment's libraries need a newer libstdc++ than most systems have, and auditwheel bundles
# it only under another name. The module itself has its own, linked statically.
RUNTIME, PRIVATE_RUNTIME = "libstdc++.so.6", "libisoclass_cxx.so.6"

# What the compiler's glibc and libgcc call for. auditwheel would ask for more, since it takes the
# private libstdc++'s symbol versions for the system's.
PLATFORM = "manylinux_2_35"

CAN_BUILD_FOR = """import ensurepip, os, sys, sysconfig
assert sys.version_info >= (3, 11)
assert os.path.exists(sysconfig.get_path("include") + "/Python.h")"""


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, cwd=ROOT)


def can_build_for(python: str) -> bool:
    check = [python, "-c", CAN_BUILD_FOR]
    return Path(python).is_file() and subprocess.run(check, capture_output=True).returncode == 0


def default_python() -> str:
    return "/usr/bin/python3" if can_build_for("/usr/bin/python3") else sys.executable


def compile_module(python: str) -> Path:
    run("cmake", "build", f"-DISOCLASS_WHEEL_PYTHON={python}", "--log-level=WARNING")
    build = ["cmake", "--build", "build", "--target", "isoclass-python-wheel"]
    subprocess.run(build, cwd=ROOT, stdout=sys.stderr, check=True)
    suffix = run(python, "-c", "import sysconfig; print(sysconfig.get_config_var('EXT_SUFFIX'))")
    return ROOT / "build/wheel" / f"isoclass_native{suffix.strip()}"


def localize_unique_symbols(library: Path) -> None:
    """Makes them weak. The loader shares a unique symbol with every library in the process, so two
    copies of libstdc++ would mix up their locales."""
    unique, weak, info_offset = 10, 2, 4
    image = bytearray(library.read_bytes())
    with library.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".dynsym")
        first = symbols["sh_offset"] + info_offset
        for at in range(first, first + symbols["sh_size"], symbols["sh_entsize"]):
            if image[at] >> 4 == unique:
                image[at] = weak << 4 | image[at] & 0xF
    library.write_bytes(image)


def stage_libraries(module: Path, folder: Path) -> None:
    """Copies what `module` loads from the environment, all pointed at a private libstdc++."""
    for name, path in re.findall(r"(\S+) => (/.*) \(", run("ldd", module)):
        if not Path(path).resolve().is_relative_to(ENVIRONMENT):
            continue
        copy = folder / (PRIVATE_RUNTIME if name == RUNTIME else name)
        run("strip", "--strip-unneeded", "-o", copy, path)
        localize_unique_symbols(copy)
        run("patchelf", "--replace-needed", RUNTIME, PRIVATE_RUNTIME, copy)
        run("patchelf", "--set-rpath", folder, copy)


def copy_licences(module: Path, folder: Path) -> None:
    """Of each package that `module` loads a library from, or has code compiled in from."""
    loaded = {f"lib/{name}" for name in re.findall(r"(\S+) => ", run("ldd", module))}
    for record in (ENVIRONMENT / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        if package["name"] in ("eigen", "nanobind") or loaded.intersection(package["files"]):
            # Some packages install their licence, and others keep it with their metadata.
            texts = [ENVIRONMENT / f for f in package["files"] if f.startswith("share/licenses/")]
            texts += Path(package["extracted_package_dir"], "info/licenses").rglob("*")
            (folder / package["name"]).mkdir()
            for text in filter(Path.is_file, texts):
                shutil.copy(text, folder / package["name"])


def build_native_wheel(python: str, scratch: Path, out: Path) -> None:
    module = compile_module(python)
    libraries, contents = scratch / "libraries", scratch / "contents"
    info = contents / f"isoclass_native-{isoclass.__version__}.dist-info"
    libraries.mkdir()
    (info / "licenses").mkdir(parents=True)
    stage_libraries(module, libraries)
    run("patchelf", "--set-rpath", libraries, "--output", contents / module.name, module)

    # Such as isoclass_native.cpython-311-x86_64-linux-gnu.so.
    _, version, machine, *_ = module.name.split("-")
    shutil.copy(ROOT / "LICENSE", info / "licenses")
    copy_licences(module, info / "licenses")
    (info / "WHEEL").write_text(
        "Wheel-Version: 1.0\nGenerator: isoclass\nRoot-Is-Purelib: false\n"
        f"Tag: cp{version}-cp{version}-linux_{machine}\n"
    )
    (info / "METADATA").write_text(
        f"Metadata-Version: 2.4\nName: isoclass-native\nVersion: {isoclass.__version__}\n"
        "Summary: The isoclass core, for the isoclass package to run in process\n"
        f"Requires-Dist: isoclass=={isoclass.__version__}\n"
    )
    run(sys.executable, "-m", "wheel", "pack", contents, "--dest-dir", scratch)
    run("auditwheel", "repair", "--wheel-dir", scratch / "repaired", *scratch.glob("*.whl"))
    (repaired,) = scratch.glob("repaired/*.whl")
    name = run(
        sys.executable, "-m", "wheel", "tags", f"--platform-tag={PLATFORM}_{machine}", repaired
    )
    shutil.copy(repaired.with_name(name.strip()), out)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument(
        "python",
        nargs="?",
        default=default_python(),
        help="the path of the interpreter that the native wheel is for (default: %(default)s)",
    )
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="default: dist")
    options = parser.parse_args()
    if not can_build_for(options.python):
        parser.error(f"{options.python} must be Python 3.11 or later, with its headers and venv")

    out = options.out.resolve()
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", out, "client/python")
    with tempfile.TemporaryDirectory() as scratch:
        build_native_wheel(str(Path(options.python).absolute()), Path(scratch), out)
    print(*sorted(out.glob(f"isoclass*-{isoclass.__version__}-*.whl")), sep="\n")


if __name__ == "__main__":
    main()
