package fsparity;

import weka.core.Instance;

/** Makes a row in Weka 3.6, where Instance is a class. */
final class Rows {
    private Rows() {}

    static Instance of(double[] values) {
        return new Instance(1.0, values);
    }
}
