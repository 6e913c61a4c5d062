"""Hidden Markov models: phases, the thesis's state merging, and scoring."""
