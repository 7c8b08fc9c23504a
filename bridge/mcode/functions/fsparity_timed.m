function [elapsed, varargout] = fsparity_timed(name, varargin)
% Call the named function. Return the seconds that it took, then its outputs.
    varargout = cell(1, nargout - 1);
    started = tic;
    try
        [varargout{:}] = feval(name, varargin{:});
    catch failure
        too_large = {'Octave:out-of-memory', 'Octave:bad-alloc', 'MATLAB:nomem', 'MATLAB:pmaxsize', ...
                     'MATLAB:array:SizeLimitExceeded'};
        if any(strcmp(failure.identifier, too_large))
            error('fsparity:memory', 'out of memory');
        end
        rethrow(failure);
    end
    elapsed = toc(started);
end
