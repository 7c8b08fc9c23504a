"""This module declares the preparations and parameters that several evaluators share."""

from dataclasses import replace

from fsparity.model.cost import Law
from fsparity.model.parameters import LARGEST_INT, Parameter, Wholes
from fsparity.model.parts import Accepts, Preparation, Variant
from fsparity.model.weka import Flag, Switch, WekaClass

MDL_BINS = Preparation(
    id="mdl",
    citation="Fayyad and Irani (1993)",
    native="preparations.mdl.codes:discretise",
    in_blocks="in_blocks:codes",
    may_collapse=True,
)
ZERO_OR_NOT = Preparation(id="binary", citation="Witten and Frank (2005)", native="preparations.binary:Binarised")

SPARSE_TOO = Accepts(sparse=True)
MDL_IN_NUMPY = Law(1e-3, 0.012)

MISSING_SEPARATE = Parameter(
    "missing_separate",
    bool,
    False,
    "Count missing as a value, and do not spread it over the others",
    flag=Switch("-M"),
    draws=(True,),
)

BINARIZE = Parameter(
    "binarize", bool, False, "Tell only zero from other numbers, in place of MDL", flag=Switch("-B"), draws=(True,)
)


def discretising(name: str) -> WekaClass:
    """Declare an evaluator of Weka's that starts with Weka's Discretize filter."""
    return WekaClass(f"weka.attributeSelection.{name}", refuses=("unlabelled rows",))


def if_binarized(name: str) -> Variant:
    weka = WekaClass(f"weka.attributeSelection.{name}")
    return Variant(
        {"binarize": True}, preparation=ZERO_OR_NOT, accepts=Accepts(sparse=True, unlabelled_rows=True), weka=weka
    )


_SEED = Parameter(
    "seed", int, 1, "Seed of Java's generator", minimum=-LARGEST_INT - 1, draws=(Wholes(-LARGEST_INT - 1),)
)


def seed(flag: str, name: str = "seed") -> Parameter:
    return replace(_SEED, name=name, flag=Flag(flag))
