import decimal
import fractions
import functools
import math
import operator

import flint
import gmpy2
import mpmath
import numpy
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import pmns
from support import PMNS_METHODS, integers, number, outcome, parameter_file

MODULI = [1, 2, 1009, 2**64, 2**521 - 1, number(2048) | 1, number(5000) & ~1]
values = integers(521, 6000)
exponents = integers(200)


@functools.cache
def field_of(definition):
    if definition in PMNS_METHODS:
        definition = pmns.Parameters.load(parameter_file(definition))
    return pmns.Field(definition, threads=2 if definition == 1009 else 1)


fields = st.sampled_from(MODULI + PMNS_METHODS).map(field_of)


@given(fields, values, values)
@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul])
def test_operators_mix_with_integers(op, field, x, y):
    results = [op(field(x), field(y)), op(field(x), y), op(x, field(y)), op(gmpy2.mpz(x), field(y))]
    assert [int(r) for r in results] == [op(x, y) % field.modulus] * 4


@given(fields, values, values)
def test_division(field, x, y):
    n = field.modulus
    inverse = outcome(gmpy2.invert, y, n)
    assert outcome(lambda: int(field(y).inverse())) == inverse
    assert outcome(lambda: int(field(y).inverse_vartime())) == inverse
    quotient = inverse if inverse is ZeroDivisionError else x * inverse % n
    assert outcome(lambda: int(field(x) / y)) == outcome(lambda: int(x / field(y))) == quotient


@given(fields, values, exponents)
def test_powers(field, x, y):
    expected = outcome(gmpy2.powmod, x, y, field.modulus)
    table = pmns.FixedBase(field, x, 128, table_bytes=1 << 16)
    for power in (field(x).__pow__, field(x).pow_vartime, table.__pow__, table.pow_vartime):
        assert outcome(lambda power=power: int(power(y))) == expected


@given(fields, values)
def test_unary_operations_and_conversions(field, x):
    n, a = field.modulus, field(x)
    total = sum([a] * 20).reduce()
    results = [+a, -a, a.sqr(), a.sqr_repeated(5), total, field.zero(), field.one()]
    assert list(map(int, results)) == [y % n for y in (x, -x, x * x, pow(x, 32, n), 20 * x, 0, 1)]
    assert a.to_bytes() == (x % n).to_bytes(field.byte_length, "big")
    assert field.from_bytes(a.to_bytes()) == a == x
    assert (a != x + 1) == (n > 1)
    assert (bool(a), str(a)) == (x % n != 0, str(x % n))
    assert a.field is field


@settings(max_examples=40)
@given(fields, st.lists(st.tuples(values, exponents), max_size=10))
def test_batches(field, pairs):
    n, xs, ys = field.modulus, [x for x, _ in pairs], [y for _, y in pairs]
    powers = outcome(lambda: [int(gmpy2.powmod(x, y, n)) for x, y in pairs])
    assert outcome(field.pow_batch, map(field, xs), ys) == powers
    product = powers if powers is ValueError else math.prod(powers)
    assert outcome(field.multi_pow_vartime, xs, ys) == product
    assert field.mul_batch(xs, ys) == [x * y for x, y in pairs]
    assert outcome(field.inverse_batch, xs) == outcome(lambda: [pow(x, -1, n) for x in xs])


def test_fields_with_one_modulus_combine():
    system = field_of("red64")
    plain = pmns.Field(system.modulus, method="limbs")
    assert (plain, hash(plain)) == (system, hash(system))
    assert (system(6) * plain(7)).field is system
    assert plain(6) * system(7) == system(42)
    assert plain.mul_batch([system(2)], [3]) == [6]


def test_elements_of_different_moduli_do_not():
    a, b = pmns.Field(7)(3), pmns.Field(11)(3)
    assert a != b
    assert a.field != b.field
    for op in (operator.add, operator.sub, operator.mul, operator.truediv):
        with pytest.raises(ValueError, match="different moduli: 7 and 11"):
            op(a, b)
    with pytest.raises(ValueError, match="different moduli"):
        pmns.FixedBase(a.field, b, 8)


def test_other_types_get_their_turn():
    class Other:
        def __rmul__(self, _):
            return "reflected"

        __rpow__ = __rmul__

    a = pmns.Field(7)(3)
    assert a * Other() == a ** Other() == pmns.FixedBase(a.field, 2, 8) ** Other() == "reflected"
    assert a not in (None, "3", 3.5)


NUMBERS = [
    *(kind(3) for kind in (float, complex, fractions.Fraction, decimal.Decimal)),
    *(kind(3) for kind in (sympy.Integer, sympy.Float, sympy.GF(11), sympy.ZZ, sympy.QQ)),
    *(kind(3) for kind in (gmpy2.mpz, gmpy2.mpq, gmpy2.mpfr, mpmath.mpf, mpmath.mpc)),
    *(kind(3) for kind in (numpy.int64, numpy.float64, flint.fmpz, flint.fmpq, flint.arb)),
    sympy.Rational(1, 2),
    sympy.Symbol("x"),
    flint.nmod(3, 11),
]


