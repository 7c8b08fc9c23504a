function [selected, scores] = fsparity_feast(X, y, criterion, k, weights, varargin)
% Call FEAST, but not where it would fail or crash. Without weights, the argument is empty.
    if strcmp(criterion, 'fcbf')
        % FEAST gives no scores here, and fails if no column passes the threshold.
        scores = zeros(size(X, 2), 1);
        for column = 1:size(X, 2)
            scores(column) = (2 * mi(X(:, column), y)) / (h(X(:, column)) + h(y));
        end
        scores(isnan(scores)) = 0;  % neither the column nor the class varies
        selected = [];
        if any(scores > varargin{1})
            selected = feast(criterion, k, X, y, varargin{:});
        end
    elseif isempty(weights)
        [selected, scores] = feast(criterion, k, X, y, varargin{:});
    elseif finds_a_first_column(criterion, weights, X, y)
        [selected, scores] = weighted_feast(criterion, k, weights, X, y);
    else
        selected = NaN;
        scores = NaN;
    end
end

function found = finds_a_first_column(criterion, weights, X, y)
% The weighted criteria read outside their arrays unless some relevance is above their starting value.
    found = strcmp(criterion, 'mim') || all(y == y(1));
    least = strcmp(criterion, 'cmim') - 1;
    column = 1;
    while ~found && column <= size(X, 2)
        found = WeightedMIToolbox('mi', weights, X(:, column), y) > least;
        column = column + 1;
    end
end
