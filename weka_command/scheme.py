"""A scheme is an evaluator with a search, both as our method and in the words that were typed for Weka."""

from dataclasses import dataclass, replace

from fsparity.catalogue import find_method
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.references import attributes_in
from fsparity.model.typed_scheme import PACKAGE, short_name, split
from fsparity.model.weka import Line
from fsparity.tabular.table import Table
from fsparity.weka_syntax.reading import from_weka, within
from fsparity.weka_syntax.writing import to_weka


@dataclass(frozen=True)
class Typed:
    """This is one of Weka's classes with its options as they were typed, which `from_weka` has already accepted."""

    name: str
    """The name has no package."""
    words: tuple[str, ...]
    table: Table
    line: Line

    @property
    def full_name(self) -> str:
        return f"{PACKAGE}.{self.name}"

    @property
    def _dash(self) -> int:
        return self.words.index("--") if "--" in self.words else len(self.words)

    def has(self, flag: str) -> bool:
        return flag in self.words[: self._dash]

    def text(self, flag: str, default: str = "") -> str:
        return (self.words[self.words.index(flag) + 1] if self.has(flag) else "") or default

    def whole(self, flag: str, default: int) -> int:
        return int(float(self.text(flag, str(default))))

    def real(self, flag: str, default: float) -> float:
        return float(self.text(flag, str(default)))

    def attributes(self, flag: str) -> list[int]:
        """Return the attributes that the flag lists, from 0, in the order typed and with any repeats."""
        return attributes_in(self.text(flag), self.table.n_features + 1) if self.text(flag) else []

    def inner(self, flag: str, default: str = "") -> "Typed":
        """Return the class that the flag names, whose options follow a double dash."""
        return replace(self, name=short_name(self.text(flag, default)), words=self.words[self._dash + 1 :])


@dataclass(frozen=True)
class Scheme:
    method: Method
    params: Params
    """The parameters are resolved."""
    evaluator_text: str | None = None
    search_text: str | None = None
    """Where either text is None, the options are written from the parameters."""

    @classmethod
    def as_typed(cls, evaluator: str, search: str | None) -> "Scheme":
        method_id, given = from_weka(evaluator, search)
        method = find_method(method_id)
        params = method.resolve(given)
        usual = method.search(params).weka
        assert usual is not None
        return cls(method, params, evaluator, search or usual.name)

    @property
    def line(self) -> Line:
        assert self.method.evaluator.weka is not None
        return self.method.evaluator.weka.line

    def within(self, table: Table) -> "Scheme":
        return replace(self, params=within(table, self.params))

    def typed(self, table: Table) -> tuple[Typed, Typed]:
        """Return the evaluator and the search."""
        written = to_weka(self.method, self.params, table)
        texts = self.evaluator_text or str(written[0]), self.search_text or str(written[1])
        evaluator, search = (
            Typed(short_name(name), tuple(words), table, self.line) for name, words in (split(one, "") for one in texts)
        )
        return evaluator, search
