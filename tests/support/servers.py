"""Real servers on the loopback address, each started and stopped by the test that uses it."""

import json
import os
import pwd
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from support.shared import ROOT

ACCESS_KEY, SECRET_KEY = "test-access-7Qx", "test-secret-9Zk"


def program(name):
    """From PATH, from where `.ci/install-stack` puts it, or from Debian's PostgreSQL."""
    folders = [ROOT / ".stack/bin", *sorted(Path("/usr/lib/postgresql").glob("*/bin")), "/usr/sbin", os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(map(str, folders))) or pytest.fail(
        f"{name} is missing: run .ci/install-stack"
    )


def free_ports(count):
    """Below the ephemeral range, and with port + 10000 free too, which SeaweedFS also takes."""
    ports = set()
    while len(ports) < count:
        port = random.SystemRandom().randrange(12_000, 22_000)
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", port)),
            socket.create_server(("127.0.0.1", port + 10_000)),
        ):
            ports.add(port)
    return list(ports)


def answers(url):
    with urllib.request.urlopen(url, timeout=5) as response:
        return response.status == 200


@contextmanager
def running(command, ready, log, crash=False, **options):
    with open(log, "w") as output:
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        deadline = time.monotonic() + 120
        while True:
            with suppress(OSError):
                if ready():
                    break
            assert process.poll() is None, Path(log).read_text()[-3000:]
            assert time.monotonic() < deadline, Path(log).read_text()[-3000:]
            time.sleep(0.3)
        yield process
    finally:
        process.send_signal(signal.SIGKILL if crash else signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(20)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def s3_server(folder, ports=None, crash=False):
    """Yields the AWS_* variables that reach it. With `crash`, it ends without warning."""
    master, volume, filer, s3 = ports or free_ports(4)
    identity = {
        "name": "test",
        "credentials": [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}],
        "actions": ["Admin"],
    }
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    options = {"dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "master.telemetry": "false", "s3": "true"}
    options |= {"master.port": master, "volume.port": volume, "filer.port": filer, "s3.port": s3, "s3.port.iceberg": 0}
    options |= {
        "s3.config": folder / "s3.json",
        "volume.max": 0,
        "master.volumeSizeLimitMB": 256,
        "volume.preStopSeconds": 0,
    }
    command = [program("weed"), "server", *(f"-{name}={value}" for name, value in options.items())]
    with running(command, lambda: answers(f"http://127.0.0.1:{s3}/healthz"), folder / "log", crash):
        credentials = {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": SECRET_KEY}
        yield credentials | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3}"}


@contextmanager
def postgres_server(log):
    """Yields a database's URI. PostgreSQL refuses to run as root."""
    (port,), user = free_ports(1), {"user": "postgres"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if user:
            os.chown(folder, pwd.getpwnam("postgres").pw_uid, -1)
        setup = [program("initdb"), "-D", f"{folder}/data", "-U", "mlflow", "--auth=trust", "--no-sync", "-E", "UTF8"]
        subprocess.run(setup, check=True, capture_output=True, cwd=folder, **user)
        command = [program("postgres"), "-D", f"{folder}/data", "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        probe = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(port)]
        with running(command, lambda: subprocess.run(probe).returncode == 0, log, cwd=folder, **user):
            yield f"postgresql+psycopg2://mlflow@127.0.0.1:{port}/postgres"


@contextmanager
def mlflow_server(folder):
    """Yields the address of a server on PostgreSQL."""
    (port,) = free_ports(1)
    with postgres_server(folder / "postgres.log") as database:
        command = [sys.executable, "-m", "mlflow", "server", "--host=127.0.0.1", f"--port={port}", "--workers=1"]
        command += [f"--backend-store-uri={database}", f"--artifacts-destination={folder / 'artifacts'}"]
        environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
        with running(command, lambda: answers(f"http://127.0.0.1:{port}/health"), folder / "log", env=environment):
            yield f"http://127.0.0.1:{port}"
