"""The metrics, the alert rules and the dashboard, with a real Prometheus."""

import json
import math
import shutil
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from tests.deploy.programs import CHART, DEPLOY, SAMPLE, free_port, run, running
from tests.support.servers import DIRECT, Server, eventually

ALERTS = CHART / "files/alerts.yaml"


def test_promtool_accepts_the_metrics_and_the_alerts_fire_when_they_should(server):
    with DIRECT.open(server.metrics_url) as page:
        run("promtool", "check", "metrics", text=page.read().decode())
    run("promtool", "check", "rules", ALERTS)
    run("promtool", "test", "rules", Path(__file__).with_name("alerts_test.yaml"))


def test_prometheus_answers_every_query_of_the_dashboard(cli, tmp_path):
    (cli.folder / "in.csv").write_text(SAMPLE)
    address = f"127.0.0.1:{free_port()}"

    def values(query):
        with DIRECT.open(f"http://{address}/api/v1/query?{urlencode({'query': query})}") as page:
            return [float(each["value"][1]) for each in json.load(page)["data"]["result"]]

    with Server() as server:
        config = (DEPLOY / "compose/prometheus.yaml").read_text().replace("15s", "200ms")
        config = config.replace("isoclass:9464", urlsplit(server.metrics_url).netloc)
        (tmp_path / "prometheus.yml").write_text(config)
        shutil.copy(ALERTS, tmp_path)
        with running("prometheus", f"--web.listen-address={address}", folder=tmp_path):
            eventually(lambda: values("up") == [1])
            cli.table("in.csv", "--server", server.address)
            eventually(lambda: values("isoclass_rows_out_total") == [6])
            panels = json.loads((DEPLOY / "dashboard.json").read_text())["panels"]
            for query in (target["expr"] for panel in panels for target in panel["targets"]):
                answer = values(query)
                assert answer, query
                assert all(map(math.isfinite, answer)), query


def test_the_compose_file_is_valid_and_publishes_on_loopback_only():
    listing = run(
        "docker-compose", "-f", DEPLOY / "compose/compose.yaml", "config", "--format=json"
    )
    services = json.loads(listing)["services"].values()
    assert {port["host_ip"] for each in services for port in each["ports"]} == {"127.0.0.1"}
    assert all(Path(v["source"]).is_file() for each in services for v in each.get("volumes", []))
