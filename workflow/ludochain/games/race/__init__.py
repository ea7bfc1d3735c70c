"""Races along a track with ladders and chutes."""
