"""Time every command, Python call and HTTP endpoint."""
