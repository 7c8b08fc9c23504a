"""This module recognises numbers that are held as text, and tells codes from numbers with a typing mistake."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from fsparity.mending.draft import TARGET, Draft
from fsparity.mending.recognition import mostly
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.amounts import Amount, read_amount
from fsparity.source.numerals import NumberReader, looks_numeric, marks_of
from fsparity.tabular.targets import looks_continuous

_FEW_NUMBERS = 10
_LEAST_CELLS_OF_A_GRADE = 5
_LEAST_CODES_AMONG_FRACTIONS = 5
_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d_])")


def read_numbers(draft: Draft) -> Iterator[int]:
    for position in draft.of_kind("text"):
        words = draft.words[position]
        if not mostly(words, read_amount) or (position == TARGET and draft.source.target_type == "classes"):
            continue
        if position == TARGET and all(map(looks_numeric, words)):
            continue  # the rule for every target will tell classes from numbers
        counts = {word: count for word, count in zip(words, draft.counts(position).tolist(), strict=True) if count}
        amounts = {word: amount for word in words if (amount := read_amount(word))}
        numbers = _numbers(draft, amounts)
        known = {word: numbers[word] for word in counts if word in numbers}
        if not known or (position == TARGET and not _is_quantity(draft, known, sum(counts.values()))):
            continue
        if _are_labels(counts, known, amounts):
            continue
        _check_one_unit(draft, position, {word: amounts[word] for word in known}, known)
        if strays := [word for word in counts if word not in known]:
            raise slip(draft, position, strays[0], "numbers")
        draft[position] = draft[position].with_numbers([numbers.get(word, np.nan) for word in words])
        yield position


def slip(draft: Draft, position: int, word: str, others: str) -> InputError:
    """Return the error for a word that may be a typing mistake, a gap, or a sign that all cells are labels."""
    as_gap = f"pass --missing {quoted(word)}" if draft.source.is_file else "replace it with None"
    return InputError(
        f"{draft.found_at(position, word)}, which otherwise holds {others}. Correct it, {as_gap}, or make the column "
        f"nominal with {draft.as_written(position)}."
    )


def _numbers(draft: Draft, amounts: Mapping[str, Amount]) -> dict[str, float]:
    """Read the amounts with the decimal mark that most of them show, or else with the likeliest."""
    shown = [marks[0] for amount in amounts.values() if len(marks := marks_of(amount.numeral)) == 1]
    units = {amount.unit for amount in amounts.values() if amount.is_money}
    if shown:
        mark = max(".,", key=shown.count)
    elif units:  # money has no three decimals, but for prices such as $1.234 a gallon
        has_points = any("." in amount.numeral for amount in amounts.values())
        mark = "," if has_points and (draft.source.decimal == "," or not units & {"$", "£"}) else "."
    else:
        mark = draft.source.decimal or "."
    reader = NumberReader(mark, ())
    return {word: number for word, amount in amounts.items() if (number := reader.read(amount.numeral)) is not None}


def _is_quantity(draft: Draft, numbers: Mapping[str, float], n_rows: int) -> bool:
    values = set(numbers.values())
    is_continuous = looks_continuous(len(values), n_rows, any(value % 1 > 0 for value in values))
    return is_continuous or draft.source.target_type == "numeric"


def _are_labels(counts: Mapping[str, int], numbers: Mapping[str, float], amounts: Mapping[str, Amount]) -> bool:
    """Return whether the numbers are labels too, as in the grades 2, 4 and "more", or in the numbers of tickets."""
    certain = {word for word in numbers if amounts[word].is_certain}
    words = [word for word in counts if word not in numbers]
    if len(numbers) <= _FEW_NUMBERS:
        n_word_cells, n_cells = sum(counts[word] for word in words), sum(counts.values())
        are_too_common_for_slips = n_word_cells >= min(max(_LEAST_CELLS_OF_A_GRADE, n_cells / 10), (n_cells + 1) / 2)
        if len(certain) < len(numbers) or are_too_common_for_slips:
            return True
    if len(words) >= max(2, len(numbers)):
        return True
    # House numbers such as 12a look like numbers with units, but the letters vary.
    lettered = {amounts[word].unit for word in numbers.keys() - certain if " " not in word}
    n_codes = sum(bool(_CODE.match(word)) for word in words) + (len(lettered) if len(lettered) > 2 else 0)
    has_fractions = any(number % 1 > 0 for number in numbers.values())
    return n_codes >= (_LEAST_CODES_AMONG_FRACTIONS if has_fractions else 2)


def _check_one_unit(draft: Draft, position: int, amounts: Mapping[str, Amount], numbers: Mapping[str, float]) -> None:
    """Raise if a column mixes units.

    A bare number counts in the column's unit, but not beside percentages, where 0.5 could mean 50% or 0.5%.
    """
    by_unit = {_singular(amount.unit): word for word, amount in amounts.items() if numbers[word] and amount.unit != "+"}
    if "%" not in by_unit:
        by_unit.pop("", None)
    if len(by_unit) > 1:
        one, other, *_ = by_unit.values()
        raise InputError(
            f"{draft.found_at(position, other)}, which also holds {quoted(one)}. Write them in one unit, or make the "
            f"column nominal with {draft.as_written(position)}."
        )


def _singular(unit: str) -> str:
    return unit.removesuffix("s") if len(unit) > 3 else unit
