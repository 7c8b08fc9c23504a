"""This module upgrades the JSON of a selection that an earlier release saved."""

from collections.abc import Mapping
from typing import Any


def upgraded_selection(content: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the content in format 2. Format 1 gave the selected features by their positions alone."""
    if "selected" in content:
        return content
    columns = content["ranking"] if content.get("subset") is None else content["subset"]
    return {"selected": [content["features"][column] for column in columns], "features": content["features"]}
