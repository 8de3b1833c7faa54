"""What the browser tests run on: a network, a server, a browser and the page."""
