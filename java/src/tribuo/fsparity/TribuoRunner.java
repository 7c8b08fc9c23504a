package fsparity;

import java.util.Arrays;
import java.util.logging.LogManager;
import java.util.stream.IntStream;
import org.tribuo.FeatureSelector;
import org.tribuo.MutableDataset;
import org.tribuo.SelectedFeatureSet;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.impl.ArrayExample;
import org.tribuo.provenance.SimpleDataSourceProvenance;

/** Runs one of Tribuo's selectors on codes from 1 to `bins`, which its binning leaves as they are. */
public final class TribuoRunner {
    static {
        LogManager.getLogManager().reset(); // it would log every step
    }

    private final MutableDataset<Label> data;
    private final String[] names;
    private final int bins;
    private SelectedFeatureSet selected;

    public TribuoRunner(int columns, int bins) {
        LabelFactory factory = new LabelFactory();
        this.data = new MutableDataset<>(new SimpleDataSourceProvenance("table", factory), factory);
        this.bins = bins;
        // Tribuo orders features by name.
        this.names = IntStream.range(0, columns).mapToObj(at -> String.format("%010d", at)).toArray(String[]::new);
        // With one more value than there are rows, every range is 0 to `bins`, and so each bin is 1 wide.
        for (String name : names) {
            data.getFeatureMap().add(name, bins);
        }
    }

    /** A class is named by the character of its code, as Tribuo numbers classes in the order of their hashes. */
    public void append(double[][] rows, int[] labels) {
        for (int row = 0; row < rows.length; row++) {
            data.add(new ArrayExample<>(new Label(String.valueOf((char) labels[row])), names, rows[row]));
        }
    }

    /** Returns the seconds that it took. */
    @SuppressWarnings("unchecked")
    public double select(String selector, int count) throws ReflectiveOperationException {
        FeatureSelector<Label> made = (FeatureSelector<Label>) Class.forName("org.tribuo.classification.fs." + selector)
                .getConstructor(int.class, int.class, int.class)
                .newInstance(count, bins, 1);
        long began = System.nanoTime();
        selected = made.select(data);
        return (System.nanoTime() - began) / 1e9;
    }

    public int[] columns() {
        return selected.featureNames().stream().mapToInt(name -> Arrays.binarySearch(names, name)).toArray();
    }

    public double[] scores() {
        return selected.featureScores().stream().mapToDouble(Double::doubleValue).toArray();
    }
}
