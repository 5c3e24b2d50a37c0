import contextlib
import itertools
import random

import pytest

import pmns
from support import parameter_file

F = pmns.Field(15)
KEY = pmns.RsaKey(11, 13, 7)
HUGE = 1 << (1 << 28)
WIDE = (1 << (1 << 20)) - 1

REFUSALS = [
    (TypeError, "the base must be an integer, not float", lambda: pmns.powmod(2.0, 3, 5)),
    (TypeError, "the modulus must be an integer, not str", lambda: pmns.powmod_sec(2, 3, "5")),
    (TypeError, "each base must be an integer", lambda: pmns.powmod_base_list([2.0], 3, 5)),
    (TypeError, "must be an iterable, not int", lambda: pmns.powmod_exp_list(2, 3, 5)),
    (TypeError, "not float", lambda: pmns.invert(2.0, 5)),
    (TypeError, "not float", lambda: pmns.is_prime(7.0)),
    (TypeError, "not float", lambda: pmns.next_prime(7.0)),
    (TypeError, "'float'", lambda: F(2) ** 0.5),
    (TypeError, "unsupported operand", lambda: F(2) + 0.5),
    (TypeError, "and 'Element'", lambda: F(2) ** F(2)),
    (ValueError, "the modulus is zero", lambda: pmns.powmod(2, 3, 0)),
    (ValueError, "the modulus is zero", lambda: pmns.powmod_base_list([], 3, 0)),
    (ValueError, "the modulus is zero", lambda: pmns.powmod_exp_list(2, [], 0)),
    (ValueError, "index 1, the modulus is zero", lambda: pmns.powmod_batch(2, 3, [5, 0])),
    (ValueError, "no inverse", lambda: pmns.powmod(2, -1, 4)),
    (ValueError, "index 1.*no inverse", lambda: pmns.powmod_base_list([1, 2], -1, 4)),
    (ValueError, "index 1.*no inverse", lambda: F.inverse_batch([1, 3])),
    (ZeroDivisionError, "no inverse", lambda: pmns.invert(2, 4)),
    (ZeroDivisionError, "the modulus is zero", lambda: pmns.invert(2, 0)),
    (ZeroDivisionError, "no inverse", lambda: F(1) / 3),
    (ValueError, "at least 1", lambda: pmns.Field(0)),
    (ValueError, "fastest", lambda: pmns.Field(7, method="fastest")),
    (ValueError, "thread count must be from 1 to 256", lambda: pmns.Field(7, threads=2**32 + 1)),
    (ValueError, "count of squares", lambda: F(2).sqr_repeated(-1)),
    (ValueError, "table_bytes", lambda: pmns.FixedBase(F, 2, 64, 2**40)),
    (ValueError, "equal lengths", lambda: F.multi_pow_vartime([1], [])),
    (ValueError, "takes 1 bytes", lambda: F.from_bytes(b"")),
    (ValueError, "not a PMNS", lambda: F(1).coefficients()),
    (ValueError, "prime", lambda: pmns.RsaKey(9, 13, 7)),
    (ValueError, "RSA input", lambda: KEY.private_operation(143)),
    (ValueError, "32769 bits, over the limit of 32768", lambda: pmns.Field(2**32768)),
    (ValueError, "exponent has 268435457 bits, over the limit", lambda: pmns.powmod(2, HUGE, 5)),
    (ValueError, "over the limit of 1048576", lambda: pmns.powmod(2, 3, WIDE + 1)),
    (ValueError, "over the limit of 65536", lambda: pmns.powmod_sec(2, 3, WIDE)),
    (ValueError, "limit of 16777216 items", lambda: pmns.powmod_base_list(range(10**15), 3, 5)),
    (ValueError, "limit of 1073741824 bytes", lambda: pmns.powmod_base_list([2] * 9999, 3, WIDE)),
    (FileNotFoundError, "absent", lambda: pmns.Parameters.load("absent.json")),
]


@pytest.mark.parametrize(("kind", "cause", "call"), REFUSALS)
def test_the_error_names_the_cause(kind, cause, call):
    with pytest.raises(kind, match=cause):
        call()


def test_a_damaged_parameter_file(tmp_path):
    text = parameter_file("red64").read_bytes()
    at = text.index(b"gamma") + 20
    for damaged in (b"", text[:at], text[:at] + b"\xff" + text[at:], text[:at] + text[at + 1 :]):
        (tmp_path / "p.json").write_bytes(damaged)
        with pytest.raises(pmns.Error, match=r"p\.json"):
            pmns.Parameters.load(tmp_path / "p.json")


def test_a_failing_index_keeps_its_exception():
    class Failing:
        def __index__(self):
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        pmns.powmod(2, Failing(), 5)


@pytest.mark.filterwarnings("ignore:nanobind")
def test_no_arguments_crash_any_call(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    system = pmns.Parameters.load(parameter_file("red64"))
    objects = [F, F(2), KEY, system, pmns.FixedBase(F, 2, 8), pmns.Field(system)]
    unmade = [type(x).__new__(type(x)) for x in objects]
    pool = [0, 1, -1, 2, 7, -(2**63), 2**64, HUGE, 1.5, None, "", "\0\udc80", b"\xff", object()]
    pool += [[], [0], [-1, 2], [HUGE], [[]], [None], *objects, *unmade]
    calls = [getattr(pmns, name) for name in pmns.__all__]
    for x in objects + unmade:
        names = [name for name in vars(type(x)) if name not in ("__init__", "__new__")]
        calls += [getattr(x, name) for name in names if callable(getattr(type(x), name))]
    choose = random.Random(1).choices
    for call in calls:
        few = (itertools.product(pool, repeat=count) for count in range(3))
        many = (choose(pool, k=3 + i % 2) for i in range(500))
        for arguments in itertools.chain(*few, many):
            with contextlib.suppress(
                TypeError, ValueError, ZeroDivisionError, OSError, RuntimeError
            ):
                call(*arguments)
