package fsparity;

import java.io.IOException;
import java.io.StringReader;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.core.Instances;

/** Builds Weka's table from numbers alone. Names are made up here, so no user's text reaches Weka. */
public final class Table {
    private Table() {}

    /** A table without rows. Each column has so many declared values, or 0 if numeric; the last is the class. */
    public static Instances empty(int[] levelCounts) throws IOException {
        StringBuilder header = new StringBuilder("@relation table\n");
        for (int column = 0; column < levelCounts.length; column++) {
            header.append("@attribute a" + column + " " + type(levelCounts[column]) + "\n");
        }
        Instances data = new Instances(new StringReader(header + "@data\n"));
        data.setClassIndex(levelCounts.length - 1);
        return data;
    }

    /** Adds rows of numbers and codes, in which NaN is missing. */
    public static void append(Instances data, double[][] rows) {
        for (double[] row : rows) {
            data.add(Rows.of(row));
        }
    }

    private static String type(int levelCount) {
        if (levelCount == 0) {
            return "numeric";
        }
        return IntStream.range(0, levelCount).mapToObj(code -> "v" + code).collect(Collectors.joining(",", "{", "}"));
    }
}
