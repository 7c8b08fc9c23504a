"""This module defines the keys of a study file. A mistake is reported with the key that holds it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from fsparity.plumbing.errors import InputError
from fsparity.plumbing.sizes import read_size
from fsparity.plumbing.suggest import choose_from
from fsparity.study.plan.backends import check_backend
from fsparity.study.plan.selectors import by_path, is_code
from fsparity.study.records import ProtocolName, Scoring

ALL = 2**31 - 1
""""all" stands for this size until the table's own size is known."""


def _with_all(sizes: Any) -> Any:
    sizes = [sizes] if sizes == "all" else sizes
    return [ALL if size == "all" else size for size in sizes] if isinstance(sizes, list) else sizes


def _plain(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise ValueError("Give a name of one line.")
    return name


Name = Annotated[str, Field(max_length=100), AfterValidator(_plain)]
Backends = Annotated[list[Annotated[str, AfterValidator(check_backend)]], Field(min_length=1)]
Sizes = Annotated[
    list[Annotated[int, Field(ge=2, le=ALL)]],
    Field(min_length=1),
    BeforeValidator(_with_all),
    AfterValidator(lambda sizes: sorted(set(sizes))),
]
Repetitions = Annotated[int, Field(ge=1, le=1_000_000)]
Bytes = Annotated[int, Field(gt=0), BeforeValidator(read_size)]


class _Section(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)
    short_for: ClassVar[str | None] = None
    """A bare string in place of the section is taken as the value of this key."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if cls.short_for and (isinstance(given, str) or is_code(given)):
            given = {cls.short_for: given}
        if isinstance(given, Mapping) and is_code(given.get(cls.short_for)):
            path, params = by_path(given[cls.short_for]).values()
            given = {**given, cls.short_for: path} | ({"params": params | given.get("params", {})} if params else {})
        if not isinstance(given, Mapping):
            raise ValueError("Give a table of keys and values" + (", or a name." if cls.short_for else "."))
        for key in given:
            if key not in cls.model_fields:
                raise ValueError(f"Unknown key {key!r}. {choose_from(key, cls.model_fields)}")
        return dict(given)


class MethodEntry(_Section):
    short_for = "method"

    method: str
    id: Name | None = None
    params: dict[str, Any] = {}
    backends: Backends | None = None
    output: Literal["ranking", "subset"] | None = None


class ReadOptions(_Section):
    """These keys are the arguments of `read_table`."""

    target: str | int | None = None
    categorical: str | list[str | int] | None = None
    drop: list[str | int] | None = None
    transpose: bool | None = None
    header: bool | None = None
    skip_rows: int | None = None
    delimiter: str | None = None
    decimal: str | None = None
    missing: list[str] | None = None
    not_missing: list[str] | None = None
    encoding: str | None = None
    sheet: str | None = None
    x_variable: str | None = None
    y_variable: str | None = None
    names_variable: str | None = None
    target_type: Literal["auto", "classes"] | None = None


class DatasetEntry(ReadOptions):
    short_for = "source"

    source: str | None = None
    file: str | None = None
    id: Name | None = None
    scoring: Scoring | None = None
    rho: Annotated[float, Field(ge=0, le=1)] | None = None
    params: dict[str, Any] = {}
    relevant: Annotated[list[Any], Field(min_length=1)] | None = None


class Experiment(_Section):
    """An experiment takes any key that it leaves out from the top of the file."""

    name: Name | None = None
    methods: Annotated[list[MethodEntry], Field(min_length=1)] | None = None
    datasets: Annotated[list[DatasetEntry], Field(min_length=1)] | None = None
    n_features: Sizes | None = None
    n_samples: Sizes | None = None
    repetitions: Repetitions | None = None


class StudyFile(Experiment):
    seed: Annotated[int, Field(ge=0)] = 0
    protocol: ProtocolName = "default"
    backends: Backends = ["native"]
    backends_if_available: Backends | None = None
    time_limit: Annotated[float, Field(gt=0)] | None = None
    memory_limit: Bytes | None = None
    threads: Annotated[int, Field(ge=1)] = 1
    include: list[str] = []
    experiments: list[Experiment] = []


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Say where an error in the block comes from."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def check_study(content: Mapping[str, Any]) -> StudyFile:
    try:
        return StudyFile.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        parts = [part for part in first["loc"] if part != "str"]  # pydantic adds the first type of a union
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts).lstrip(".")
        if first["type"] == "value_error":
            problem = str(first["ctx"]["error"])
        else:
            problem = f"{first['msg'].replace('Input should', 'It should')}; found {first['input']!r:.60}."
        raise InputError(f"{key}: {problem}" if key else problem) from None
