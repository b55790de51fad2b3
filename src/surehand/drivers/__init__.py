"""Drivers act and report facts. They know no policy, journal or model."""
