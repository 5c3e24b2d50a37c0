"""Time pmns beside gmpy2, and python-paillier's encryption on each if phe is installed.

The two take turns, each keeps its best time, and their results must agree.
"""

import importlib
import importlib.util
import random
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import gmpy2  # type: ignore[import-untyped]

import pmns

SECONDS_A_ROW = 1.0


def compare(name: str, theirs: Callable[[], Any], ours: Callable[[], Any]) -> None:
    best = [float("inf")] * 2
    end = time.perf_counter() + SECONDS_A_ROW
    while time.perf_counter() < end:
        results = []
        for side, call in enumerate((theirs, ours)):
            start = time.perf_counter()
            results.append(call())
            best[side] = min(best[side], time.perf_counter() - start)
        if results[0] != results[1]:
            raise SystemExit(f"{name}: the results differ")
    print(f"| {name} | {1e3 * best[0]:.3g} | {1e3 * best[1]:.3g} | {best[0] / best[1]:.1f} |")


def compare_function(name: str, note: str, *arguments: Any) -> None:
    theirs, ours = (partial(getattr(module, name), *arguments) for module in (gmpy2, pmns))
    compare(f"`{name}`, {note}", theirs, ours)


def compare_paillier(r: int) -> None:
    paillier: Any = importlib.import_module("phe.paillier")
    public, _ = paillier.generate_paillier_keypair()

    def encrypt(powmod: Callable[[int, int, int], int]) -> Any:
        paillier.powmod = powmod
        return public.encrypt(123456789, r_value=r).ciphertext(be_secure=False)

    name = "python-paillier's `encrypt`, 3072-bit key"
    compare(name, partial(encrypt, paillier.powmod), partial(encrypt, pmns.powmod))


def compare_operators() -> None:
    print("\n| Field | `x * y`, ns | `x ** 2`, over that | `x * 3` |\n| --- | --- | --- | --- |")
    for bits in (2048, 8192):
        prime = pmns.named_prime(f"modp{bits}")
        for field in pmns.Field(prime), pmns.Field(prime + 2):
            names = {"x": field.random(), "y": field.random()}
            timers = [timeit.Timer(code, globals=names) for code in ("x * y", "x ** 2", "x * 3")]
            rounds = [[timer.timeit(100) for timer in timers] for _ in range(200)]
            product, square, triple = map(min, zip(*rounds, strict=True))
            cells = f"{1e7 * product:.0f} | {square / product:.2f} | {triple / product:.2f}"
            print(f"| `{field.method}`, {bits} bits | {cells} |")


def main() -> None:
    generator = random.Random(1)

    def odd(bits: int) -> int:
        return generator.getrandbits(bits) | 1 << (bits - 1) | 1

    print("| Call | gmpy2, ms | pmns, ms | Ratio |\n| --- | --- | --- | --- |")
    for bits in (256, 1024, 2048, 4096, 8192):
        compare_function("powmod", f"{bits} bits", odd(bits - 1), odd(bits), odd(bits))
    x, m, many = odd(2047), odd(2048), [odd(2047) for _ in range(64)]
    compare_function("powmod_sec", "2048 bits", x, many[0], m)
    compare_function("powmod_base_list", "64 of 2048 bits", many, x, m)
    compare_function("powmod_exp_list", "64 of 2048 bits", x, many, m)
    compare_function("invert", "2048 bits", x, pmns.named_prime("ffdhe2048"))
    compare_function("is_prime", "a 2048-bit prime", pmns.named_prime("ffdhe2048"))
    compare_function("next_prime", "2048 bits", x)
    if importlib.util.find_spec("phe") is not None:
        compare_paillier(odd(3070))
    compare_operators()


if __name__ == "__main__":
    main()
