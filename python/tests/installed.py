"""What scripts/check-python asks of a package that pip built without FLINT."""

import pickle
from importlib import resources
from pathlib import Path

import pmns

assert "site-packages" in pmns.__file__
assert all((resources.files(pmns) / name).is_file() for name in ("py.typed", "_native.pyi"))

p = pmns.named_prime("ffdhe2048")
assert pmns.powmod(3, 2**200 + 1, p) == pow(3, 2**200 + 1, p)
assert all(
    Path(pmns.preload_library()).with_name(f"libpmns-{part}.so").is_file()
    for part in ("preload", "engine")
)
system = pmns.Parameters.load(Path(__file__).resolve().parents[2] / "tests/data/red64.json")
assert pickle.loads(pickle.dumps(pmns.Field(system, threads=2)(6))) * 7 == 42

try:
    pmns.generate(p)
    reason = ""
except NotImplementedError as error:
    reason = str(error)
assert "FLINT" in reason
print("The installed package works")
