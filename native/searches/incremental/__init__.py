"""These searches add the best feature that is left, one at a time. They share one loop, and differ in criterion."""
