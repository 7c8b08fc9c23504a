function ranking = fsparity_mrmr(X, y, k, scheme, pool)
% mRMR (Peng, Long and Ding 2005, Feature selection based on mutual information).
% This is fsparity's second implementation, not the authors' code.
%
% X holds whole-number codes, a row a sample, and y is a column of labels. Returns k columns in the order of selection.
% scheme is 'mid' (relevance minus redundancy) or 'miq' (relevance over redundancy). Only the pool most relevant
% columns compete; the others follow them in order of relevance.
    states = number_states(X);
    relevance = mutual_information(states, number_states(y));
    [~, by_relevance] = sort(-relevance);  % stable: the lower column first among equals
    pool = min(pool, numel(by_relevance));

    ranking = by_relevance;
    candidates = by_relevance(2:pool);
    shared = zeros(size(candidates));  % each candidate's information with the selected columns, summed
    for n_selected = 1:min(k, pool) - 1
        shared = shared + mutual_information(states(:, ranking(n_selected)), states(:, candidates));
        redundancy = shared / n_selected;
        if strcmp(scheme, 'mid')
            gain = relevance(candidates) - redundancy;
        else
            gain = relevance(candidates) ./ (redundancy + 0.01);
        end
        [~, best] = max(gain);  % the first, and so the most relevant, among equals
        ranking(n_selected + 1) = candidates(best);
        candidates(best) = [];
        shared(best) = [];
    end
    ranking = ranking(1:k);
end

function states = number_states(codes)
% Renumber each column's values as 1, 2, 3 and so on, in ascending order.
    states = zeros(size(codes));
    for column = 1:size(codes, 2)
        [~, ~, states(:, column)] = unique(codes(:, column));
    end
end

function bits = mutual_information(A, B)
% The information between columns of A and of B, as a column vector. One of the two has a single column.
%
% The order of each sum is the original's, since its last bit settles ties: find lists a pair's non-zero cells with
% B's state as the outer loop and A's as the inner, and ordered_sums adds in the order listed.
    a_states = max(A(:));
    b_states = max(B(:));
    cells = A + a_states * (B - 1);
    [n_rows, n_pairs] = size(cells);
    pairs = ones(n_rows, 1) * (1:n_pairs);
    [cell_number, pair, count] = find(sparse(cells(:), pairs(:), 1));
    pair = pair(:);
    a = mod(cell_number(:) - 1, a_states) + 1;
    b = (cell_number(:) - a) / a_states + 1;

    p = count(:) / n_rows;
    p_a = group_totals(a + a_states * (pair - 1), p);
    p_b = group_totals(b + b_states * (pair - 1), p);
    bits = ordered_sums(pair, p .* log((p ./ p_a) ./ p_b)) / log(2);
end

function totals = group_totals(groups, values)
% For each value, the total of its group.
    sums = ordered_sums(groups, values);
    totals = sums(groups);
end

function sums = ordered_sums(groups, values)
% Each group's values, added in the order listed, which MATLAB's accumarray does not promise. Every round adds the
% next value of each group that has one left.
    [sorted, order] = sort(groups);  % stable
    next = find([true; diff(sorted) > 0]);
    last = [next(2:end) - 1; numel(sorted)];
    sums = zeros(sorted(end), 1);
    while ~isempty(next)
        own = sorted(next);
        sums(own) = sums(own) + values(order(next));
        unfinished = next < last;
        next = next(unfinished) + 1;
        last = last(unfinished);
    end
end