@pytest.mark.parametrize("other", NUMBERS, ids=lambda x: type(x).__name__)
def test_mixed_arithmetic_gives_an_element_or_a_type_error(other):
    a = pmns.Field(7)(5)
    for op in (operator.add, operator.sub, operator.mul, operator.truediv, operator.pow):
        for reflected in (False, True):
            try:
                result = op(other, a) if reflected else op(a, other)
            except TypeError:
                continue
            assert isinstance(result, pmns.Element), (op, reflected)
            assert result == (op(3, a) if reflected else op(a, 3))
    assert sympy.Integer(3) * a == 1


def test_equality_is_modular_so_there_is_no_hash():
    x = pmns.Field(7)(3) ** 3
    assert x == -1
    assert x in (1, -1)
    for lookup in (lambda: x in {1, -1}, lambda: -1 in {x}):
        with pytest.raises(TypeError, match=r"use int\(x\)"):
            lookup()


@pytest.mark.parametrize("kind", [bytearray, memoryview, lambda b: memoryview(b[::-1])[::-1]])
def test_any_kind_of_bytes_serves(kind):
    assert pmns.Field(1009).from_bytes(kind(b"\x01\x02")) == 258
    assert pmns.RsaKey(61, 53, 2753).private_operation(kind(b"\x0a\xe6")) == b"\x00A"
    c, digest = pmns.Curve("p256"), bytes(range(32))
    assert c.ecdsa_sign(1, kind(digest), 5) == c.ecdsa_sign(1, digest, 5)
    assert c.ecdsa_verify(c.generator, kind(digest), c.ecdsa_sign(1, digest))


def test_objects_keep_their_field_alive():
    table = pmns.FixedBase(pmns.Field(1009), 3, 64)
    base = table.base
    assert table.pow(100) == 246
    del table
    assert base * base.field(2) == 6


def test_reprs():
    field = pmns.Field(1009, method="limbs", threads=2)
    assert repr(field) == "<pmns.Field modulo 1009: limbs, threads=2>"
    assert repr(field(-1)) == "<pmns.Element 1008 modulo 1009>"
    assert "modulo 1009: exponent_bits=64" in repr(pmns.FixedBase(field, 2, 64))
    assert "0x1fffffff...ffffffff (521 bits)" in repr(pmns.Field(2**521 - 1))
    assert len(str(pmns.Field(10**9000)(-1))) == 9000


def test_a_whole_field():
    for method in ("residue", "red64"):
        field = field_of(method)
        p = field.modulus
        for count in (0, 1, 255, 256, 257, 600):
            xs = [field.random() for _ in range(count)]
            ys = [number(300, i) for i in range(count)]
            expected = sum(int(x) * y for x, y in zip(xs, ys, strict=True)) % p
            assert int(field.dot(iter(xs), ys)) == int(field.dot(field(ys), xs)) == expected
            with pytest.raises(pmns.Error, match="differ in length"):
                field.dot(xs, [*ys, 1])
        x = field.random()
        assert x.jacobi() == x.jacobi_vartime() == gmpy2.jacobi(int(x), p)
        assert int((x * x).sqrt()) == min(int(x), int(-x))
        assert next(y for y in field(range(2, 99)) if y.jacobi() < 0).sqrt() is None
        assert (field.select(True, x, 5), field.select(0, x, 5)) == (x, 5)
        assert (field.swap(1, x, 5), field.swap(False, x, 5)) == ((5, x), (x, 5))
        assert field.zero().is_zero()
        assert not x.is_zero()
    with pytest.raises(pmns.Error, match="prime modulus"):
        pmns.Field(15)(4).sqrt()
    with pytest.raises(pmns.Error, match="odd modulus"):
        pmns.Field(16)(3).jacobi()


@pytest.mark.parametrize("k", [-(2**20), -3, -1, 0, 1, 2, 3, 17, 65537, 2**20 - 1, 2**20])
@pytest.mark.parametrize("definition", ["residue", 2**521 - 1])
def test_small_integers_give_the_same_values(definition, k):
    field = field_of(definition)
    x, p = number(200), field.modulus
    assert int(field(x) * k) == int(k * field(x)) == x * k % p
    assert int(field(x) ** k) == int(field(x).pow(k)) == pow(x, k, p)
    if k != 0:
        assert int(field(x) / k) == x * pow(k, -1, p) % p


def test_a_field_and_a_fixed_base_take_any_iterable():
    field = pmns.Field(1009)
    array = numpy.arange(5)
    for items in (array, array.astype(object), range(5), iter(range(5)), field(array)):
        assert field(items) == [0, 1, 2, 3, 4]
    assert field(numpy.int8(7)) == field(numpy.array(7)) == 7
    assert field.dot(array, array) == 30
    assert field.mul_batch(array, array) == [0, 1, 4, 9, 16]
    assert pmns.FixedBase(field, 2, 8).pow_batch(array) == [1, 2, 4, 8, 16]
    for text in ("12", b"12"):
        with pytest.raises(TypeError):
            field(text)
