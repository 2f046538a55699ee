"""Recipes that train and evaluate the bundled emotion models."""
