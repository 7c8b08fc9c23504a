function D = fsparity_deviations(X)
% Each column's deviations from its mean, on a scale from 0 to 1. Halving first keeps the range finite.
    X = X / 2;
    low = min(X, [], 1);
    width = max(X, [], 1) - low;
    width(width == 0) = 1;
    D = (X - low) ./ width;
    running = cumsum(D, 1);
    D = D - running(end, :) / size(D, 1);
end
