"""Train the brief reader, and fit and evaluate the ranking."""
