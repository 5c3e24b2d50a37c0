import copy
import multiprocessing
import operator
import pathlib
import pickle

import pytest

import pmns
from support import parameter_file

SYSTEM = pmns.Parameters.load(parameter_file("red64"))
FIELDS = [pmns.Field(SYSTEM, threads=2), pmns.Field(10**5000 + 1, threads=2, method="limbs")]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
@pytest.mark.parametrize("field", FIELDS)
def test_round_trip(field, protocol):
    objects = (SYSTEM, field, field(-5), pmns.FixedBase(field, 3, 16, 1 << 16))
    system, again, element, table = pickle.loads(pickle.dumps(objects, protocol))
    assert (system, again, element) == objects[:3] == copy.deepcopy(objects[:3])
    assert (again.method, again.threads, again.parameters) == (field.method, 2, field.parameters)
    assert element.field is again
    assert (table**4, table.table_bytes) == (81, objects[3].table_bytes)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_elements_from_workers_combine_with_ours(start):
    with multiprocessing.get_context(start).Pool(2) as pool:
        for field in FIELDS:
            bases = field.pow_batch(range(20), [2] * 20)  # The parent's threads have run.
            jobs = [(field, bases, [e] * 20) for e in range(3)]
            batches = pool.starmap_async(pmns.Field.pow_batch, jobs).get(60)
            assert [field(1) + batch[3] for batch in batches] == [2, 10, 82]
            assert pool.apply_async(operator.mul, bases[2:4]).get(60) - bases[6] == 0
            assert pool.map_async(field, [-1]).get(60) == [-1]
        assert pool.apply_async(pmns.powmod, (2, 10, 1000)).get(60) == 24


def test_a_composite_keeps_its_system_at_home(generate):
    p, q = 2**127 - 1, 2**107 - 1
    system = generate(p * q, factors=[p, q], method="red64")
    field = pmns.Field(system, method="red64")
    for value in (field, field(5), pmns.FixedBase(field, 5, 8), field.one):
        assert b"gamma" not in pickle.dumps(value)
    assert pickle.loads(pickle.dumps(field(5))) * field(2) == 10
    assert copy.deepcopy(field(5)).field.parameters == pickle.loads(pickle.dumps(system))


def test_pickles_of_the_first_release_load():
    saved = pickle.loads((pathlib.Path(__file__).parent / "first_release.pickle").read_bytes())
    system, field, element, table, curve = saved
    assert (system.composite, field.parameters, element.field) == (True, system, field)
    assert (element, table**3, curve.order) == (-5, 27, pmns.Curve("p256").order)


def test_damage_is_never_a_wrong_number():
    modulus, value = b"the modulus itself", b"an element's value"
    element = pmns.Field(int.from_bytes(modulus, "big")).from_bytes(value)
    data = pickle.dumps(element)
    for part, name in ((modulus, "a Field"), (value, "an Element")):
        for at in range(data.index(part) - 4, data.index(part) + len(part)):
            damaged = data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
            with pytest.raises(pickle.UnpicklingError, match=f"{name} is damaged"):
                pickle.loads(damaged)
    with pytest.raises(pickle.UnpicklingError, match="Parameters is damaged"):
        pickle.loads(pickle.dumps(SYSTEM).replace(b"gamma", b"gamme"))
