function [ranking, scores] = fsparity_ftest(X, y, n_levels, n_classes, k)
% Rank features by their F statistic with the target. This is fsparity's second implementation.
%
% X has a row a sample, with NaN for missing. A column with n_levels above 0 holds codes from 0, and so does y if
% n_classes is above 0. Returns the k best columns, and every column's F.
    scores = zeros(1, size(X, 2));
    for column = 1:size(X, 2)
        scores(column) = fsparity_association(X(:, column), n_levels(column) > 0, y, n_classes > 0);
    end
    [~, ranking] = sort(-scores);  % stable: the lower column first among equals
    ranking = ranking(1:k);
end
