package fsparity;

import java.util.Arrays;
import java.util.BitSet;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.ASSearch;
import weka.attributeSelection.AttributeEvaluator;
import weka.attributeSelection.AttributeSetEvaluator;
import weka.attributeSelection.RankedOutputSearch;
import weka.attributeSelection.SubsetEvaluator;
import weka.core.Instances;
import weka.core.OptionHandler;

/**
 * One fit: the steps of Weka's AttributeSelection without its printed report, which would be timed too, and without
 * its clean-up, after which the evaluator could give no more merits.
 */
public final class Runner {
    private final Instances data;
    private final ASEvaluation evaluator;
    private double seconds;

    public Runner(Instances data, ASEvaluation evaluator) {
        this.data = data;
        this.evaluator = evaluator;
    }

    /** A fresh evaluator or search, with options as on Weka's command line. */
    public static Object create(String className, String[] options) throws Exception {
        Object scheme = Class.forName(className).getConstructor().newInstance();
        if (options.length > 0) {
            ((OptionHandler) scheme).setOptions(options);
        }
        return scheme;
    }

    /** The columns that the search returns, after the evaluator's last step (CFS's locally predictive one). */
    public int[] select(ASSearch search) throws Exception {
        long start = System.nanoTime();
        build();
        int[] columns = evaluator.postProcess(search.search(evaluator, data));
        seconds = (System.nanoTime() - start) / 1e9;
        return columns;
    }

    /** The search's ranking, cut by its own threshold or count. */
    public int[] rank(ASSearch search) throws Exception {
        RankedOutputSearch ranker = (RankedOutputSearch) search;
        long start = System.nanoTime();
        build();
        search.search(evaluator, data);
        double[][] ranked = ranker.rankedAttributes();
        seconds = (System.nanoTime() - start) / 1e9;
        return Arrays.stream(ranked).limit(ranker.getCalculatedNumToSelect()).mapToInt(row -> (int) row[0]).toArray();
    }

    /** How long the last selection or ranking took. */
    public double seconds() {
        return seconds;
    }

    /** Prepares the evaluator for scores and merits. Selecting and ranking do so themselves. */
    public void build() throws Exception {
        evaluator.buildEvaluator(data);
    }

    /** Every column's score, in column order. */
    public double[] scores() throws Exception {
        double[] scores = new double[data.numAttributes() - 1];
        for (int column = 0; column < scores.length; column++) {
            scores[column] = evaluator instanceof AttributeSetEvaluator
                    ? ((AttributeSetEvaluator) evaluator).evaluateAttribute(column)
                    : ((AttributeEvaluator) evaluator).evaluateAttribute(column);
        }
        return scores;
    }

    public double merit(int[] columns) throws Exception {
        BitSet subset = new BitSet(data.numAttributes());
        Arrays.stream(columns).forEach(subset::set);
        return ((SubsetEvaluator) evaluator).evaluateSubset(subset);
    }
}
