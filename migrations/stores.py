"""This module upgrades what an earlier release wrote in a results store as it is read. The file is not changed."""

from collections.abc import Mapping
from typing import Any


def upgraded_facts(facts: Mapping[str, Any]) -> dict[str, Any]:
    """Return a study's facts with the protocol's edition. A store that names none was written under the first."""
    return {"edition": 1, **facts}
