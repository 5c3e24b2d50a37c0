import math

import pytest

import pmns
from support import PMNS_METHODS, parameter_file


def evaluate(polynomial, x, p):
    return sum(c * pow(x, i, p) for i, c in enumerate(polynomial)) % p


@pytest.mark.parametrize("method", PMNS_METHODS)
def test_the_values_are_a_number_system(method):
    system = pmns.Parameters.load(parameter_file(method))
    p, gamma = system.modulus, system.gamma
    assert (system.method, system.composite, len(system.external)) == (method, False, system.n + 1)
    assert len(system.basis or system.m) == system.n
    for zero in [system.external, *(system.basis or [system.m])]:
        assert evaluate(zero, gamma, p) == 0
    assert any(system.shape) == (method == "spectral")

    field = pmns.Field(system)
    coefficients = field(12345).coefficients()
    assert max(map(abs, coefficients)) < system.rho
    assert evaluate(coefficients, gamma, p) == 12345 * system.phi % p
    if method == "residue":
        assert system.phi == math.prod(system.bases[0])
        with pytest.raises(pmns.Error, match="no power of two"):
            _ = system.phi_bits
    else:
        assert (system.phi, system.bases) == (1 << system.phi_bits, [[], []])
    assert field.from_coefficients(coefficients) == 12345
    assert (field.parameters, field.method) == (system, method)
    assert method in repr(system)
    assert method in system.describe()


def test_files(tmp_path):
    system = pmns.Parameters.load(str(parameter_file("red64")))
    system.save(tmp_path / "p.json")
    assert pmns.Parameters.load(tmp_path / "p.json") == system
    assert pmns.Parameters.from_json(system.to_json()) == system
    assert system != pmns.Parameters.load(parameter_file("red128"))


def test_generate_takes_its_options(generate):
    p = pmns.named_prime("p256")
    system = generate(p, method="red64", n=6, delta=2, seed=2**64 - 1)
    assert (system.modulus, system.method, system.n, system.delta) == (p, "red64", 6, 2)
    assert int(pmns.Field(system, threads=2)(3) ** (p - 2) * 3 + 1) == 2
    assert generate(2**127 - 1, external="X^3 - 2").external == [-2, 0, 0, 1]
    assert generate(p, least_n=True).n <= system.n
    assert generate(1009 * 1013, factors=[1009, 1013]).composite


def test_progress_is_reported_and_may_cancel(generate):
    p = pmns.named_prime("p521")
    reports = []
    generate(p, progress=lambda stage, done: reports.append((stage, done)))
    assert reports
    assert all(stage and 0 <= done <= 1 for stage, done in reports)
    with pytest.raises(ZeroDivisionError):
        generate(p, progress=lambda stage, done: 1 / 0)
