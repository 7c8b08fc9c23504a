import numpy as np
import pandas as pd
import pytest
from real_weka import java

from fsparity import Discretizer, InputError, read_table


@pytest.mark.parametrize("better_encoding", [False, True])
@pytest.mark.parametrize("sample", ["diabetes", "glass", "labor", "segment-test"])
def test_the_bins_are_those_of_wekas_filter(sample, better_encoding, weka_samples, tmp_path):
    file, binned = weka_samples / f"{sample}.arff", tmp_path / "binned.arff"
    options = "-i", file, "-c", "last", "-precision", 12, *["-E"] * better_encoding
    binned.write_text(java("weka.filters.supervised.attribute.Discretize", *options))
    table, expected = read_table(file), read_table(binned)
    discretizer = Discretizer(better_encoding=better_encoding, categorical=list(table.levels))
    np.testing.assert_array_equal(discretizer.fit_transform(table.values, table.y), expected.values)
    n_bins = [len(cuts) + 1 for cuts in discretizer.cut_points_]
    assert n_bins == np.where(table.n_levels, 1, expected.n_levels).tolist()


def test_a_value_on_a_cut_goes_below_and_text_and_gaps_stay():
    frame = pd.DataFrame({"size": [1, 2, 3, 7, 8, 9], "word": list("uvuvuv")})
    discretizer = Discretizer().set_output(transform="pandas").fit(frame, list("aaabbb"))
    binned = discretizer.transform(pd.DataFrame({"size": [5, 5.1, None], "word": ["w", "u", None]}))
    assert binned["size"].fillna(-1).tolist() == [0, 1, -1]
    assert binned["word"].tolist()[:2] == ["w", "u"]


def test_it_needs_classes_and_the_kinds_of_its_fit():
    with pytest.raises(InputError, match="Discretizer needs classes"):
        Discretizer().fit(np.eye(20), np.arange(20) + 0.5)
    with pytest.raises(InputError, match="held numbers in fit"):
        Discretizer().fit([[1], [2]], [0, 1]).transform([["one"]])
