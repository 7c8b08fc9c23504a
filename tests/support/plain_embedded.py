"""Slow, obvious twins of SVM-RFE's exact solver and of FS-P."""

import numpy as np
from plain_learners import running_sum, shuffled

from fsparity.native.numerics.java_random import seeded

GAP = 2e-10


def plain_scaled(table, nominal_modes):
    columns = []
    for column, values in enumerate(table.values.T):
        known = values[~np.isnan(values)]
        fill = running_sum(known) / max(len(known), 1)
        if nominal_modes and column in table.levels:
            fill = np.bincount(known.astype(int), minlength=1).argmax()
        filled = np.nan_to_num(values, nan=fill)
        columns.append((filled - filled.min()) / (np.ptp(filled) or 1))
    return np.transpose(columns)


def plain_fsp(table, max_epochs=100):
    rows, scores = plain_scaled(table, nominal_modes=False), 0.0
    for label in [1] if table.n_classes == 2 else range(table.n_classes):
        weights, bias = np.zeros(table.n_features), 0.0
        for _ in range(max_epochs):
            for row, target in zip(rows, table.labels == label, strict=True):
                change = int(target) - int(np.cumsum(weights * row)[-1] + bias > 0)
                weights, bias = weights + change * row, bias + change
        scores = scores + abs(weights)
    return scores


class _Smo:
    def __init__(self, rows, targets):
        self.x, self.t = rows, targets
        self.k = running_sum(np.outer(column, column) for column in rows.T)
        self.alpha, self.w, self.f, self.free = np.zeros(len(rows)), np.zeros(rows.shape[1]), -targets, []
        self.up, self.low = np.flatnonzero(targets > 0)[-1], np.flatnonzero(targets < 0)[-1]
        self.b_up, self.b_low = -1.0, 1.0

    def sides(self, row):
        """Whether the row can set the upper threshold, and the lower."""
        return (self.alpha[row] < 1, self.alpha[row] > 0)[:: int(self.t[row])]

    def challenge(self, row):
        up, low = self.sides(row)
        if up and self.f[row] < self.b_up:
            self.up, self.b_up = row, self.f[row]
        if low and self.f[row] > self.b_low:
            self.low, self.b_low = row, self.f[row]

    def objective(self, i, j, a):
        k, t, alpha, s = self.k, self.t, self.alpha, self.t[i] * self.t[j]
        v_i, v_j = (
            running_sum(self.w * self.x[r]) - t[i] * alpha[i] * k[i, r] - t[j] * alpha[j] * k[j, r] for r in (i, j)
        )
        u = (alpha[i] + s * alpha[j]) - s * a
        return (
            u
            + a
            - 0.5 * k[i, i] * u * u
            - 0.5 * k[j, j] * a * a
            - s * k[i, j] * u * a
            - t[i] * u * v_i
            - t[j] * a * v_j
        )

    def step(self, i, j):
        k, t, (a_i, a_j) = self.k, self.t, self.alpha[[i, j]]
        low, high = (a_j - a_i, 1 + a_j - a_i) if t[i] != t[j] else (a_i + a_j - 1, a_i + a_j)
        low, high, eta = max(0, low), min(1, high), 2 * k[i, j] - k[i, i] - k[j, j]
        if i == j or low >= high:
            return False
        if eta < 0:
            new_j = min(max(a_j - t[j] * (self.f[i] - self.f[j]) / eta, low), high)
        else:
            at_low, at_high = self.objective(i, j, low), self.objective(i, j, high)
            new_j = low if at_low > at_high + 1e-25 else high if at_low < at_high - 1e-25 else a_j
        if abs(new_j - a_j) < 1e-25 * (new_j + a_j + 1e-25):
            return False
        self.alpha[[i, j]] = min(max(a_i + t[i] * t[j] * (a_j - new_j), 0), 1), new_j
        d_i, d_j = t[i] * (self.alpha[i] - a_i), t[j] * (new_j - a_j)
        self.w = self.w + d_i * self.x[i] + d_j * self.x[j]
        self.f = self.f + (d_i * k[i] + d_j * k[j])
        self.free = [row for row in [r for r in (j, i) if r not in self.free] + self.free if 0 < self.alpha[row] < 1]
        self.b_up, self.b_low = np.inf, -np.inf
        for row in [*self.free, i, j]:
            self.challenge(row)
        return True

    def visit(self, row):
        if row not in self.free:
            self.f[row] = running_sum(self.w * self.x[row]) - self.t[row]
            self.challenge(row)
        (up, low), below, above = self.sides(row), self.b_low - self.f[row], self.f[row] - self.b_up
        if not ((up and below > GAP) or (low and above > GAP)):
            return False
        return self.step(self.low if not low or (up and below > above) else self.up, row)

    def partial_sweep(self):
        moved = False
        for row in range(len(self.x)):
            if row in self.free:
                moved |= self.visit(row)
                if self.b_up > self.b_low - GAP:
                    return False
        return moved

    def weights(self):
        while sum(self.visit(row) for row in range(len(self.x))):
            while self.partial_sweep():
                pass
        return self.w


def plain_svm_rfe(table):
    rows, rankings = plain_scaled(table, nominal_modes=True), []
    for label in range(1 if table.n_classes == 2 else table.n_classes):
        order = shuffled(seeded(1), np.argsort(table.labels == label, kind="stable"))
        targets = np.where(table.labels[order] == label, 1.0, -1.0)
        remaining, removed = list(range(table.n_features)), []
        while remaining:
            weights = _Smo(rows[order][:, remaining], targets).weights() if np.ptp(targets) else np.zeros(1)
            removed.append(remaining.pop(np.argmin(weights * weights)))
        rankings.append(removed[::-1])
    return list(dict.fromkeys(np.transpose(rankings).ravel().tolist()))
