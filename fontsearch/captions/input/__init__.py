"""Make cues from a subtitle file or from recognised words."""
