"""These kernels train the exact SVM. Start reading at `smo`."""
