"""Write captions without losing anything."""
