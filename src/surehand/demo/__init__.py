"""A local application and example flows, to try Surehand on."""
