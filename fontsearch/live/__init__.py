"""Captions for someone who is speaking now.

A source fills a `Backlog` with sound, `follow` hands it to a `Captioner`, and each `Update` goes to
the terminal, the overlay and the `Transcript`.
"""
