function fsparity_build(varargin)
% Run each of these scripts in its own folder, where it builds MEX files.
    for place = 1:numel(varargin)
        run(varargin{place});
    end
end
