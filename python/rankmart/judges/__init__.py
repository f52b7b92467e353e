"""Judges fill label gaps. The names here are what a judge of your own needs."""

from rankmart.judges.interface import Document, Judge, Matchup, Pair, Preference, Vote

__all__ = ["Document", "Judge", "Matchup", "Pair", "Preference", "Vote"]
