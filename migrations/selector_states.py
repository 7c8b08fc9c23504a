"""This module upgrades the state of a selector that an earlier release pickled."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fsparity.tabular.table import Header


def upgraded_state(state: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Return the state with a default for each parameter that was added since, and with what else it lacks."""
    upgraded = {**defaults, **state}
    if "target_type" not in state and state.get("discretize") == "sd":
        upgraded["discretize"] = "auto"  # mRMR's default was called "sd" in the release that had no `target_type`
    if "selection_" in state and state["selection_"].header is None:
        names = tuple(state["feature_names_in_"]) if "feature_names_in_" in state else None
        header = Header(state["n_features_in_"], names, {}, "class", ())
        upgraded["selection_"] = replace(state["selection_"], header=header)
    return upgraded
