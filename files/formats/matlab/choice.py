"""This module decides which variables of a MATLAB file hold the features, the labels and the features' names."""

import re
from collections.abc import Iterable, Sequence

from fsparity.files.formats.matlab.loader import MatlabFile
from fsparity.files.formats.matlab.variables import Variable
from fsparity.files.limits import check_size
from fsparity.files.request import Request
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import printable, quoted, warn

_MOST_LISTED = 12
_SAYS_LABELS = re.compile(r"^y($|[_\d]|tr|te)|^(labels?|class(es)?|targets?|gr(ou)?ps?|gnd|species|response)$", re.I)
_SAYS_FEATURES = re.compile(r"feat|var|gene|col|attr|predictor|header", re.I)
_SAYS_OTHERS = re.compile(r"class|target|sample|patient|subject|^row", re.I)
_CONVERSIONS = {
    "string": "Save cellstr({0}) in its place.",
    "categorical": "Save cellstr({0}) in its place.",
    "table": "Write it with writetable({0}, 'data.csv'), and give that file.",
    "struct": "Save its fields as variables, with save('data.mat', '-struct', '{0}').",
}


class Choice:
    def __init__(self, file: MatlabFile, request: Request) -> None:
        self._file, self._request = file, request
        self._by_name = {variable.name: variable for variable in file.variables}

    def shape_of(self, matrix: Variable) -> tuple[int, int]:
        """Return the numbers of samples and of features."""
        rows, columns = matrix.shape
        return (columns, rows) if self._request.transpose else (rows, columns)

    def features_and_labels(self) -> tuple[Variable, Variable | None]:
        matrices = self._matrices()
        if len(matrices) == 1:
            check_size(*self.shape_of(matrices[0]))
        matrix, labels = self._only_reading(matrices)
        check_size(*self.shape_of(matrix))
        return matrix, labels

    def names(self, matrix: Variable, labels: Variable | None) -> Variable | None:
        n_samples, n_features = self.shape_of(matrix)
        if given := self._given(self._request.names_variable, "--names-variable"):
            if given.length != n_features or not self._is_text(given):
                raise _refusal(given, f"text for each of {n_features:,} features", "Save a cell array of their names.")
            return given
        others = [each for each in self._file.variables if each != labels and not _SAYS_OTHERS.search(each.name)]
        found = [each for each in others if each.length == n_features and self._are_names(each)]
        found = [each for each in found if n_features > 1 or _SAYS_FEATURES.search(each.name)]  # not any stray word
        if len(found) > 1 or (found and n_samples == n_features and not _SAYS_FEATURES.search(found[0].name)):
            raise InputError(
                f"The features' names may be in {_listed(found, ' or ')}. "
                "Choose with --names-variable, or use none with --no-header."
            )
        for each in () if found else others:
            if each.kind == "string" and (_SAYS_FEATURES.search(each.name) or each.name == "names"):
                warn(f"{_listed([each])} cannot be read. If it names the features: {_conversion(each)}")
        return found[0] if found else None

    def _given(self, name: str | None, option: str) -> Variable | None:
        if name is not None and name not in self._by_name:
            raise InputError(f"{option} names the unknown variable {quoted(name)}. {self._holdings()}")
        return None if name is None else self._by_name[name]

    def _called(self, letter: str) -> Variable | None:
        return self._by_name.get(letter) or self._by_name.get(letter.lower())

    def _holdings(self) -> str:
        return f"The file holds {_listed(self._file.variables) or 'no variable'}."

    def _conversions(self) -> str:
        """Say how to convert the variable that is most likely to hold what is lacking, if it cannot be read."""
        unread = [each for each in self._file.variables if each.kind in _CONVERSIONS]
        first = min(unread, key=lambda each: (not _may_be_labels(each), each.kind == "string"), default=None)
        return f" {_listed([first])} cannot be read. {_conversion(first)}" if first else ""

    def _matrices(self) -> list[Variable]:
        request, saved = self._request, self._request.saved
        usual = self._called("X") if self._called("Y") and request.y_variable is None else None
        if given := self._given(request.x_variable, "--x-variable") or usual:
            if not given.is_matrix:
                raise _refusal(given, "a matrix of real numbers", "Save it as one, with a row for each sample.")
            return [given]
        found = [each for each in self._file.variables if each.is_matrix and min(each.shape) > 0]
        wide_enough = [each for each in found if saved and self.shape_of(each)[1] == len(saved.features) > 1]
        found = wide_enough or [each for each in found if min(each.shape) > 1 or each == self._called("X")]
        if not found:
            raise InputError(
                f"{self._holdings()} None is a matrix of real numbers."
                + (self._conversions() or " Save the features as one, with a row for each sample.")
            )
        return found

    def _only_reading(self, matrices: Sequence[Variable]) -> tuple[Variable, Variable | None]:
        request = self._request
        given = self._given(request.y_variable, "--y-variable")
        given = given or (self._called("Y") if [*matrices] == [self._called("X")] else None)
        if given:
            self._check_labels(given, matrices)
            readings = [(matrix, given) for matrix in matrices if self.shape_of(matrix)[0] == given.length]
        else:
            readings = [(matrix, labels) for matrix in matrices for labels in self._labels_for(matrix)]
        if len(readings) == 1:
            self._check_labels(readings[0][1], [readings[0][0]])
            return readings[0]
        if readings:
            pairs = (f"{matrix} with {labels}" for matrix, labels in readings)
            raise InputError(
                f"The features and labels may be {_listed(pairs, ', or ')}. "
                "Choose with --x-variable and --y-variable, or save them in a file of their own."
            )
        if request.saved is not None or request.target is not None:
            if len(matrices) == 1:
                return matrices[0], None
            raise InputError(f"The features may be {_listed(matrices, ' or ')}. Choose with --x-variable.")
        for matrix in matrices:
            for labels in self._vectors(matrix, self.shape_of(matrix)[1]):
                self._check_labels(labels, [matrix])
        raise InputError(
            f"{self._holdings()} No vector has a label for each sample. Save one too, or name a column with --target, "
            f"such as --target -1 for the last.{self._conversions()}"
        )

    def _labels_for(self, matrix: Variable) -> list[Variable]:
        n_samples, n_features = self.shape_of(matrix)
        found, saved = self._vectors(matrix, n_samples), self._request.saved
        if saved is not None and saved.classes:  # new samples may come with other vectors, and without labels
            return [each for each in found if not self._spellings(each).isdisjoint(saved.classes)]
        if found and not any(map(self._repeats, found)):  # these may describe the features of a transposed matrix
            found += [each for each in self._vectors(matrix, n_features) if each not in found and self._repeats(each)]
        return found + [each for each in self._file.variables if saved is None and _may_be_labels(each)]

    def _vectors(self, matrix: Variable, length: int) -> list[Variable]:
        """Return the variables of this length that could be labels. Words that never repeat are names."""
        found = [each for each in self._file.variables if each.length == length and each != matrix]
        found = [each for each in found if each.holds_numbers or self._file.vector(each) is not None]
        is_new = self._request.saved is not None
        return [each for each in found if is_new or not self._is_text(each) or len(self._spellings(each)) < length]

    def _check_labels(self, labels: Variable, matrices: Sequence[Variable]) -> None:
        if labels.length is not None and all(self.shape_of(matrix)[0] != labels.length for matrix in matrices):
            n_samples, n_features = self.shape_of(matrices[0])
            remedy = "Add or remove --transpose" if labels.length == n_features else "Give one label for each row"
            counts = f"{matrices[0].name} has {n_samples} samples but {labels.name} has {labels.length} labels"
            raise InputError(f"{printable(counts)}. {remedy}.")
        if labels.length is None or self._file.vector(labels) is None:
            raise _refusal(labels, "a vector of labels", "Save it as numbers or as a cell array of text, one a sample.")

    def _spellings(self, variable: Variable) -> set[str]:
        vector = self._file.vector(variable)
        return set() if vector is None else {str(value).removesuffix(".0") for value in set(vector.tolist())}

    def _repeats(self, variable: Variable) -> bool:
        return 2 * len(self._spellings(variable)) <= (variable.length or 0)

    def _is_text(self, variable: Variable) -> bool:
        vector = None if variable.holds_numbers else self._file.vector(variable)
        return vector is not None and {*map(type, vector.tolist())} - {type(None)} == {str}

    def _are_names(self, variable: Variable) -> bool:
        return self._is_text(variable) and not self._repeats(variable)


def _may_be_labels(variable: Variable) -> bool:
    """Return whether this is an object that cannot be read, but that no other vector should be preferred to."""
    return variable.kind == "categorical" or (variable.kind == "string" and bool(_SAYS_LABELS.search(variable.name)))


def _conversion(variable: Variable) -> str:
    return printable(_CONVERSIONS.get(variable.kind, "").format(variable.name))


def _refusal(variable: Variable, wanted: str, remedy: str) -> InputError:
    return InputError(f"{_listed([variable])} is not {wanted} that can be read. {_conversion(variable) or remedy}")


def _listed(things: Iterable[object], joint: str = ", ") -> str:
    words = [*map(printable, things)]
    return joint.join(words[:_MOST_LISTED]) + (f" and {len(words) - _MOST_LISTED:,} more" * (len(words) > _MOST_LISTED))
