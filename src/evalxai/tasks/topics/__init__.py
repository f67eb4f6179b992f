"""The task types, one module a topic. A new module here is found by itself."""
