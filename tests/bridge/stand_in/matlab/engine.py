"""The engine accepts only what MATLAB would read as doubles or text, and lets Octave run the .m files.

STAND_IN_FAILS holds `FUNCTION:ERROR` to make a call raise instead; nothing is run then.
"""

import os

import numpy as np

import matlab


class EngineError(Exception):
    pass


class MatlabExecutionError(Exception):
    pass


class RejectedExecutionError(Exception):
    pass


def start_matlab(option="-nodesktop"):
    _call("start_matlab", None)
    return MatlabEngine()


class MatlabEngine:
    def __getattr__(self, name):
        return lambda *arguments, nargout=1: _call(name, lambda: _in_octave(name, arguments, nargout))


def _call(name, run):
    failing, _, error = os.environ.get("STAND_IN_FAILS", "").partition(":")
    if name == failing:
        raise globals()[error]("First line\nsecond line")
    return run() if run and not failing else None


def _in_octave(name, arguments, nargout):
    from oct2py import octave

    assert all(type(argument) in (str, float, matlab.double) for argument in arguments)
    plain = [np.array(argument) if isinstance(argument, matlab.double) else argument for argument in arguments]
    result = octave.feval(name, *plain, nout=nargout)
    if nargout < 2:
        return result
    return tuple(float(value) if np.ndim(value) == 0 else _double(value) for value in result)


def _double(array):
    return matlab.double(np.array(array.tolist()))
