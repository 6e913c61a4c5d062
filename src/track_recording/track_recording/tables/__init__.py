"""CSV files of tracks and of sentences."""
