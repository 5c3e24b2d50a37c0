import doctest
import hashlib
import pickle

import pytest

import pmns
from support import ROOT, number

TOY = {"p": 17, "a": 2, "b": 2, "generator": (5, 1), "order": 19}


def plain_add(c, u, v):
    if u is None or v is None:
        return u or v
    (x1, y1), (x2, y2), p = u, v, c.p
    if c.form == "edwards":
        t = c.d * x1 * x2 * y1 * y2
        x = (x1 * y2 + y1 * x2) * pow(1 + t, -1, p) % p
        y = (y1 * y2 - c.a * x1 * x2) * pow(1 - t, -1, p) % p
        return None if (x, y) == (0, 1) else (x, y)
    if x1 == x2 and (y1 + y2) % p == 0:
        return None
    top, bottom = (3 * x1 * x1 + c.a, 2 * y1) if u == v else (y2 - y1, x2 - x1)
    slope = top * pow(bottom, -1, p)
    x = (slope * slope - x1 - x2) % p
    return x, (slope * (x1 - x) - y1) % p


def plain_multiple(c, k):
    total = None
    for bit in f"{k % c.order:b}":
        total = plain_add(c, total, total)
        if bit == "1":
            total = plain_add(c, total, c.generator)
    return total


@pytest.mark.parametrize("name", pmns.curve_names())
def test_points_agree_with_plain_formulas(name):
    c = pmns.Curve(name)
    g, k = c.generator, -number(600)
    q = plain_multiple(c, k)
    assert c.mul(g, k) == c.mul_vartime(list(g), k) == q
    assert c.add(q, g) == plain_add(c, q, g)
    assert c.add(q, c.neg(q)) is c.mul(g, c.order) is c.mul(None, 3) is c.msm([], []) is None
    points, scalars = [g, q, None, q, c.neg(g)], [number(700, i) for i in range(5)]
    expected = plain_multiple(c, scalars[0] + k * (scalars[1] + scalars[3]) - scalars[4])
    bases = c.prepare(iter(points))
    assert len(bases) == 5
    assert c.msm(points, scalars) == bases.msm(scalars, threads=2) == expected


def test_ecdsa():
    c, digest = pmns.Curve("brainpoolP256r1"), hashlib.sha256(b"pmns").digest()
    public = c.mul(c.generator, 77)
    r, s = c.ecdsa_sign(77, digest, nonce=5)
    assert r == plain_multiple(c, 5)[0] % c.order
    assert (5 * s - 77 * r - int.from_bytes(digest, "big")) % c.order == 0
    assert c.ecdsa_verify(public, digest, c.ecdsa_sign(77, digest))
    for bad in ((r, s + 1), (0, s), (r, s + c.order), (-r, s)):
        assert c.ecdsa_verify(public, digest, bad) is False


def test_own_curves_and_their_pickles(generate):
    p256 = pmns.Curve("p256")
    spec = {key: getattr(p256, key) for key in TOY}
    own = pmns.Curve(**spec, parameters=generate(p256.p, method="red64", n=6, delta=5))
    assert own.field == "PMNS, n = 6"
    assert pmns.Curve(**TOY).parameters is None
    for c in (own, pmns.Curve(**TOY), pmns.Curve("jubjub")):
        copy = pickle.loads(pickle.dumps(c))
        assert copy.field == c.field
        assert copy.mul(c.generator, 1234) == plain_multiple(c, 1234)


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda c: pmns.Curve("p257"), pmns.Error, "unknown curve"),
        (lambda c: pmns.Curve(**TOY, d=3), pmns.Error, "not both"),
        (lambda c: pmns.Curve(**TOY | {"order": 17}), pmns.Error, "order is wrong"),
        (lambda c: pmns.Curve(**TOY | {"a": 0, "b": 0}), pmns.Error, "singular"),
        (lambda c: c.mul((1, 1), 2), pmns.Error, "not on the curve"),
        (lambda c: c.mul((0, 1 + c.p), 2), pmns.Error, "out of range"),
        (lambda c: c.add((0, 1), None), pmns.Error, "subgroup"),
        (lambda c: c.mul((1, 2, 3), 2), pmns.Error, "not 3 values"),
        (lambda c: c.mul(5, 2), TypeError, "a pair"),
        (lambda c: c.mul((1.0, 2), 2), TypeError, "coordinate"),
        (lambda c: c.mul(None, 2.0), TypeError, "scalar"),
        (lambda c: c.msm([None], [1, 2]), pmns.Error, "1 points and 2 scalars"),
        (lambda c: c.prepare([None]).msm([]), pmns.Error, "length"),
        (lambda c: c.prepare([None], threads=0), pmns.Error, "thread"),
        (lambda c: c.ecdsa_sign(0, b"x"), pmns.Error, "secret is out of range"),
        (lambda c: c.ecdsa_sign(1, "x"), TypeError, "digest: bytes"),
        (lambda c: c.ecdsa_verify(None, b"x", (1, 1)), pmns.Error, "infinity"),
        (lambda c: c.ecdsa_verify(c.generator, b"x", b"rs"), TypeError, "a pair"),
    ],
)
def test_bad_input(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call(pmns.Curve("bls12-377"))


def test_the_manual():
    results = doctest.testfile(str(ROOT / "docs/curves.md"), module_relative=False)
    assert (results.attempted > 0, results.failed) == (True, 0)


def test_eddsa_and_encodings():
    c, seed = pmns.Curve("Ed25519"), bytes(range(32))
    public, signature = c.eddsa_public(seed), c.eddsa_sign(bytearray(seed), b"text")
    assert c.eddsa_verify(public, memoryview(b"text"), signature)
    assert not c.eddsa_verify(public, b"other", signature)
    assert c.encode(c.decode(public)) == public
    with pytest.raises(pmns.Error, match="32 bytes"):
        c.eddsa_sign(seed[1:], b"")
    p256 = pmns.Curve("P-256")
    assert p256.decode(p256.encode(p256.generator, compressed=False)) == p256.generator
    assert p256.decode(p256.encode(None)) is None
    pair = p256.ecdsa_sign(1, seed)
    der = pmns.signature_to_der(pair)
    assert pmns.signature_from_der(der) == pair
    assert p256.ecdsa_verify_der(p256.generator, seed, der)
    assert not p256.ecdsa_verify_der(p256.generator, seed, der[:-1])


def test_a_quartic_maps_and_pickles():
    c = pmns.Curve("jubjub")
    to_quartic = pmns.CurveMap(c, "jacobi_quartic")
    quartic = pickle.loads(pickle.dumps(to_quartic.target))
    assert (quartic.form, quartic.b, quartic.d) == ("jacobi_quartic", None, to_quartic.target.d)
    assert to_quartic.backward(quartic.mul(quartic.generator, 99)) == c.mul(c.generator, 99)
    assert to_quartic.forward(None) is None
    with pytest.raises(pmns.Error, match="no point of order 2"):
        pmns.CurveMap(pmns.Curve("p256"), "edwards")
