"""A model that observes, decides and acts towards a goal, once: what worked is replayed."""
