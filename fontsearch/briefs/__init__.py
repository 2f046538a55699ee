"""Read a brief: which tags it calls for, which it refuses, and which typefaces it names."""
