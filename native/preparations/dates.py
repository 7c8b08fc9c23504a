"""Dates are made constant here: Weka's distances know only numeric and nominal attributes, so dates never differ."""

from dataclasses import replace

from fsparity.tabular.table import Table


def with_constant_dates(table: Table) -> Table:
    if not table.weka_dates:
        return table
    values = table.values.copy()
    values[:, sorted(table.weka_dates)] = 0
    return replace(table, values=values)
