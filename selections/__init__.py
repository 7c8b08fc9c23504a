"""The result of a fit, and how it is listed, drawn and saved."""
