"""The Python API, and the only place where the parts are wired together."""
