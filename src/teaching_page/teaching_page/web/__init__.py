"""What a browser reaches: addresses, the WebSocket, access and sound."""
