function [F, correlation] = fsparity_association(a, a_is_nominal, b, b_is_nominal)
% The F statistic of two columns and the size of their correlation, on the rows where neither is NaN.
% Both come from Pillai's trace V, which is R squared if either column is numeric.
    known = ~isnan(a) & ~isnan(b);
    a = a(known);
    b = b(known);
    F = 0;
    correlation = 0;
    if isempty(a) || min(a) == max(a) || min(b) == max(b)
        return
    end
    if a_is_nominal && b_is_nominal
        counts = sparse(a + 1, b + 1, 1);
        a_sizes = full(sum(counts, 2));
        b_sizes = full(sum(counts, 1))';
        [i, j, cells] = find(counts);
        V = max(total(cells .* cells ./ (a_sizes(i) .* b_sizes(j))) - 1, 0);
        degrees = [nnz(a_sizes), nnz(b_sizes)] - 1;
    elseif a_is_nominal
        [V, degrees] = between_groups(fsparity_deviations(b), a + 1);
    elseif b_is_nominal
        [V, degrees] = between_groups(fsparity_deviations(a), b + 1);
    else
        a = fsparity_deviations(a);
        b = fsparity_deviations(b);
        product = total(a .* b);
        V = share(product * product, total(a .* a) * total(b .* b));
        degrees = [1, 1];
    end
    most = min(degrees);  % V cannot exceed this
    correlation = sqrt(V / most);
    residual_degrees = most * (numel(a) - 1 - max(degrees));
    if residual_degrees > 0 && most - V > 1e-12
        F = (V / prod(degrees)) / ((most - V) / residual_degrees);
    elseif residual_degrees > 0
        F = Inf;
    end
end

function [V, degrees] = between_groups(d, groups)
    sizes = accumarray(groups, 1);
    sums = accumarray(groups, d);
    sums = sums(sizes > 0);
    V = share(total(sums .* sums ./ sizes(sizes > 0)), total(d .* d));
    degrees = [1, numel(sums) - 1];
end

function ratio = share(part, whole)
    if whole > 0
        ratio = part / whole;
    else
        ratio = 0;
    end
end

function value = total(x)
% Strictly from the top down. MATLAB's sum may add in another order, which moves the last bit.
    running = cumsum(x);
    value = running(end);
end
