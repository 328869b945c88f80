"""A real Neo4j server for tests and benchmarks: from Docker where an engine runs, or else from Neo4j's own jars."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import time
from pathlib import Path

import neo4j

# release: (least Java, main class, settings that keep it off the network)
RELEASES = {
    "5.26.30": (17, "org.neo4j.server.CommunityEntryPoint", {}),
    "2026.08.1": (
        21,
        "org.neo4j.server.Neo4jCommunity",
        {"server.fleet_discovery.enabled": "false", "dbms.fleet_manager.enabled": "false"},
    ),
}
QUIET = {"dbms.usage_report.enabled": "false", "client.allow_telemetry": "false", "db.tx_log.preallocate": "false"}
# A server that lives for minutes would spend most of its processor time on compiling itself.
_BRIEF = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms512m"]
PASSWORD = secrets.token_hex(12)
_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>test</groupId><artifactId>neo4j-jars</artifactId><version>1</version>
<dependencies><dependency>
<groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{}</version>
</dependency></dependencies></project>"""


def settings(release):
    """What a server is told, from its jars and in Docker alike."""
    shared = {"server.memory.pagecache.size": "512m", "dbms.security.auth_max_failed_attempts": "0"}
    return QUIET | RELEASES[release][2] | shared | {"server.memory.heap.max_size": "2g"}


class Unavailable(Exception):
    """This machine has neither Docker nor a fitting Java with Maven."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _java(least):
    homes = [os.environ.get("JAVA_HOME", ""), *sorted(map(str, Path("/usr/lib/jvm").glob("*")))]
    for java in [shutil.which("java"), *(shutil.which("java", path=f"{home}/bin") for home in homes if home)]:
        told = subprocess.run([java, "-version"], capture_output=True, text=True).stderr if java else ""
        if (found := re.search(r'version "(\d+)', told)) and int(found[1]) >= least:
            return java
    raise Unavailable(f"needs Docker, or Java {least} with Maven")


def _jars(release):
    """Neo4j is under the GPL, so it is fetched into a cache and never shipped."""
    folder = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "driftgraph-tests" / f"neo4j-{release}"
    if not (folder / "lib").exists():
        if not shutil.which("mvn"):
            raise Unavailable("needs Docker, or Java with Maven")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "pom.xml").write_text(_POM.format(release))
        fetch = ["mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=fetching"]
        subprocess.run(fetch, cwd=folder, check=True)
        (folder / "fetching").rename(folder / "lib")
    return folder / "lib"


class Server:
    def wait(self):
        deadline = time.monotonic() + 120
        with neo4j.GraphDatabase.driver(self.uri, auth=("neo4j", PASSWORD)) as driver:
            while True:
                try:
                    with driver.session() as session:
                        return session.run("RETURN 1").consume()
                except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError):
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.3)


class JarServer(Server):
    def __init__(self, release, home, is_brief):
        least, main, _ = RELEASES[release]
        java, port = [_java(least), *_BRIEF * is_brief, "-cp", f"{_jars(release)}/*"], free_port()
        told = settings(release) | {"server.bolt.enabled": "true", "server.bolt.listen_address": f"127.0.0.1:{port}"}
        told |= {"server.http.enabled": "false", "dbms.security.auth_enabled": "true"}
        (home / "conf").mkdir(parents=True)
        (home / "conf/neo4j.conf").write_text("".join(f"{name}={value}\n" for name, value in told.items()))
        self.uri, self.home = f"bolt://127.0.0.1:{port}", home
        self.environment = os.environ | {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}
        admin = [*java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", "--", PASSWORD]
        subprocess.run(admin, env=self.environment, check=True, capture_output=True)
        opens = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")]
        self.command = [*java, "-Xmx2g", *opens, main, f"--home-dir={home}", f"--config-dir={home}/conf"]
        self.start()

    def start(self):
        with (self.home / "console.log").open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "--console-mode"], env=self.environment, stdout=log, stderr=log
            )
        self.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()

    close = kill


def container(release, port):
    """Neo4j's image, ready to start. Its port is fixed, since Docker would choose another after a restart."""
    from testcontainers.community.neo4j import Neo4jContainer

    made = Neo4jContainer(f"neo4j:{release}-community", username="neo4j", password=PASSWORD)
    # with_bind_ports cannot name an interface, and would open the server to the whole network.
    made.ports = {"7687/tcp": ("127.0.0.1", port)}
    for name, value in settings(release).items():
        made.with_env("NEO4J_" + name.replace("_", "__").replace(".", "_"), value)
    return made


class DockerServer(Server):
    def __init__(self, release):
        port = free_port()
        self.uri, self.container = f"bolt://127.0.0.1:{port}", container(release, port)
        self.container.start()
        self.wait()

    def start(self):
        self.container.get_wrapped_container().start()
        self.wait()

    def kill(self):
        self.container.get_wrapped_container().kill()

    def close(self):
        self.container.stop()


def start(release, home, is_brief=False):
    """Start a server, and put its password where driftgraph looks for it."""
    os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=PASSWORD)
    os.environ.pop("NEO4J_DATABASE", None)
    has_docker = shutil.which("docker") and subprocess.run(["docker", "info"], capture_output=True).returncode == 0
    return DockerServer(release) if has_docker else JarServer(release, home, is_brief)
