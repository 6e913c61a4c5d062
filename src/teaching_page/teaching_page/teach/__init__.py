"""The Teach and Watch views, on the teaching core in `track_recording.takes`."""
