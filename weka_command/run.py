"""This module runs the words of Weka's command line."""

import os
import shlex
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from fsparity.plumbing.errors import InputError
from fsparity.plumbing.progress import note
from fsparity.weka_command.scheme import Scheme
from fsparity.weka_syntax.command_line import EvaluatorLine, read_command_line


def run_weka(
    words: str | Sequence[str | os.PathLike[str]], stdin: BinaryIO | None = None, n_jobs: int | None = 1
) -> str:
    """Run Weka's command line natively, with an evaluator or a supervised filter. It needs no Java.

    Parameters
    ----------
    words : str or list of str
        What follows `java`, as a list or as a shell would be given it.
    stdin : binary file, optional
        The ARFF that a filter reads if there is no -i. By default it is standard input.
    n_jobs : int, optional
        The number of threads. -1 uses every core.

    Returns
    -------
    str
        What Weka would print. A filter also writes the files after -o and -s.

    Raises
    ------
    InputError
        If a file cannot be read, or a class or option has no native twin.

    Examples
    --------
    >>> from io import BytesIO
    >>> arff = b"@relation r\\n@attribute x numeric\\n@attribute y {a,b}\\n@data\\n1,a\\n2,a\\n3,b\\n4,b\\n"
    >>> print(run_weka("weka.filters.supervised.attribute.Discretize -Y -c last", BytesIO(arff)).split()[-1])
    '\\'B2of2\\'',b
    """
    try:
        listed = shlex.split(words) if isinstance(words, str) else [*map(str, words)]
    except ValueError as error:
        raise InputError("Weka's command line leaves a quote open. Close it, or give a list of words.") from error
    return "".join(printed_by(listed, stdin, n_jobs))


def printed_by(words: Sequence[str], stdin: BinaryIO | None, n_jobs: int | None) -> Iterator[str]:
    """Run the words, and yield in pieces what goes to standard output."""
    from fsparity.api.dispatch import n_threads

    line = read_command_line(words)
    if isinstance(line, EvaluatorLine):
        return _run_evaluator(line, n_threads(n_jobs))
    from fsparity.weka_command.filters.batches import run_filter

    return run_filter(line, stdin, n_threads(n_jobs))


def _run_evaluator(line: EvaluatorLine, n_jobs: int) -> Iterator[str]:
    from fsparity.weka_command.dataset import load
    from fsparity.weka_command.printout.report import report

    scheme = Scheme.as_typed(line.evaluator, line.search)
    if line.search is None and scheme.method.evaluator.gives != "scores":
        note(f"Weka would ask for -s. The search here is {scheme.search_text}.")
    data = load(line.file)
    data.refuse_strings()
    table = data.table(data.position_of(line.target))
    yield from report(table, scheme.within(table), line.folds, line.seed, n_jobs)
    yield "\n"
