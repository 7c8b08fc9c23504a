package fsparity;

import java.io.IOException;
import java.io.StringReader;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Builds Weka's table from numbers alone. Names are made up here, so no user's text reaches Weka. */
public final class Table {
    private Table() {}

    /** A table without rows. Each attribute has so many declared values, or is numeric if 0, or a date if -1. */
    public static Instances empty(int[] kinds, int classIndex) throws IOException {
        StringBuilder header = new StringBuilder("@relation table\n");
        for (int attribute = 0; attribute < kinds.length; attribute++) {
            header.append("@attribute a" + attribute + " " + type(kinds[attribute]) + "\n");
        }
        Instances data = new Instances(new StringReader(header + "@data\n"));
        data.setClassIndex(classIndex);
        return data;
    }

    /** Adds rows of numbers and codes, in which NaN is missing. */
    public static void append(Instances data, double[][] rows, boolean[] sparse, double[] weights) {
        for (int row = 0; row < rows.length; row++) {
            data.add(sparse[row] ? new SparseInstance(1.0, rows[row]) : Rows.of(rows[row]));
            data.lastInstance().setWeight(weights[row]);
        }
    }

    private static String type(int kind) {
        if (kind <= 0) {
            return kind == 0 ? "numeric" : "date";
        }
        return IntStream.range(0, kind).mapToObj(code -> "v" + code).collect(Collectors.joining(",", "{", "}"));
    }
}
