function fsparity_prepare()
% Put the authors' scripts on the path, if there are any, and load our functions off the clock.
    authors = getenv('FSPARITY_AUTHORS_PATH');
    if isempty(authors)
        X = [0 0; 0 1; 1 1];
        y = [0; 0; 1];
        fsparity_mrmr(X, y, 2, 'mid', 2);
        fsparity_fsp(X, y, 2, 1, 2);
        fsparity_mrmr_f(X, y, [0 2], 2, 2, 'fcq', 0.001);
    else
        addpath(genpath(authors));  % mRMR's mutual information routines sit in a subfolder
    end
end
