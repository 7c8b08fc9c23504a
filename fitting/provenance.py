"""A `Provenance` records what ran on the other side of a comparison or a timing."""

from dataclasses import dataclass
from typing import Literal

Evidence = Literal["original", "recorded", "reference", "independent", "unverified", "none"]

EVIDENCE_MEANING: dict[Evidence, str] = {
    "original": "the authors' or Weka's own code ran",
    "recorded": "our second implementation ran; both reproduce recorded outputs of the original",
    "reference": "our second implementation ran; no original is known",
    "independent": "another author's code ran, which may break ties otherwise than the original",
    "unverified": "Weka ran the scheme as typed; it has no native twin, and no parity claim",
    "none": "native only; no parity claim",
}


@dataclass(frozen=True)
class Provenance:
    backend: str
    version: str
    """This names the tool and its version, such as "Weka 3.9.7"."""
    evidence: Evidence
