import gmpy2
import pytest

import pmns
from support import number

P, Q = (int(gmpy2.next_prime(number(512, seed))) for seed in (1, 2))
N, D = P * Q, pow(65537, -1, (P - 1) * (Q - 1))


@pytest.mark.parametrize("threads", [1, 2])
def test_private_operation(threads):
    key = pmns.RsaKey(P, Q, D, threads=threads)
    inputs = [0, 1, P, N - 1, *(number(1000, seed) for seed in range(9))]
    expected = [pow(x, D, N) for x in inputs]
    assert list(map(key.private_operation, inputs)) == expected
    assert key.private_operation_batch(inputs) == expected
    block = key.private_operation(inputs[-1].to_bytes(key.byte_length, "big"))
    assert block == expected[-1].to_bytes(128, "big")
    assert (key.modulus, repr(key)) == (N, f"<pmns.RsaKey of {N.bit_length()} bits>")


def test_a_key_from_number_systems(generate):
    assert pmns.RsaKey(generate(P), generate(Q), D).private_operation(2) == pow(2, D, N)
