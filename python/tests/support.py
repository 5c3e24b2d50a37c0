import random
from pathlib import Path

from hypothesis import strategies as st

ROOT = Path(__file__).resolve().parents[2]
PMNS_METHODS = ["red64", "red128", "toeplitz", "toeplitz128", "spectral", "residue"]


def parameter_file(method):
    return ROOT / "tests" / "data" / f"{method}.json"


def number(bits, seed=0):
    """A number of exactly that many bits."""
    return random.Random(f"{bits} {seed}").getrandbits(bits) | 1 << (bits - 1)


def integers(*sizes):
    """Small integers, those beside powers of two, and random ones of these sizes, of any sign."""
    bits = st.sampled_from([63, 64, 65, 128, *sizes])
    edges = st.builds(lambda k, step: 2**k + step, bits, st.integers(-1, 1))
    dense = st.builds(number, bits, st.integers(0, 1000))
    magnitudes = st.one_of(st.integers(0, 9), edges, dense, dense.map(lambda x: x | 1))
    return st.builds(int.__mul__, magnitudes, st.sampled_from([1, 1, -1]))


def outcome(function, *arguments):
    """The result, or the built-in kind of exception."""
    try:
        return function(*arguments)
    except ValueError:
        return ValueError
    except ZeroDivisionError:
        return ZeroDivisionError
