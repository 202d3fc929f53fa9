"""Arrays in, arrays out: Gaussians, GMMs, Viterbi, agglomeration and counting."""
