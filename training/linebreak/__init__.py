"""Train, export and evaluate the line-break models."""
