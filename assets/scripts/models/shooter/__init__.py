"""Soldiers, weapons, pickups, and the things that the client places on a map."""
