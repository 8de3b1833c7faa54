"""Draws the pictures of the browser's page as SVG, from the game's own models."""
