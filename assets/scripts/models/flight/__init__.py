"""The flight game's plane, course and scenery."""
