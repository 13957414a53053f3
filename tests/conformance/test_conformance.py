"""Every client sends the same requests to a real server, and must get what the C++ one gets."""

import functools
import shutil

import numpy as np
import pytest
from grpc import StatusCode

from tests.conformance.cases import BAD, BIG, GOOD
from tests.conformance.exchange import differing_columns, drive, read_json
from tests.conformance.packages import INSTALLERS
from tests.support.certificates import Authority
from tests.support.servers import Server

OTHERS = [language for language in INSTALLERS if language != "cpp"]
REQUESTS = GOOD | {case: request for case, (request, _, _) in BAD.items()}
REASONS = {
    StatusCode.INVALID_ARGUMENT: "INVALID_ARGUMENT",
    StatusCode.FAILED_PRECONDITION: "STRICT_WARNING",
    StatusCode.RESOURCE_EXHAUSTED: "TOO_LARGE",
}


@pytest.fixture(scope="module")
def answer(server, installed, tmp_path_factory):
    """Gives the folder with a language's answer to a case."""

    @functools.cache
    def source(case):
        folder = tmp_path_factory.mktemp("request")
        REQUESTS[case].write(folder)
        return folder

    @functools.cache
    def send(language, case, address=server.address):
        output = tmp_path_factory.mktemp("answer") / language
        drive(installed(language).driver, address, source(case), output)
        return output

    return send


@pytest.fixture(scope="module")
def small_server():
    with Server("--memory-limit", "1MiB") as running:
        yield running


def assert_same_error(folder, reference, code, words):
    error = read_json(folder / "error.json")
    assert [path.name for path in folder.iterdir()] == ["error.json"]
    assert error["code"] == code.value[0]
    assert words in error["message"]
    expected = read_json(reference / "error.json") | {"reason": REASONS[code]}
    if folder.name == "python":
        # Its errors have no reason or field, and it refuses some tables before sending them.
        assert error["code"] == expected["code"]
        assert expected["message"].endswith(error["message"])
    else:
        assert error == expected


@pytest.mark.parametrize("case", GOOD)
def test_the_reference_keeps_real_rows_and_changes_the_table(answer, case):
    source, result = GOOD[case].table, GOOD[case].read_result(answer("cpp", case))
    real = ~result["_synthetic"].data
    kept = {name: column[result["_parent"].data[real]] for name, column in source.items()}
    assert differing_columns(kept, {name: result[name][real] for name in source}) == []
    assert len(real) != len(source["label"])
    assert len(real) == sum(read_json(answer("cpp", case) / "report.json")["counts"])


def test_the_reference_has_new_integers_that_no_float_holds(answer):
    result = GOOD["mixed with nulls"].read_result(answer("cpp", "mixed with nulls"))
    added = result["big"][result["_synthetic"].data].compressed()
    assert np.all((added >= BIG) & (added < BIG + 1000))
    assert np.any(added % 2 == 1)


@pytest.mark.parametrize("case", GOOD)
@pytest.mark.parametrize("language", OTHERS)
def test_same_table_lineage_and_report(answer, language, case):
    folder, reference = answer(language, case), answer("cpp", case)
    assert read_json(folder / "report.json") == read_json(reference / "report.json")
    assert differing_columns(*map(GOOD[case].read_result, [folder, reference])) == []


@pytest.mark.parametrize("case", BAD)
@pytest.mark.parametrize("language", OTHERS)
def test_same_error(answer, language, case):
    _, code, words = BAD[case]
    assert_same_error(answer(language, case), answer("cpp", case), code, words)


@pytest.mark.parametrize("language", OTHERS)
def test_same_error_for_a_table_that_cannot_fit(answer, small_server, language):
    folder, reference = (answer(name, "20 MB", small_server.address) for name in (language, "cpp"))
    assert_same_error(folder, reference, StatusCode.RESOURCE_EXHAUSTED, "limit")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """A server that wants a certificate and a token, and a request that has both."""
    folder = tmp_path_factory.mktemp("guarded")
    authority = Authority(folder / "authority")
    cert, key = authority.issue("server")
    (folder / "token").write_text("open-sesame-0123456789")
    flags = ["--tls-cert", cert, "--tls-key", key, "--tls-client-ca", authority.certificate]
    files = [*authority.issue("team"), authority.certificate]
    for source, name in zip(files, ["cert.pem", "key.pem", "ca.pem"], strict=True):
        shutil.copy(source, folder / name)
    GOOD["warning"].write(folder)
    with Server(*flags, "--token-file", folder / "token") as running:
        yield running, folder


@pytest.mark.parametrize("language", INSTALLERS)
def test_mutual_tls_and_tokens(answer, installed, guarded, language, tmp_path):
    server, request = guarded
    address = server.address.replace("127.0.0.1", "localhost")
    drive(installed(language).driver, address, request, tmp_path / "right")
    results = map(GOOD["warning"].read_result, [tmp_path / "right", answer("cpp", "warning")])
    assert differing_columns(*results) == []

    stranger = shutil.copytree(request, tmp_path / "request")
    (stranger / "token").write_text("open-barley-0123456789")
    drive(installed(language).driver, address, stranger, tmp_path / "wrong")
    assert read_json(tmp_path / "wrong/error.json")["code"] == StatusCode.UNAUTHENTICATED.value[0]
