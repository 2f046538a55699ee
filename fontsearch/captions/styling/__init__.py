"""Give cues their emotion, key phrase, font and breaks."""
