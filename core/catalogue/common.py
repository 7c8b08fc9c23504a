"""The preparations, and the parameters that several evaluators share."""

from dataclasses import replace

from fsparity.core.model.parameters import LARGEST_INT, Parameter, Wholes
from fsparity.core.model.parts import Accepts, Preparation
from fsparity.core.model.weka import Flag, Switch

MDL_BINS = Preparation(
    id="mdl", citation="Fayyad and Irani (1993)", native="preparations.mdl.codes:discretise", may_collapse=True
)
MRMR_STATES = Preparation(
    id="states",
    citation="Peng, Long and Ding (2005)",
    native="preparations.states:state_table",
    for_every_backend=True,
    parameters=(
        Parameter(
            "discretize",
            str,
            "sd",
            "Cut fractional columns at the mean plus and minus one deviation, or by MDL",
            choices=("sd", "mdl"),
            draws=("mdl",),
        ),
    ),
)

SPARSE_TOO = Accepts(sparse=True)

MISSING_SEPARATE = Parameter(
    "missing_separate",
    bool,
    False,
    "Count missing as a value, and do not spread it over the others",
    flag=Switch("-M"),
    draws=(True,),
)

_SEED = Parameter(
    "seed", int, 1, "Seed of Java's generator", minimum=-LARGEST_INT - 1, draws=(Wholes(-LARGEST_INT - 1),)
)


def seed(flag: str) -> Parameter:
    return replace(_SEED, flag=Flag(flag))
