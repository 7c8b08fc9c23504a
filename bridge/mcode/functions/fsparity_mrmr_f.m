function [ranking, merits] = fsparity_mrmr_f(X, y, n_levels, n_classes, k, scheme, least)
% mRMR for continuous data (Ding and Peng 2005). This is fsparity's second implementation.
%
% The arguments are those of fsparity_ftest. The scheme 'fcd' subtracts a feature's mean correlation with the chosen
% ones from its F, and 'fcq' divides by it, with no correlation below least.
% Returns k columns in order of choice, and the merit that each won with.
    [~, F] = fsparity_ftest(X, y, n_levels, n_classes, 1);
    is_quotient = strcmp(scheme, 'fcq');
    left = 1:size(X, 2);
    summed = zeros(size(F));
    ranking = zeros(1, k);
    merits = zeros(1, k);
    is_plain = n_levels(:)' == 0 & ~any(isnan(X), 1);  % these columns can be correlated all at once
    D = fsparity_deviations(X);
    squares = column_sums(D .* D);
    for step = 1:k
        if step == 1
            merit = F;
        else
            last = ranking(step - 1);
            products = column_sums(D .* D(:, last));
            c = sqrt(products .* products ./ (squares * squares(last)));
            c(squares == 0 | squares(last) == 0) = 0;
            for column = left(~(is_plain(left) & is_plain(last)))
                [~, c(column)] = fsparity_association(X(:, column), n_levels(column) > 0, ...
                                                      X(:, last), n_levels(last) > 0);
            end
            summed = summed + max(c, least * is_quotient);
            if is_quotient
                merit = F(left) ./ (summed(left) / (step - 1));
            else
                merit = F(left) - summed(left) / (step - 1);
            end
        end
        [merits(step), place] = max(merit);  % the first among equals
        ranking(step) = left(place);
        left(place) = [];
    end
end

function totals = column_sums(A)
    running = cumsum(A, 1);
    totals = running(end, :);
end
