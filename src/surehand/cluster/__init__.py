"""Workers on several machines. Temporal delivers rows; the journal alone decides what may be sent."""
