function [ranking, scores] = fsparity_fsp(X, y, n_classes, max_epochs, k)
% FS-P (Mejia-Lavalle, Sucar and Arroyo 2006): rank features by the weights of a perceptron.
% No original code is known; this is fsparity's second implementation.
%
% X has a row a sample, with NaN for missing, and y is a column of classes from 0 to n_classes - 1.
% Returns the k best columns, and every column's absolute weight summed over the units.
    if n_classes == 2
        targets = double(y == 1);
    else
        targets = double(y == (0:n_classes - 1));  % a unit for each class against the rest
    end
    inputs = [scale(fill_with_means(X)), ones(size(y))];  % the last weight is the bias
    weights = train(inputs', targets, max_epochs);
    scores = column_sums(abs(weights(1:end - 1, :))');
    [~, ranking] = sort(-scores);  % stable: the lower column first among equals
    ranking = ranking(1:k);
end

function weights = train(samples, targets, max_epochs)
% samples has a column a sample, and weights a column a unit. The units train side by side: one that has
% passed an epoch without a mistake never changes again, just as if it had stopped.
    weights = zeros(size(samples, 1), size(targets, 2));
    for epoch = 1:max_epochs
        mistaken = false;
        for row = 1:size(samples, 2)
            x = samples(:, row);
            running = cumsum(weights .* x, 1);  % column_sums, without the cost of a call
            miss = targets(row, :) - (running(end, :) > 0);
            if any(miss)
                weights = weights + x .* miss;
                mistaken = true;
            end
        end
        if ~mistaken
            break
        end
    end
end

function X = fill_with_means(X)
% A column with no known value becomes 0.
    unknown = isnan(X);
    X(unknown) = 0;
    means = column_sums(X) ./ max(sum(~unknown, 1), 1);
    [~, column] = find(unknown);
    X(unknown) = means(column);
end

function X = scale(X)
% To the range 0 to 1. A constant column becomes 0.
    low = min(X, [], 1);
    width = max(X, [], 1) - low;
    width(width == 0) = 1;
    X = (X - low) ./ width;
end

function totals = column_sums(A)
% Strictly from the top down. MATLAB's sum may add in another order, which moves the last bit.
    running = cumsum(A, 1);
    totals = running(end, :);
end
