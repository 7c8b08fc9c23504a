"""C4.5 as Weka's J48 builds it with default options (Quinlan, 1993)."""
