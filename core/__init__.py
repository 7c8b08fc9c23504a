"""Tables, selections, errors, the method catalogue and file readers."""
