"""Write the type stub of the compiled module to the file that the argument names."""

import subprocess
import sys
from pathlib import Path

from nanobind.stubgen import StubGen  # type: ignore[import-untyped]

from pmns import _native

HEADER = "# Written by scripts/update-stubs, from the bindings in python/src.\n"


def ruff(text: str, *arguments: str) -> str:
    command = [sys.executable, "-m", "ruff", *arguments, "--no-cache", "--quiet"]
    command += ["--stdin-filename", "python/pmns/_native.pyi"]
    folder = Path(__file__).resolve().parents[2]
    return subprocess.check_output(command, input=text, text=True, cwd=folder)


def stub() -> str:
    generator = StubGen(_native, include_private=True)
    generator.put(_native)
    text = generator.get().replace("os.PathLike", "os.PathLike[str]")
    # Every class is bound with nb::is_final, which nanobind leaves out of a stub.
    text = text.replace("\nclass ", "\n@final\nclass ")
    text = text.replace("from typing import ", "from typing import final, ")
    return ruff(ruff(HEADER + text, "check", "--fix-only"), "format")


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(stub())
