"""The stubs, the docstrings and the manual's examples agree with the module."""

import doctest
import os
import subprocess
import sys

import pmns
from support import ROOT


def test_the_stub_is_up_to_date(tmp_path):
    subprocess.run([sys.executable, ROOT / "python/tools/stubs.py", tmp_path / "new"], check=True)
    committed = (ROOT / "python/pmns/_native.pyi").read_text()
    assert committed == (tmp_path / "new").read_text(), "run scripts/update-stubs"


def test_the_stub_matches_the_module(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "--concise", "pmns"]
    environment = {**os.environ, "MYPYPATH": str(ROOT / "python")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    # stubtest does not know nanobind's own types. The test above compares the signatures.
    unknown = ("not a function", "metaclass differs", "but runtime is not", 'parameter "args"')
    lines = (done.stdout + done.stderr).splitlines()
    assert [line for line in lines if not line.endswith(unknown)] == []


def test_every_public_name_has_a_docstring():
    for name in pmns.__all__:
        x = getattr(pmns, name)
        members = vars(x) if isinstance(x, type) else {}
        for item in [x, *(value for key, value in members.items() if not key.startswith("_"))]:
            assert item.__doc__.rstrip().endswith("."), item.__doc__


def test_examples(generate, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for results in (
        doctest.testmod(pmns),
        doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False),
    ):
        assert results.attempted > 0
        assert results.failed == 0
