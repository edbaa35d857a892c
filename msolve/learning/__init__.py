"""What there is to learn from: labelled positions, self-play, and the tuner of the network."""
