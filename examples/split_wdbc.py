"""Saves the Wisconsin diagnostic breast cancer table, which ships with scikit-learn, as train.csv and test.csv."""

from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

data = load_breast_cancer(as_frame=True)
table = data.data.assign(diagnosis=data.target_names[data.target])
train, test = train_test_split(table, test_size=0.25, stratify=table["diagnosis"], random_state=0)
train.to_csv("train.csv", index=False)
test.to_csv("test.csv", index=False)
