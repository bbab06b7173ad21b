"""mlflow.yaml on a real Kubernetes API server."""

import subprocess

import pytest
import yaml

from support.servers import answers, free_ports, program, running
from support.shared import ROOT

pytestmark = pytest.mark.stack
OBJECTS = list(yaml.safe_load_all((ROOT / "mlflow.yaml").read_text()))
TEMPLATES = {each["metadata"]["name"]: each["spec"]["template"] for each in OBJECTS if "template" in each["spec"]}


@pytest.fixture(scope="module")
def dry_run(tmp_path_factory):
    folder, (client, peer, port) = tmp_path_factory.mktemp("kubernetes"), free_ports(3)
    etcd = f"http://127.0.0.1:{client}"
    subprocess.run(["openssl", "genrsa", "-out", folder / "key", "2048"], check=True, capture_output=True)
    (folder / "tokens").write_text('token,admin,1,"system:masters"\n')
    store = [program("etcd"), "--listen-client-urls", etcd, "--advertise-client-urls", etcd]
    store += ["--listen-peer-urls", f"http://127.0.0.1:{peer}"]
    server = f"""--etcd-servers={etcd} --bind-address=127.0.0.1 --secure-port={port} --cert-dir=certs
        --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --token-auth-file=tokens --authorization-mode=RBAC
        --service-account-issuer=https://localhost --service-account-key-file=key --service-account-signing-key-file=key
        --service-cluster-ip-range=10.96.0.0/24 --disable-admission-plugins=ServiceAccount"""

    def kubectl(*arguments, text=None):
        login = [f"--server=https://127.0.0.1:{port}", "--token=token", "--certificate-authority=certs/apiserver.crt"]
        command = [program("kubectl"), *login, "--kubeconfig=/dev/null", "--cache-dir=cache", *arguments]
        return subprocess.run(command, input=text, cwd=folder, capture_output=True, text=True)

    def apply(objects):
        options = "--dry-run=server", "--validate=strict", "--warnings-as-errors", "--namespace=restricted"
        return kubectl("apply", *options, "-f", "-", text=yaml.safe_dump_all(objects))

    with (
        running(store, lambda: answers(f"{etcd}/health"), folder / "etcd.log", cwd=folder),
        running(
            [program("kube-apiserver"), *server.split()],
            lambda: kubectl("get", "--raw=/readyz").returncode == 0,
            folder / "server.log",
            cwd=folder,
        ),
    ):
        kubectl("create", "namespace", "restricted").check_returncode()
        levels = (f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn"))
        kubectl("label", "namespace", "restricted", *levels).check_returncode()
        yield apply


def pod_of(name, **changes):
    """Pod security is enforced on pods; for their controllers it only warns."""
    spec = TEMPLATES[name]["spec"]
    volumes = [*spec["volumes"], {"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name},
        "spec": spec | {"volumes": volumes} | changes,
    }


def test_the_manifest_and_its_pods_are_admitted_as_restricted(dry_run):
    result = dry_run([*OBJECTS, *map(pod_of, TEMPLATES)])
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count("created (server dry run)") == len(OBJECTS) + 2


def test_this_server_does_refuse(dry_run):
    assert "violates PodSecurity" in dry_run([pod_of("mlflow", securityContext={})]).stderr
    assert "unknown field" in dry_run([pod_of("mlflow", volumez=[])]).stderr


def test_each_workload_has_probes_limits_a_policy_and_no_literal_password():
    guarded = [each["spec"]["podSelector"]["matchLabels"] for each in OBJECTS if each["kind"] == "NetworkPolicy"]
    for template in TEMPLATES.values():
        (container,) = template["spec"]["containers"]
        assert {"startupProbe", "readinessProbe", "livenessProbe"} <= container.keys()
        assert container["resources"]["limits"].keys() == {"cpu", "memory"}
        assert [list(entry["valueFrom"]) for entry in container["env"] if "PASSWORD" in entry["name"]] == [
            ["secretKeyRef"]
        ]
        assert any(labels.items() <= template["metadata"]["labels"].items() for labels in guarded)
