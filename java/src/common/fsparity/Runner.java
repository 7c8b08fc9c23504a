package fsparity;

import java.util.Arrays;
import java.util.BitSet;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.ASSearch;
import weka.attributeSelection.AttributeEvaluator;
import weka.attributeSelection.AttributeSetEvaluator;
import weka.attributeSelection.AttributeTransformer;
import weka.attributeSelection.RankedOutputSearch;
import weka.attributeSelection.SubsetEvaluator;
import weka.core.Instances;
import weka.core.OptionHandler;
import weka.core.Utils;
import weka.core.WekaException;

/**
 * One fit: the steps of Weka's AttributeSelection without its printed report, which would be timed too, and without
 * its clean-up, after which the evaluator could give no more merits.
 */
public final class Runner {
    private final Instances data;
    private final ASEvaluation evaluator;
    private double seconds;
    private int[] found;
    private double[][] ranked;

    public Runner(Instances data, ASEvaluation evaluator) {
        this.data = data;
        this.evaluator = evaluator;
    }

    /** Returns a fresh evaluator or search, and never another kind of class. Null options leave it as it starts. */
    public static Object create(Class<?> kind, String className, String[] options) throws Exception {
        Class<?> named = Class.forName(className, false, Runner.class.getClassLoader());
        if (!kind.isAssignableFrom(named) || AttributeTransformer.class.isAssignableFrom(named)) {
            throw new WekaException(className + " is not a kind of " + kind.getSimpleName() + " that selects");
        }
        Object scheme = named.getConstructor().newInstance();
        if (options != null && scheme instanceof OptionHandler) {
            ((OptionHandler) scheme).setOptions(options);
        }
        Utils.checkForRemainingOptions(options);
        return scheme;
    }

    /** The columns that the search returns, after the evaluator's last step (CFS's locally predictive one). */
    public int[] select(ASSearch search) throws Exception {
        long start = System.nanoTime();
        build();
        int[] attributes = search.search(evaluator, data);
        found = attributes.clone();
        attributes = evaluator.postProcess(attributes);
        seconds = (System.nanoTime() - start) / 1e9;
        return Arrays.stream(attributes).map(this::columnOf).toArray();
    }

    /** The search's ranking, cut by its own threshold or count. */
    public int[] rank(ASSearch search) throws Exception {
        RankedOutputSearch ranker = (RankedOutputSearch) search;
        long start = System.nanoTime();
        build();
        search.search(evaluator, data);
        ranked = ranker.rankedAttributes();
        seconds = (System.nanoTime() - start) / 1e9;
        return Arrays.stream(ranked)
                .limit(ranker.getCalculatedNumToSelect())
                .mapToInt(row -> columnOf((int) row[0]))
                .toArray();
    }

    public int featureCount() {
        return data.numAttributes() - 1;
    }

    /** How long the last selection or ranking took. */
    public double seconds() {
        return seconds;
    }

    /** Prepares the evaluator for scores and merits. Selecting and ranking do so themselves. */
    public void build() throws Exception {
        evaluator.buildEvaluator(data);
    }

    /** Every column's score, in column order; NaN for one that a subset evaluator's ranking left out. */
    public double[] scores() throws Exception {
        Double[] known = new Double[featureCount()];
        Arrays.stream(ranked).forEach(row -> known[columnOf((int) row[0])] = row[1]);
        double[] scores = new double[known.length];
        for (int column = 0; column < scores.length; column++) {
            scores[column] = known[column] != null ? known[column] : score(attributeOf(column));
        }
        return scores;
    }

    public boolean givesMerits() {
        return evaluator instanceof SubsetEvaluator;
    }

    public double merit(int[] columns) throws Exception {
        return meritOfAttributes(Arrays.stream(columns).map(this::attributeOf).toArray());
    }

    /** The merit of the last selection, before the evaluator's last step. */
    public double searchMerit() throws Exception {
        return meritOfAttributes(found);
    }

    private double meritOfAttributes(int[] attributes) throws Exception {
        BitSet subset = new BitSet(data.numAttributes());
        Arrays.stream(attributes).forEach(subset::set);
        return ((SubsetEvaluator) evaluator).evaluateSubset(subset);
    }

    private double score(int attribute) throws Exception {
        if (evaluator instanceof AttributeSetEvaluator) {
            return ((AttributeSetEvaluator) evaluator).evaluateAttribute(attribute);
        }
        return evaluator instanceof AttributeEvaluator
                ? ((AttributeEvaluator) evaluator).evaluateAttribute(attribute)
                : Double.NaN;
    }

    /** Columns count the features alone, and Weka's attributes the class too. */
    private int columnOf(int attribute) {
        return attribute > data.classIndex() ? attribute - 1 : attribute;
    }

    private int attributeOf(int column) {
        return column >= data.classIndex() ? column + 1 : column;
    }
}
