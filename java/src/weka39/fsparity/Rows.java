package fsparity;

import weka.core.DenseInstance;
import weka.core.Instance;

/** Makes a row in Weka 3.9, where Instance is an interface. */
final class Rows {
    private Rows() {}

    static Instance of(double[] values) {
        return new DenseInstance(1.0, values);
    }
}
