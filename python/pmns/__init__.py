"""Fast, exact modular arithmetic on large integers.

The functions have gmpy2's names, take anything with __index__, and return int:

>>> powmod(3, 100, 1009)
246

A Field keeps its set-up, and its elements mix with int:

>>> F = Field(1009)
>>> int(F(3) ** 100 * 5 + 1)
222
"""

from pathlib import Path as _Path

from pmns import _pickling
from pmns._native import (
    Curve,
    CurveMap,
    Element,
    Field,
    FixedBase,
    Parameters,
    PreparedBases,
    RsaKey,
    curve_names,
    generate,
    invert,
    is_prime,
    jacobi,
    named_prime,
    next_prime,
    powmod,
    powmod_base_list,
    powmod_batch,
    powmod_exp_list,
    powmod_sec,
    prev_prime,
    prime_names,
    signature_from_der,
    signature_to_der,
)

__all__ = [
    "Curve",
    "CurveMap",
    "Element",
    "Error",
    "Field",
    "FixedBase",
    "Parameters",
    "PreparedBases",
    "RsaKey",
    "curve_names",
    "generate",
    "invert",
    "is_prime",
    "jacobi",
    "named_prime",
    "next_prime",
    "powmod",
    "powmod_base_list",
    "powmod_batch",
    "powmod_exp_list",
    "powmod_sec",
    "preload_library",
    "prev_prime",
    "prime_names",
    "signature_from_der",
    "signature_to_der",
]


class Error(ValueError):
    """A value or a file that pmns refuses. The message names the cause."""


def preload_library() -> str:
    """Return the path for LD_PRELOAD that gives GMP's powers and prime tests to pmns."""
    return str(_Path(__file__).parent / "lib" / "libpmns-preload.so")


_pickling.register()
