"""What the container files promise. No test builds or runs an image."""

import json
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.fixtures.browser import serving
from tests.server.support import break_database

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
COMPOSE = (ROOT / "docker-compose.yml").read_text()


def test_only_the_web_port_is_published_and_only_on_loopback():
    services = yaml.safe_load(COMPOSE)["services"]
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert published == {"web": ["${IGATE_PUBLISH:-127.0.0.1:8000}:8000"]}


def test_the_password_has_no_default():
    assert set(re.findall(r"\$\{POSTGRES_PASSWORD(..)", COMPOSE)) == {":?"}


def test_the_image_does_not_run_as_root():
    assert re.findall(r"^USER (\S+)", DOCKERFILE, re.MULTILINE) == ["10001"]


def test_the_health_check_tells_a_working_server_from_a_broken_one(site):
    *_, code = json.loads(re.search(r"HEALTHCHECK[^[]+(\[.+\])", DOCKERFILE)[1])
    with serving(site.app) as address:
        command = [sys.executable, "-c", code.replace("8000", address.rpartition(":")[2])]
        assert subprocess.run(command).returncode == 0
        break_database(site.database)
        assert subprocess.run(command).returncode == 1
