"""Desktop programs, seen through their control tree, their pixels and what they read back."""
