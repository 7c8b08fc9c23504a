"""From a table to an evaluated selection, and on to a model and its test rows."""

from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fsparity

X, y = load_wine(return_X_y=True, as_frame=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

result = fsparity.evaluate(X_train, y_train, ["relieff", "cfs"], cv=5)
print(result)
print("Wrote", result.write_report("wine-evaluation"))

model = make_pipeline(StandardScaler(), LogisticRegression()).fit(fsparity.apply(result, X_train), y_train)
accuracy = model.score(fsparity.apply(result, X_test), y_test)
print(f"Accuracy on the test rows: {accuracy:.3f}")
assert accuracy > 0.9
