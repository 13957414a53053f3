import re
import subprocess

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
