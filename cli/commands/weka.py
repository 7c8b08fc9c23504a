"""`fsparity weka` runs Weka's command line natively."""

import sys

import click

from fsparity.cli.console import showing_progress
from fsparity.weka_command.run import printed_by

_TAKES_WEKAS_WORDS = {"ignore_unknown_options": True, "allow_interspersed_args": False}


@click.command(context_settings=_TAKES_WEKAS_WORDS, options_metavar="")
@click.argument("words", nargs=-1, metavar="CLASS [OPTIONS]")
def weka(words: tuple[str, ...]) -> None:
    """Run Weka's command line natively, with the same output. It needs no Java.

    \b
    EVALUATOR -i FILE [-c N] [-s SEARCH] [-x FOLDS] [-n SEED] [OPTIONS]
    FILTER [-i FILE] [-o FILE] [-c N] [-b -r FILE -s FILE] [OPTIONS]

    The filters are AttributeSelection and Discretize, in weka.filters.supervised.attribute.
    """
    pieces = printed_by(words, stdin=None, n_jobs=-1)
    with showing_progress():
        first = next(pieces)  # all the work is done by then, but for writing
    sys.stdout.write(first)
    sys.stdout.writelines(pieces)
