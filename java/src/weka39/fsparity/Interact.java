package fsparity;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.ASSearch;
import weka.attributeSelection.SymmetricalUncertAttributeSetEval;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.filters.Filter;
import weka.filters.supervised.attribute.Discretize;

/**
 * INTERACT (Zhao and Liu 2007, Searching for Interacting Features) as a Weka search.
 *
 * <p>It visits each feature once, the least relevant first, and drops it if the remaining ones are nearly as
 * consistent with the class without it. Use it with SymmetricalUncertAttributeSetEval and the class in the last column.
 * This is fsparity's second implementation, not the authors' code.
 */
public final class Interact extends ASSearch {
    private static final long serialVersionUID = 1L;
    private static final double DEFAULT_THRESHOLD = 1e-4;
    private static final int MISSING = -1;

    private double threshold = DEFAULT_THRESHOLD;

    /** The least rise in the inconsistency rate that keeps a feature. Zero or less means the default. */
    public void setThreshold(double value) {
        threshold = value > 0 ? value : DEFAULT_THRESHOLD;
    }

    /** Weka's AttributeSelection fails on a property that it cannot read. */
    public double getThreshold() {
        return threshold;
    }

    /** The surviving features, the largest contribution first. */
    @Override
    public int[] search(ASEvaluation evaluator, Instances data) throws Exception {
        // Like the original, it measures relevance itself, whichever evaluator it is given.
        SymmetricalUncertAttributeSetEval uncertainty = new SymmetricalUncertAttributeSetEval();
        if (evaluator instanceof SymmetricalUncertAttributeSetEval) {
            uncertainty = (SymmetricalUncertAttributeSetEval) evaluator;
        } else {
            uncertainty.buildEvaluator(data);
        }
        int[] features = IntStream.range(0, data.numAttributes()).filter(at -> at != data.classIndex()).toArray();
        double[] relevance = new double[features.length];
        for (int place = 0; place < features.length; place++) {
            relevance[place] = uncertainty.evaluateAttribute(features[place]);
        }

        Instances discrete = discretise(data);
        BitSet kept = new BitSet();
        Arrays.stream(features).forEach(kept::set);
        double[] contributions = new double[data.numAttributes()];
        double rate = inconsistencyRate(discrete, kept);
        for (int place : Utils.sort(relevance)) {
            int feature = features[place];
            kept.clear(feature);
            double rateWithout = inconsistencyRate(discrete, kept);
            contributions[feature] = rateWithout - rate;
            if (contributions[feature] < threshold) {
                rate = rateWithout;
            } else {
                kept.set(feature);
            }
        }
        return largestFirst(kept.stream().toArray(), contributions);
    }

    private static Instances discretise(Instances data) throws Exception {
        Discretize filter = new Discretize();
        filter.setUseBetterEncoding(true);
        filter.setInputFormat(data);
        return Filter.useFilter(data, filter);
    }

    /** The share of rows outside the majority class of the rows that agree with them on these features. */
    private static double inconsistencyRate(Instances data, BitSet features) {
        int[] columns = features.stream().toArray();
        Map<IntBuffer, int[]> classCounts = new HashMap<>();
        for (Instance row : data) {
            int[] counts = classCounts.computeIfAbsent(pattern(row, columns), key -> new int[data.numClasses()]);
            counts[(int) row.classValue()]++;
        }
        int consistent = classCounts.values().stream().mapToInt(counts -> counts[Utils.maxIndex(counts)]).sum();
        return (double) (data.numInstances() - consistent) / data.numInstances();
    }

    /** A row's codes, in a buffer because that compares by content and an array does not. */
    private static IntBuffer pattern(Instance row, int[] columns) {
        int[] codes = new int[columns.length];
        for (int i = 0; i < columns.length; i++) {
            codes[i] = row.isMissing(columns[i]) ? MISSING : (int) row.value(columns[i]);
        }
        return IntBuffer.wrap(codes);
    }

    /** Weka's unstable ascending sort, reversed: the original's order of ties. */
    private static int[] largestFirst(int[] features, double[] contributions) {
        int[] ascending = Utils.sort(Arrays.stream(features).mapToDouble(feature -> contributions[feature]).toArray());
        return IntStream.range(0, features.length).map(i -> features[ascending[features.length - 1 - i]]).toArray();
    }
}
