"""The model file: what it knows, its changes, uploads and downloads."""
