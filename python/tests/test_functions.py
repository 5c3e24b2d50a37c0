"""The functions that gmpy2 also has, against it and against pow."""

import sys

import flint
import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmns
from support import integers, number, outcome

values = integers(521, 1024, 2048, 4200)
exponents = integers(17, 300)
threads = st.integers(1, 3)


@given(values, exponents, values)
def test_powmod(x, y, m):
    result = outcome(pmns.powmod, x, y, m)
    assert result == outcome(pow, x, y, m) == outcome(gmpy2.powmod, x, y, m)
    assert result is ValueError or type(result) is int


@given(values, exponents, values)
def test_powmod_sec(x, y, m):
    assert outcome(pmns.powmod_sec, x, y, m) == outcome(gmpy2.powmod_sec, x, y, m)


@given(values, values)
def test_invert(x, m):
    assert outcome(pmns.invert, x, m) == outcome(gmpy2.invert, x, m)


def powers(triples):
    return outcome(lambda: [gmpy2.powmod(*triple) for triple in triples])


@given(st.lists(values, max_size=20), exponents, values.filter(bool), threads)
def test_powmod_base_list(xs, y, m, threads):
    assert outcome(pmns.powmod_base_list, xs, y, m, threads) == powers((x, y, m) for x in xs)


@given(values, st.lists(exponents, max_size=20), values.filter(bool), threads)
def test_powmod_exp_list(x, ys, m, threads):
    assert outcome(pmns.powmod_exp_list, x, ys, m, threads) == powers((x, y, m) for y in ys)


@given(st.lists(st.tuples(values, exponents, values), max_size=10), threads)
def test_powmod_batch(triples, threads):
    columns = [[triple[i] for triple in triples] for i in range(3)]
    assert outcome(pmns.powmod_batch, *columns, threads) == powers(triples)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("name", ["p256", "ffdhe2048"])
def test_long_lists_match_gmpy2(name, sign):
    p = pmns.named_prime(name)
    xs = [number(2100, seed) for seed in range(37)]
    ys = [sign * number(200 + seed, seed) for seed in range(37)]
    assert pmns.powmod_base_list(xs, ys[0], p) == gmpy2.powmod_base_list(xs, ys[0], p)
    assert pmns.powmod_exp_list(xs[0], ys, p, threads=2) == gmpy2.powmod_exp_list(xs[0], ys, p)


def test_one_value_serves_a_whole_batch():
    assert pmns.powmod_batch(2, range(4), [-5]) == [-4, -3, -1, -2]
    assert pmns.powmod_batch(2, 3, 5) == [3]
    assert pmns.powmod_batch([], 3, 5) == []
    with pytest.raises(ValueError, match="equal lengths"):
        pmns.powmod_batch([1, 2], [1, 2, 3], 5)


@given(integers(100, 521, 607))
def test_primes(x):
    assert pmns.is_prime(x) is gmpy2.is_prime(x)
    p = pmns.next_prime(x)
    assert p == gmpy2.next_prime(x)
    assert pmns.is_prime(p, 30)


@given(integers(200), integers(200))
def test_jacobi_and_prev_prime(x, y):
    assert outcome(pmns.jacobi, x, y) == outcome(gmpy2.jacobi, x, y)
    assert outcome(pmns.prev_prime, x) == outcome(gmpy2.prev_prime, x)


def test_pseudoprimes_are_composite():
    strong_to_many_bases = [3215031751, 318665857834031151167461, 3317044064679887385961981]
    assert not any(map(pmns.is_prime, [561, 2**67 - 1, 2**1277 - 1, *strong_to_many_bases]))


def test_named_primes():
    assert pmns.named_prime("P521") == 2**521 - 1
    assert "ffdhe2048" in pmns.prime_names()


class Indexed:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


@pytest.mark.parametrize("kind", [gmpy2.mpz, gmpy2.xmpz, flint.fmpz, Indexed])
def test_anything_with_index_is_an_integer(kind):
    x, y, m = -number(700), number(70), 2**607 - 1
    a, b, c = kind(x), kind(y), kind(m)
    results = [
        pmns.powmod(a, b, c),
        pmns.powmod_sec(a, b, c),
        *pmns.powmod_base_list([a], b, c),
        *pmns.powmod_exp_list(a, [b], c),
        *pmns.powmod_batch(a, b, c),
        int(pmns.Field(c)(a) ** b),
    ]
    assert [(type(r), r) for r in results] == [(int, pow(x, y, m))] * 6
    assert pmns.invert(a, c) == pow(x, -1, m)
    assert pmns.is_prime(c)
    assert pmns.next_prime(kind(m - 1)) == m


def test_integers_never_pass_through_text():
    x, m = number(10**8), number(10**6)
    assert sys.get_int_max_str_digits() < 10**5
    assert pmns.powmod(x, 1, m) == gmpy2.mpz(x) % m
    assert pmns.powmod(-x, 1, 2**127 - 1) == gmpy2.mpz(-x) % (2**127 - 1)
