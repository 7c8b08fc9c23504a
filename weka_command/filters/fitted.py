"""A filter that has learnt from its first batch turns any batch with the same attributes into its result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from fsparity.files.formats.arff_header import Attribute
from fsparity.model.weka import Line
from fsparity.plumbing.arrays import Floats


@dataclass(frozen=True)
class FittedFilter:
    options: Sequence[str]
    """These are the filter's options as Weka adds them to the relation's name."""
    attributes: Sequence[Attribute]
    """These are the attributes of the result."""
    sources: Sequence[int]
    """Each attribute of the result comes from the input's attribute at this position."""
    convert: Callable[[Floats], Floats] = lambda rows: rows
    """This takes some rows of the `sources`, and returns the rows of the result."""
    attribute_weights: Mapping[int, float] = field(default_factory=dict)
    line: Line = "weka39"
    remarks: str = ""
    """Weka prints this while the filter learns."""
