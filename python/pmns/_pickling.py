"""Pickles of parameters, fields, elements, fixed bases, curves and functions.

A pickle holds what would make the object again, and nothing that depends on the CPU. Each object's
own values are sealed with a checksum, since a damaged number would otherwise still be a number.
Old pickles call the restore functions by name, so those keep their names and arguments.
"""

import copyreg
import functools
import pickle
import zlib
from collections.abc import Callable
from typing import Any

from pmns._native import Curve, Element, Field, FixedBase, Parameters

Reduced = tuple[Callable[..., Any], tuple[Any, ...]]

# A worker gets the same field with every task, and verifying a system can take seconds.
_parameters_from_json = functools.lru_cache(maxsize=16)(Parameters.from_json)
_field = functools.lru_cache(maxsize=16)(Field)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "big")


def _seal(data: bytes) -> bytes:
    return _checksum(data) + data


def _unseal(sealed: object, what: str) -> bytes:
    if not isinstance(sealed, bytes) or sealed[:4] != _checksum(sealed[4:]):
        raise pickle.UnpicklingError(f"the pickle of {what} is damaged: its checksum is wrong")
    return sealed[4:]


def _reduce_parameters(parameters: Parameters) -> Reduced:
    return restore_parameters, (_seal(parameters.to_json().encode()),)


def restore_parameters(sealed: bytes) -> Parameters:
    return _parameters_from_json(_unseal(sealed, "Parameters").decode())


def _reduce_field(field: Field) -> Reduced:
    parameters, (method, *others) = field.parameters, field._options
    if parameters and parameters.composite:  # The system would give away the factors.
        parameters, method = None, "auto"
    options = " ".join((str(field.threads), method, *others))
    modulus = field.modulus.to_bytes(field.byte_length, "big")
    return restore_field, (parameters, _seal(options.encode() + b"\n" + modulus))


def restore_field(parameters: Parameters | None, sealed: bytes) -> Field:
    options, modulus = _unseal(sealed, "a Field").split(b"\n", 1)
    threads, method, scheduler, isa = options.decode().split()
    definition = parameters or int.from_bytes(modulus, "big")
    return _field(definition, threads=int(threads), method=method, scheduler=scheduler, isa=isa)


def _reduce_element(element: Element) -> Reduced:
    return restore_element, (element.field, _seal(element.to_bytes()))


def restore_element(field: Field, sealed: bytes) -> Element:
    return Field.from_bytes(field, _unseal(sealed, "an Element"))


def _reduce_fixed_base(fixed: FixedBase) -> Reduced:
    return restore_fixed_base, (fixed.base, _seal(b"%d %d" % (fixed.exponent_bits, fixed._room)))


def restore_fixed_base(base: Element, sealed: bytes) -> FixedBase:
    exponent_bits, table_bytes = map(int, _unseal(sealed, "a FixedBase").split())
    return FixedBase(base.field, base, exponent_bits, table_bytes)


def _reduce_curve(c: Curve) -> Reduced:
    numbers = (c.p, c.a, c.b or c.d or 0, *c.generator, c.order, c.cofactor)
    return restore_curve, (c.parameters, _seal(" ".join((c.form, *map(str, numbers))).encode()))


def restore_curve(parameters: Parameters | None, sealed: bytes) -> Curve:
    form, *numbers = _unseal(sealed, "a Curve").split()
    p, a, last, x, y, n, h = map(int, numbers)
    b, d = (last, None) if form == b"weierstrass" else (None, last)
    return Curve(
        p=p,
        a=a,
        b=b,
        d=d,
        generator=(x, y),
        order=n,
        cofactor=h,
        parameters=parameters,
        form=form.decode(),
    )


def _reduce_function(function: Any) -> str:
    return str(function.__qualname__)


def _reduce_bound_method(method: Any) -> Reduced:
    return getattr, (method.__self__, method.__name__)


def register() -> None:
    """Make the classes known to pickle and to copy."""
    copyreg.pickle(Parameters, _reduce_parameters)
    copyreg.pickle(Field, _reduce_field)
    copyreg.pickle(Element, _reduce_element)
    copyreg.pickle(FixedBase, _reduce_fixed_base)
    copyreg.pickle(Curve, _reduce_curve)
    # As in pool.starmap(pmns.powmod, jobs). These are nanobind's types, and not Python's.
    for function in (Parameters.load, Field.one):
        copyreg.pickle(type(function), _reduce_function)
    copyreg.pickle(type(Field(1).one), _reduce_bound_method)
