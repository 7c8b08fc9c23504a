function [elapsed, varargout] = fsparity_timed(name, varargin)
% Call the named function. Return the seconds that it took, then its outputs.
    varargout = cell(1, nargout - 1);
    started = tic;
    [varargout{:}] = feval(name, varargin{:});
    elapsed = toc(started);
end
