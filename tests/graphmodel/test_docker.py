"""All of the two ways through Docker that needs no engine."""

import json
import os
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import neo4j_server
import pytest
import yaml
from testcontainers.core.config import testcontainers_config

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker/compose.yaml").read_text(encoding="utf-8"))


class Engine(BaseHTTPRequestHandler):
    """Answers as Docker's API would, notes what it is asked, and runs nothing."""

    def answer(self):
        path = urlsplit(self.path).path
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        if self.command != "GET":
            self.server.asked.append(f"{self.command} {path.rpartition('/')[2]}")
        if path.endswith("/containers/create"):
            self.server.created = json.loads(body)
        ports = self.server.created.get("HostConfig", {}).get("PortBindings")
        told = {"ApiVersion": "1.44", "Id": "one", "State": {"Status": "running"}, "Config": {"Tty": True}}
        told = [] if path.endswith("/networks") else told | {"NetworkSettings": {"Ports": ports}}
        sent = b"Remote interface available at" if path.endswith("/logs") else json.dumps(told).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(sent)))
        self.end_headers()
        self.wfile.write(sent)

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def engine(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Engine) as server:
        server.asked, server.created = [], {}
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{server.server_port}")
        monkeypatch.delenv("DOCKER_TLS_VERIFY", raising=False)
        monkeypatch.setattr(testcontainers_config, "tc_properties", {})
        monkeypatch.setattr(testcontainers_config, "ryuk_disabled", True)
        monkeypatch.setattr("testcontainers.core.utils.inside_container", lambda: False)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_container_is_asked_for_rightly_and_can_be_killed_and_started(engine, uri, request, monkeypatch):
    """The real server of this run stands where the container would listen."""
    release, port = request.node.callspec.params["server"], urlsplit(uri).port
    monkeypatch.setattr(neo4j_server, "free_port", lambda: port)
    running = neo4j_server.DockerServer(release)
    running.kill()
    running.start()
    running.close()
    assert running.uri == uri
    assert engine.asked == ["POST create", "POST start", "POST kill", "POST start", "DELETE one"]
    assert engine.created["Image"].endswith(f"neo4j:{release}-community")
    assert engine.created["HostConfig"]["PortBindings"] == {
        "7687/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(port)}]
    }
    expected = {f"NEO4J_AUTH=neo4j/{neo4j_server.PASSWORD}", "NEO4J_dbms_usage__report_enabled=false"}
    assert expected <= set(engine.created["Env"])


def test_compose_hands_neo4j_any_password_whole(tmp_path):
    service, password = COMPOSE["services"]["neo4j"], "-a/b $HOME 'c\"/true"
    assert "NEO4J_AUTH" not in service["environment"]
    assert service["environment"]["FIRST_PASSWORD"].startswith("${NEO4J_PASSWORD:?")
    for program in ("neo4j-admin", "neo4j"):
        (tmp_path / program).write_text(f'#!/bin/sh\nprintf "%s\\n" {program} "$@"\n')
        (tmp_path / program).chmod(0o755)
    shell, *arguments = (part.replace("$$", "$") for part in service["command"])
    environment = {"PATH": os.fspath(tmp_path), "FIRST_PASSWORD": password}
    told = subprocess.check_output([shutil.which(shell), *arguments], env=environment, text=True)
    assert told.splitlines() == ["neo4j-admin", "dbms", "set-initial-password", "--", password, "neo4j", "console"]


def test_compose_listens_on_loopback_only():
    ports = [port for service in COMPOSE["services"].values() for port in service["ports"]]
    assert len(ports) == 3 and all(port.startswith("127.0.0.1:") for port in ports)
