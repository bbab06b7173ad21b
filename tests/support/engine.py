"""A Docker engine of the tests' own, in a network namespace with no way out, and images for it."""

import os
import shutil
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import pytest

from support.servers import program, running
from support.shared import ROOT

BASE, SERVICES = "local/base", "local/services"

# Stands in for the official image's entry point, as far as compose.yaml relies on it.
POSTGRES = """#!/bin/sh
set -e
data=/var/lib/postgresql/data as="setpriv --reuid postgres --regid postgres --clear-groups"
install -d -o postgres -m 700 $data /var/run/postgresql
if [ ! -s $data/PG_VERSION ]; then
  echo "$POSTGRES_PASSWORD" > /tmp/password
  $as initdb -D $data -U "$POSTGRES_USER" --pwfile /tmp/password -E UTF8
  echo "host all all all scram-sha-256" >> $data/pg_hba.conf
  echo "CREATE DATABASE $POSTGRES_USER" | $as postgres --single -D $data postgres
fi
exec $as postgres -D $data -h 0.0.0.0
"""


@dataclass
class Engine:
    environment: dict
    enter: list

    def run(self, *command, check=True, env=None, **options):
        environment = os.environ | self.environment | (env or {})
        result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment, **options)
        assert not check or result.returncode == 0, (result.stdout + result.stderr)[-6000:]
        return result


@contextmanager
def docker_engine(folder):
    namespace = f"sedlab-{uuid.uuid4().hex[:8]}"
    with ExitStack() as stack:
        if os.geteuid() != 0 or subprocess.run([program("ip"), "netns", "add", namespace]).returncode:
            pytest.skip("this machine cannot start a Docker engine: it takes root and a network namespace")
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        stack.callback(subprocess.run, [program("ip"), "netns", "del", namespace])
        subprocess.run([program("ip"), "-n", namespace, "link", "set", "lo", "up"], check=True)
        variables = {
            "DOCKER_HOST": f"unix://{folder}/socket",
            "DOCKER_CONFIG": str(folder / "config"),
            "DOCKER_BUILDKIT": "0",
        }
        engine = Engine(variables, ["nsenter", f"--net=/run/netns/{namespace}"])
        (folder / "config/cli-plugins").mkdir(parents=True)
        (folder / "config/cli-plugins/docker-compose").symlink_to(program("docker-compose"))
        places = ["--data-root", folder / "data", "--exec-root", folder / "exec", "--pidfile", folder / "pid"]
        daemon = [*engine.enter, program("dockerd"), "-H", variables["DOCKER_HOST"], *places]
        try:
            stack.enter_context(
                running(daemon, lambda: engine.run("docker", "info", check=False).returncode == 0, folder / "log")
            )
        except AssertionError as error:
            pytest.skip(f"this machine cannot start a Docker engine: {str(error)[-300:]}")
        yield engine


def make_stand_in_images(engine, folder):
    """No image can be pulled, so Debian's packages stand in for the Python, PostgreSQL and SeaweedFS images.

    The base holds wheels of every dependency, so that docker/Dockerfile builds unchanged without a network.
    """
    tar = ROOT / ".stack/rootfs.tar"
    assert tar.exists(), f"{tar} is missing: run .ci/install-stack"
    engine.run("docker", "import", tar, "local/debian")
    for context in ("base", "services"):
        (folder / context).mkdir()
    wanted = ["-c", ROOT / "constraints.txt", f"{ROOT}[reference,server,youtube]", "hatchling"]
    engine.run(sys.executable, "-m", "pip", "wheel", "-q", "--wheel-dir", folder / "base/wheels", *wanted)
    next((folder / "base/wheels").glob("sedlab-*")).unlink()
    # Nothing in these tests calls ffmpeg, which would add minutes to the base.
    offline = "FROM local/debian\nRUN ln -s /bin/false /usr/bin/ffmpeg\n"
    offline += "COPY wheels /wheels\nENV PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels\n"
    (folder / "base/Dockerfile").write_text(offline)
    shutil.copy(program("weed"), folder / "services")
    (folder / "services/start").write_text(POSTGRES)
    services = "FROM local/debian\nCOPY weed start /usr/bin/\nENV PATH=/usr/lib/postgresql/15/bin:$PATH\n"
    services += 'CMD ["sh", "/usr/bin/start"]\n'
    (folder / "services/Dockerfile").write_text(services)
    engine.run("docker", "build", "-t", BASE, folder / "base")
    engine.run("docker", "build", "-t", SERVICES, folder / "services")
    shutil.rmtree(folder / "base")
