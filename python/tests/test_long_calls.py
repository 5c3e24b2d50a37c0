"""Long calls release the GIL and answer Ctrl-C."""

import os
import signal
import threading
import time

import gmpy2
import pytest

import pmns
from support import number

LONG = number(1 << 27)
N, WIDE = number(32768) | 1, number(1 << 18) | 1
MERSENNE = 2**216091 - 1
F = pmns.Field(N, threads=2)

CALLS = {
    "powmod": lambda: pmns.powmod(3, LONG, N),
    "powmod past a field": lambda: pmns.powmod(3, LONG, WIDE),
    "powmod, a power of two": lambda: pmns.powmod(3, LONG, 1 << 500000),
    "powmod_sec": lambda: pmns.powmod_sec(3, LONG, N),
    "lanes": lambda: pmns.powmod_base_list(range(2, 200), LONG, 2**1024 - 1, threads=2),
    "powmod_exp_list": lambda: pmns.powmod_exp_list(3, [LONG >> 1] * 4, N),
    "a batch whose caller is done": lambda: pmns.powmod_batch(3, [2**4000, LONG], N, threads=2),
    "is_prime": lambda: pmns.is_prime(MERSENNE),
    "is_prime, many rounds": lambda: pmns.is_prime(2**521 - 1, 10**9),
    "next_prime": lambda: pmns.next_prime(N, threads=2),
    "power on two threads": lambda: F(3) ** LONG,
    "sqr_repeated": lambda: F(3).sqr_repeated(10**15),
    "pow_batch": lambda: F.pow_batch([3, 5, 7], [LONG] * 3),
    "multi_pow_vartime": lambda: F.multi_pow_vartime([3, 5], [LONG] * 2),
    "buckets": lambda: F.multi_pow_vartime([F(3)] * 3000, [N] * 3000),
    "FixedBase": lambda: pmns.FixedBase(F, 3, 1 << 24),
    "RsaKey": lambda: pmns.RsaKey(2**23209 - 1, 2**21701 - 1, 1),
}


@pytest.fixture(autouse=True)
def _ctrl_c_raises():
    """A shell starts its background jobs with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def interrupt(call):
    """Returns the CPU time from the signal until the exception.

    A thread sends the signal, which it can do only if the call has released the GIL.
    """
    sent = []

    def press():
        sent.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)

    timer = threading.Timer(0.15, press)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()
    return time.process_time() - sent[0]


@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c_stops_the_call(name):
    # CPU time, of up to two threads, does not grow when the machine is busy.
    assert interrupt(CALLS[name]) < 3
    assert F.pow_batch([2, 3], [5, 2]) == [32, 9]


def test_ctrl_c_stops_generate(generate):
    assert interrupt(lambda: generate(2**11213 - 1, method="red128")) < 3


def test_a_handler_that_returns_lets_the_call_finish():
    answers = []
    before = signal.signal(signal.SIGALRM, lambda *_: answers.append(pmns.is_prime(2**127 - 1)))
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        power = pmns.Field(2**4423 - 1)(2).sqr_repeated(500_000)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert power == 2 ** pow(2, 500_000, 4423)
    assert answers
    assert all(answers)


@pytest.mark.parametrize("twos", [0, 70])
def test_powers_that_run_in_steps_are_right(twos):
    x, y, m = number(1 << 18, 1), number(80), WIDE << twos
    assert pmns.powmod(x, y, m) == gmpy2.powmod(x, y, m)


def test_a_daemon_thread_in_a_call_lets_python_exit(run_python):
    program = """
        import pmns, threading, time

        def work():
            while True:
                pmns.powmod(3, 2**600, 2**2048 - 1)

        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.3)

        threading.Thread(target=work, daemon=True).start()
        threading.Thread(target=pmns.Field(7)(3).sqr_repeated, args=(10**15,), daemon=True).start()
        time.sleep(0.05)
        time.at_shutdown = Slow()
        print("done")
    """
    assert run_python(program) == "done\n"
