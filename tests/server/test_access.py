"""Who gets in: TLS, client certificates, tokens, and the refusal to be open by accident."""

import json
import os
import subprocess

import pytest

from tests.support.certificates import Authority
from tests.support.servers import BIN, Server, eventually

TOKEN = "open-sesame-0123456789"
LIST = "isoclass.v1.IsoclassService/ListMethods"
HEALTH = "grpc.health.v1.Health/Check"


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "authority")


@pytest.fixture
def tls(authority):
    cert, key = authority.issue("server")
    return ["--tls-cert", cert, "--tls-key", key]


@pytest.fixture
def tokens(tmp_path):
    path = tmp_path / "tokens"
    path.write_text(f"# Teams\r\n\r\n{TOKEN}  fraud team\r\nanother-token-0123456789")
    return path


def ask(address, method, *flags):
    command = ["grpcurl", "-max-time", "10", *flags, address, method]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def bearer(token):
    return ["-H", f"authorization: Bearer {token}"]


def refusal(*flags, **environment):
    command = [BIN / "isoclass-server", "--metrics-listen", "127.0.0.1:0", *flags]
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=30
    )
    assert done.returncode != 0
    return done.stderr


def test_beyond_loopback_it_must_know_who_calls(tls, tokens):
    for host in ("0.0.0.0", "[::]", "127.0.0.1.example.invalid"):
        assert "--insecure" in refusal("--listen", f"{host}:0")
    assert "--insecure" in refusal("--listen", "0.0.0.0:0", *tls)
    assert "--insecure" in refusal("--listen", "0.0.0.0:0", "--token-file", tokens)
    assert "--insecure" in refusal("--listen", "0.0.0.0:0", ISOCLASS_INSECURE="false")
    # With either remedy it gets past that check, and as far as the next fault.
    for remedy in (["--insecure"], [*tls, "--token-file", tokens]):
        assert "cannot listen" in refusal("--listen", "0.0.0.0:no-port", *remedy)


def test_unusable_files_are_errors_at_start(authority, tls, tmp_path):
    bad = tmp_path / "bad"
    assert "No such file" in refusal("--token-file", bad)
    assert "No such file" in refusal(*tls, "--tls-client-ca", bad)
    bad.write_text("\n")
    assert "holds no token" in refusal("--token-file", bad)
    bad.write_text("\nhunter2\n")
    assert "line 2" in refusal("--token-file", bad)
    assert "hunter2" not in refusal("--token-file", bad)
    assert "holds no certificate" in refusal(*tls, "--tls-client-ca", bad)
    assert "not the private key" in refusal(*tls[:3], authority.issue("other")[1])
    assert "both --tls-cert and --tls-key" in refusal(*tls[:2])


def test_tokens_guard_every_call_but_health_and_can_be_revoked(tokens):
    with Server("--token-file", tokens, "--reload-interval", "0.1s") as server:

        def code(*flags, method=LIST):
            return ask(server.address, method, "-plaintext", *flags).returncode

        unauthenticated = 64 + 16
        listing = ["grpcurl", "-plaintext", server.address, "list", "isoclass.v1.IsoclassService"]
        rpcs = subprocess.check_output(listing, text=True).split()
        assert {code(method=rpc) for rpc in rpcs} == {unauthenticated}
        assert code(*bearer(TOKEN[:-1])) == code(*bearer(TOKEN + "0")) == unauthenticated
        assert code(*bearer(TOKEN)) == code(method=HEALTH) == 0

        tokens.unlink()
        eventually(lambda: any(line["level"] == "warning" for line in server.log()))
        assert code(*bearer(TOKEN)) == 0
        tokens.write_text("another-token-0123456789\n")
        eventually(lambda: code(*bearer(TOKEN)) == unauthenticated)
        assert code(*bearer("another-token-0123456789")) == 0
    assert "fraud team" in [line.get("caller") for line in server.log()]
    assert TOKEN[:-1] not in "".join(server.lines)


def test_mutual_tls_leaves_health_open_to_probes(authority, tls, tmp_path):
    flags = [*tls, "--tls-client-ca", authority.certificate, "--health-listen", "127.0.0.1:0"]
    trust = ["-cacert", authority.certificate]
    with Server(*flags) as server:
        for issuer, admitted in [(authority, True), (Authority(tmp_path / "other"), False)]:
            cert, key = issuer.issue("ads")
            done = ask(
                server.address, LIST, *trust, "-cert", cert, "-key", key, "-connect-timeout", "2"
            )
            assert (done.returncode == 0) == admitted
        assert ask(server.address, LIST, *trust, "-connect-timeout", "2").returncode != 0
        assert json.loads(ask(server.health_address, HEALTH, "-plaintext").stdout) == {
            "status": "SERVING"
        }
        assert ask(server.health_address, LIST, "-plaintext").returncode != 0
    assert [line["caller"] for line in server.log()] == ["ads"]


def test_a_renewed_certificate_is_served_without_a_restart(authority, tmp_path):
    # Kubernetes swaps a Secret's files all at once, by moving a link.
    renewed = Authority(tmp_path / "renewed")
    live = tmp_path / "live"
    live.symlink_to(authority.issue("server")[0].parent)
    flags = ["--tls-cert", live / "server.crt", "--tls-key", live / "server.key"]
    with Server(*flags, "--reload-interval", "1s") as server:

        def trusts(issuer):
            flags = ["-cacert", issuer.certificate, "-connect-timeout", "1"]
            return ask(server.address, LIST, *flags).returncode == 0

        assert trusts(authority)
        assert not trusts(renewed)
        (tmp_path / "next").symlink_to(renewed.issue("server")[0].parent)
        (tmp_path / "next").replace(live)
        eventually(lambda: trusts(renewed))


def test_the_command_line_has_the_same_keys(cli, authority, tls, tokens, monkeypatch):
    (cli.folder / "in.csv").write_text("x,label\n1,a\n2,a\n3,a\n4,b\n5,b\n")
    (cli.folder / "mine").write_text(TOKEN + "\n")
    cert, key = authority.issue("analyst")
    with Server(*tls, "--tls-client-ca", authority.certificate, "--token-file", tokens) as server:
        flags = ["--server", server.address, "--tls-ca", authority.certificate]
        flags += ["--tls-cert", cert, "--tls-key", key]
        assert "needs a bearer token" in cli.error("in.csv", "out.csv", *flags)
        assert cli.run("in.csv", "out.csv", *flags, "--token-file", "mine").returncode == 0
        monkeypatch.setenv("ISOCLASS_TOKEN", TOKEN)
        assert cli.run("in.csv", "out.csv", *flags).returncode == 0
    assert "needs TLS" in cli.error("in.csv", "out.csv", "--server", "example.invalid:1")


def test_a_bad_value_in_a_variable_is_an_error_too():
    assert "--memory-limit" in refusal(ISOCLASS_MEMORY_LIMIT="plenty")
    assert "--threads" in refusal(ISOCLASS_THREADS="0")
    assert "--stall-timeout" in refusal(ISOCLASS_STALL_TIMEOUT="60")
