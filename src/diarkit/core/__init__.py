"""The nouns that every part shares: turns, intervals, the time grid and labels."""
