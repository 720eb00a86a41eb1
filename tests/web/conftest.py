import re
import signal
import subprocess
import sys

import httpx
import pytest


@pytest.fixture(scope="session")
def site():
    """The address of a real `derivations serve`."""
    run = "from derivations.cli import main; main()"
    command = [sys.executable, "-c", run, "serve", "--port", "0", "--workers", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            httpx.get(address, timeout=120, trust_env=False).raise_for_status()
            yield address
        finally:
            server.send_signal(signal.SIGTERM)


@pytest.fixture
def client(site):
    with httpx.Client(base_url=site, timeout=120, trust_env=False) as client:
        yield client
