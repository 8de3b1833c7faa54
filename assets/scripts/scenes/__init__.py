"""The pictures of the campaign's scenes, painted round the game's own models."""
