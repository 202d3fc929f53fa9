"""One module per stage. Each takes labels, features and its settings, and returns new labels."""
