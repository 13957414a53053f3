"""The Helm chart, on a real API server that enforces the restricted Pod Security level."""

import json
import shutil
import subprocess

import pytest

from tests.deploy.programs import CHART, SAMPLE, attempt, free_port, run, running
from tests.support.certificates import Authority
from tests.support.servers import Server, eventually

SECURE = "tls.secretName=cert,tls.clientCaSecretName=teams,tokenSecretName=tokens"


def custom_resource(kind):
    """Stands in for the Prometheus Operator's, and accepts any content."""
    plural, group = f"{kind.lower()}s", "monitoring.coreos.com"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The flags that take kubectl and helm to the namespace."""
    folder = tmp_path_factory.mktemp("cluster")
    authority = Authority(folder / "authority")
    cert, key = authority.issue("apiserver")
    (folder / "users.csv").write_text("test-token,admin,admin,system:masters\n")
    etcd, peer, port = (
        f"http://127.0.0.1:{free_port()}",
        f"http://127.0.0.1:{free_port()}",
        free_port(),
    )
    endpoint = {
        "server": f"https://127.0.0.1:{port}",
        "certificate-authority": str(authority.certificate),
    }
    config = {
        "clusters": [{"name": "test", "cluster": endpoint}],
        "users": [{"name": "test", "user": {"token": "test-token"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "config").write_text(json.dumps(config))
    (folder / "config").chmod(0o600)
    flags = [f"--kubeconfig={folder / 'config'}", "--namespace=ml"]
    store = [
        f"--listen-client-urls={etcd}",
        f"--advertise-client-urls={etcd}",
        f"--listen-peer-urls={peer}",
    ]
    api = [
        f"--etcd-servers={etcd}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={port}",
        f"--tls-cert-file={cert}",
        f"--tls-private-key-file={key}",
        "--token-auth-file=users.csv",
        "--service-account-issuer=isoclass-test",
        f"--service-account-key-file={cert}",
        f"--service-account-signing-key-file={key}",
        "--service-cluster-ip-range=10.0.0.0/24",
    ]
    with (
        running("etcd", *store, "--unsafe-no-fsync", folder=folder),
        running("kube-apiserver", *api, folder=folder),
    ):
        eventually(
            lambda: attempt("kubectl", *flags, "get", "--raw=/readyz").returncode == 0, pause=0.5
        )
        run("kubectl", *flags, "create", "namespace", "ml")
        run(
            "kubectl",
            *flags,
            "label",
            "namespace",
            "ml",
            "pod-security.kubernetes.io/enforce=restricted",
        )
        run("kubectl", *flags, "create", "serviceaccount", "default")
        for kind in ("ServiceMonitor", "PrometheusRule"):
            run("kubectl", *flags, "create", "-f-", text=json.dumps(custom_resource(kind)))
        run("kubectl", *flags, "wait", "--for=condition=Established", "crd", "--all")
        yield flags


@pytest.fixture(scope="module")
def installed(cluster):
    """What the API server holds after `helm install`, by kind and name."""
    run(
        "helm", *cluster, "install", "isoclass", CHART, "--set", f"{SECURE},monitoring.enabled=true"
    )
    kinds = "deploy,svc,hpa,pdb,networkpolicy,servicemonitor,prometheusrule"
    items = json.loads(run("kubectl", *cluster, "get", kinds, "-ojson"))["items"]
    return {f"{item['kind']}/{item['metadata']['name']}": item for item in items}


def test_it_asks_for_tls_or_an_explicit_insecure():
    for values in ("replicaCount=1", "tls.secretName=cert", "tokenSecretName=tokens"):
        assert "or else insecure=true" in attempt("helm", "template", CHART, "--set", values).stderr
    assert "--insecure" in run("helm", "template", CHART, "--set", "insecure=true")
    assert "--insecure" not in run("helm", "template", CHART, "--set", SECURE)
    assert (
        "replicas" in attempt("helm", "template", CHART, "--set", "insecure=true,replicas=3").stderr
    )
    run("helm", "lint", "--strict", CHART, "--set", SECURE)


def test_its_parts_find_each_other(cluster, installed):
    template = installed["Deployment/isoclass"]["spec"]["template"]
    ports = {port["name"] for port in template["spec"]["containers"][0]["ports"]}
    labels = template["metadata"]["labels"].items()
    for name in ("Service/isoclass", "Service/isoclass-headless"):
        assert installed[name]["spec"]["selector"].items() <= labels
        assert {port["targetPort"] for port in installed[name]["spec"]["ports"]} <= ports
    assert installed["Service/isoclass-headless"]["spec"]["clusterIP"] == "None"
    assert (
        installed["PodDisruptionBudget/isoclass"]["spec"]["selector"]["matchLabels"].items()
        <= labels
    )
    assert (
        installed["NetworkPolicy/isoclass"]["spec"]["podSelector"]["matchLabels"].items() <= labels
    )
    assert (
        installed["HorizontalPodAutoscaler/isoclass"]["spec"]["scaleTargetRef"]["name"]
        == "isoclass"
    )
    monitored = installed["ServiceMonitor/isoclass"]["spec"]["selector"]["matchLabels"]
    assert monitored.items() <= installed["Service/isoclass"]["metadata"]["labels"].items()
    assert installed["PrometheusRule/isoclass"]["spec"]["groups"][0]["rules"][0]["alert"]

    other = "insecure=true,autoscaling.enabled=false,nodeSelector.pool=ml,image.pullSecrets={key}"
    rendered = run("helm", *cluster, "template", "other", CHART, "--set", other)
    run(
        "kubectl", *cluster, "create", "--dry-run=server", "--validate=strict", "-f-", text=rendered
    )


def test_its_pod_is_admitted_where_a_laxer_one_is_not(cluster, installed):
    spec = installed["Deployment/isoclass"]["spec"]["template"]["spec"]
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"generateName": "pod-"}, "spec": spec}
    run("kubectl", *cluster, "create", "-f-", text=json.dumps(pod))
    pod["spec"] = spec | {"securityContext": {}}
    assert (
        "violates PodSecurity"
        in attempt("kubectl", *cluster, "create", "-f-", text=json.dumps(pod)).stderr
    )


def test_the_server_runs_with_the_rendered_arguments(installed, cli, tmp_path):
    container = installed["Deployment/isoclass"]["spec"]["template"]["spec"]["containers"][0]
    authority = Authority(tmp_path / "authority")
    for mount in container["volumeMounts"]:
        (tmp_path / mount["mountPath"][1:]).mkdir(parents=True)
    secrets = tmp_path / "secrets"
    sources = [*authority.issue("server"), authority.certificate]
    for source, name in zip(
        sources, ["tls/tls.crt", "tls/tls.key", "client-ca/ca.crt"], strict=True
    ):
        shutil.copy(source, secrets / name)
    (secrets / "tokens/tokens").write_text("open-sesame-0123456789")
    # Only the places change: free ports on loopback, and secrets under the scratch folder.
    ports = {port["containerPort"]: free_port() for port in container["ports"]}
    arguments = [each.replace("=/secrets", f"={secrets}") for each in container["args"]]
    for declared, free in ports.items():
        arguments = [each.replace(f"0.0.0.0:{declared}", f"127.0.0.1:{free}") for each in arguments]
    assert not any("0.0.0.0" in each for each in arguments)
    given = {"requests.cpu": "2", "limits.memory": str(4 << 30)}
    variables = {
        each["name"]: given[each["valueFrom"]["resourceFieldRef"]["resource"]]
        for each in container["env"]
    }

    with Server(*arguments, environment=variables) as server:
        for probe in (container["readinessProbe"]["grpc"], container["livenessProbe"]["grpc"]):
            request = [
                "-d",
                json.dumps({"service": probe["service"]}),
                f"127.0.0.1:{ports[probe['port']]}",
            ]
            answer = subprocess.check_output(
                ["grpcurl", "-plaintext", *request, "grpc.health.v1.Health/Check"]
            )
            assert json.loads(answer) == {"status": "SERVING"}
        assert server.metrics()["isoclass_memory_limit_bytes"] == 4 << 30
        cert, key = authority.issue("team")
        (cli.folder / "in.csv").write_text(SAMPLE)
        flags = ["--server", server.address, "--token-file", secrets / "tokens/tokens"]
        flags += ["--tls-ca", authority.certificate, "--tls-cert", cert, "--tls-key", key]
        assert cli.table("in.csv", *flags).num_rows == 6
