import subprocess
import sys
import textwrap

import pytest
from hypothesis import HealthCheck, settings

import pmns

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def generate():
    """pmns.generate, for the tests that need FLINT."""
    try:
        pmns.generate(101)
    except NotImplementedError:
        pytest.skip("pmns was built without FLINT")
    return pmns.generate


@pytest.fixture
def run_python():
    """Runs a program in a new interpreter, which must end cleanly, and returns its output."""

    def run(program):
        command = [sys.executable, "-B", "-c", textwrap.dedent(program)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run
