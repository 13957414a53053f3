import re
import subprocess
import sys

import pandas as pd
import pytest

from tests.support.servers import BIN, ROOT


def methods(*arguments):
    return subprocess.check_output([BIN / "isoclass", "methods", *arguments], text=True)


def test_the_reference_page_is_the_catalogues():
    advice = "run: ./dev exec isoclass methods --markdown > docs/methods.md"
    assert (ROOT / "docs/methods.md").read_text() == methods("--markdown"), advice


def test_help_lists_methods_and_their_parameters():
    assert re.search(r"tomek_links +cleaner +Removes", methods())
    assert "kind_sel=all" in methods("smote_enn")


def test_every_warning_code_is_explained():
    codes = re.findall(r'= "(\w+)";', (ROOT / "core/job/warning.h").read_text())
    explained = (ROOT / "docs/tables.md").read_text()
    assert codes
    assert [code for code in codes if f"`{code}`" not in explained] == []


def test_the_demo():
    shown = subprocess.check_output([ROOT / "examples/demo.sh"], text=True, timeout=120)
    assert re.search(r"fraud +\d+ +4,\d+", shown)
    assert "isoclass_rows_in_total 5000" in shown


def examples(language):
    """Each example of the README and the manual, with its page."""
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for text in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S):
            yield page.name, text


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """A folder with the files that the examples name."""
    folder = tmp_path_factory.mktemp("samples")
    with (folder / "payments.csv").open("w") as file:
        subprocess.run(
            [sys.executable, ROOT / "examples/make_payments.py"], stdout=file, check=True
        )
    table = pd.read_csv(folder / "payments.csv")[:1000]
    table["is_fraud"] = table["label"] == "fraud"
    (folder / "warehouse/train").mkdir(parents=True)
    (folder / "build").symlink_to(BIN.parent)
    for name in ("train.csv", "train.csv.gz"):
        table.to_csv(folder / name, index=False)
    for name in ("train.parquet", "warehouse/train/part-0.parquet"):
        table.to_parquet(folder / name)
    table.assign(p=table["amount"].rank(pct=True)).to_csv(folder / "scored.csv", index=False)
    return folder


COMMANDS = [
    pytest.param(line, id=f"{page}: {line}")
    for page, text in examples("sh")
    for line in text.splitlines()
    # Square brackets mark a synopsis.
    if re.search(r"(^|bin/|\| )isoclass ", line) and "[" not in line
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_documented_command_runs(samples, command):
    subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=samples, check=True)


def test_the_call_by_hand(server):
    (command,) = (text for _, text in examples("sh") if "grpcurl" in text)
    command = command.replace("./dev exec ", "").replace("127.0.0.1:50051", server.address)
    assert '"added_rows": 2' in subprocess.check_output(command, shell=True, text=True)


def test_every_link_has_its_target():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in anchors, f"{page.name} links to {path}#{anchor}"
