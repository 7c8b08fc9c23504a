"""Several rows a patient. Folds that split a patient reward features that only tell patients apart."""

import numpy as np

import fsparity

rng = np.random.default_rng(0)
patient = np.repeat(np.arange(40), 5)
X = rng.normal(size=(40, 20))[patient] + 0.05 * rng.normal(size=(200, 20))
y = (np.arange(40) % 2)[patient]  # which no feature predicts

split = fsparity.evaluate(X, y, "relieff", model="knn", cv=5)
whole = fsparity.evaluate(X, y, "relieff", model="knn", cv=5, groups=patient)
print(f"Patients split between folds: {split.score:.2f}. Kept whole: {whole.score:.2f}. Chance: {whole.chance:.2f}.")
assert whole.score < 0.7 < split.score
