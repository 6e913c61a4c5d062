"""Limits well above real use. Past them, input is refused before it can exhaust the machine."""

LARGEST_TEXT_FILE = 2**30  # bytes, unpacked
MOST_POSES = 20_000_000  # in one bag
MOST_OBJECTS = 200  # in one episode
MOST_LESSON_SAMPLES = 200_000  # of one object
LONGEST_SENTENCE = 200  # words
HIGHEST_RATE = 2000  # poses of one frame a second
