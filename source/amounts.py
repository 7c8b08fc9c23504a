"""This module reads numbers with a currency, a percent sign or a unit, such as $67,349, (8.90%) or 12 kg."""

import re
from typing import NamedTuple
from unicodedata import normalize

from fsparity.source.numerals import looks_numeric

_SIGNS = "$¢£¤¥֏؋৳฿៛\u20a0-\u20c0"
_CODES = (
    "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|HKD|SGD|INR|KRW|BRL|MXN|ZAR|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|TRY|AED|SAR"
    "|ILS|THB|IDR|MYR|PHP|NGN|KES|ARS|CLP|COP|TL|RM|Rp|Rs|Fr|kr|Kč|zł|Ft|lei|руб|元|円|원"  # noqa: RUF001
)
_CURRENCY = rf"[A-Z]{{0,3}}[{_SIGNS}]|(?:{_CODES})\.?"
_UNIT = r"[%‰+]|°[CF]?|(?:(?<= )[^\W\d_]|[a-zμ])[^\W\d_]{0,11}(?:/[^\W\d_]{1,5})?[23]?\.?"
_AMOUNT = re.compile(
    rf"(?P<before>[-+\u2212(]?) ?(?P<currency>{_CURRENCY})? ?(?P<between>[-+\u2212(]?) ?"
    r"(?P<digits>[.,]?\d(?:[\d.,' \u2019]*\d)?(?:[eE][-+]?\d+)?|-(?:\?\?)?)(?:[.,]-)?"
    r"(?P<multiple>(?:[kKMB]|bn)\b)?(?P<closed>\))? ?"
    rf"(?:(?P<currency_after>{_CURRENCY})|(?P<unit>{_UNIT}))?(?P<after>[-)]?)"
)
_IN_LAKHS = re.compile(r"\d\d?(?:,\d\d)+,\d{3}(?:\.\d+)?")
_POWERS = {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9}
_PERCENT = ("%", "‰")
_LONGEST = 60


class Amount(NamedTuple):
    numeral: str
    """This is the number alone, with its sign and with its separators as they were written."""
    unit: str = ""
    is_money: bool = False

    @property
    def is_certain(self) -> bool:
        """Return whether this can only be a quantity. With other units it may be a label, like "36 months" or "2nd"."""
        return self.is_money or not self.unit or self.unit in _PERCENT


def read_amount(text: str) -> Amount | None:
    """Split a number from what is written round it. Accountants put a loss in brackets, and write a dash for 0."""
    if looks_numeric(text):
        return Amount(text)
    if len(text) > _LONGEST or (found := _AMOUNT.fullmatch(" ".join(normalize("NFKC", text).split()))) is None:
        return None
    currency, digits = found["currency"] or found["currency_after"], found["digits"]
    marks = found["before"] + found["between"] + (found["closed"] or "") + found["after"]
    if marks not in ("", "+", "-", "\u2212", "()") or (marks == "-" == found["after"] and not currency):
        return None
    if digits.startswith("-"):
        return Amount("0", currency, is_money=True) if currency else None
    digits = digits.replace(",", "") if _IN_LAKHS.fullmatch(digits) else digits
    numeral = "-" * (marks not in ("", "+")) + digits
    if currency and found["multiple"]:
        numeral += f"e{_POWERS[found['multiple']]}"
    unit = (currency or found["multiple"] or "") + (found["unit"] or "")
    return Amount(numeral, unit, bool(currency)) if looks_numeric(numeral) else None
