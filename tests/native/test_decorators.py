"""What the three decorators promise, part of which rests on a private option of Numba."""

import re
from pathlib import Path

import numba
import numpy as np
import pytest

from fsparity.native.runtime import compiler
from fsparity.native.runtime.instructions import add_in_any_order, divide_by_whole
from fsparity.native.runtime.jit import marked, routine, step


def make_an_array(size):
    return np.zeros(size).sum()


def through(decorate, function, *arguments):
    part = decorate(function)
    compiler.dispatcher_of(marked[-1])
    caller = numba.njit(lambda value: part(value))
    return caller(*arguments), next(iter(caller.inspect_llvm().values()))


def test_a_step_counts_no_references_and_a_routine_does():
    """If this fails, Numba has changed `_nrt`. Results stay right, but `make bench-release` will show the cost."""
    assert through(routine, make_an_array, 3)[0] == 0
    with pytest.raises(numba.NumbaError, match="zeros"):
        through(step, make_an_array, 3)


def test_a_step_gets_no_machine_code_of_its_own():
    """If this fails, Numba has changed its libraries. Results stay right, but compiling takes longer."""
    assert through(step, lambda value: value + 1, 1)[0] == 2
    [result] = compiler.dispatcher_of(marked[-1]).overloads.values()
    assert not result.library._codegen._engine.is_symbol_defined(result.fndesc.mangled_name)


def test_only_the_marked_additions_may_be_regrouped():
    def in_order(values):
        return values[0] + values[1]

    def in_any_order(values):
        return add_in_any_order(values[0], values[1])

    codes = [through(step, function, np.ones(2))[1] for function in (in_order, in_any_order)]
    assert [set(re.findall(r"fadd ([a-z ]*)double", code)) for code in codes] == [{""}, {"reassoc "}]


def test_numba_is_used_through_the_runtime_alone():
    native = Path(__file__).parents[2] / "native"
    users = [
        path for path in native.rglob("*.py") if re.search(r"(import|from) numba\b|_nrt|fastmath", path.read_text())
    ]
    assert {path.parent.name for path in users} == {"runtime"}


def test_dividing_by_a_reciprocal_gives_every_bit():
    @numba.njit
    def quotients(dividends, divisor):
        return np.array([divide_by_whole(dividend, divisor) for dividend in dividends])

    rng = np.random.default_rng(0)
    dividends = np.append(rng.random(20_000) * 10.0 ** rng.integers(-270, 2, 20_000), np.arange(2000) / 1999)
    for divisor in [*range(1, 130), 999_983]:
        assert (quotients(dividends, float(divisor)) == dividends / divisor).all()
