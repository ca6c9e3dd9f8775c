"""Memory mappings."""
