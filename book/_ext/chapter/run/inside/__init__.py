"""What runs in a kernel's process. Nothing here imports Sphinx."""
