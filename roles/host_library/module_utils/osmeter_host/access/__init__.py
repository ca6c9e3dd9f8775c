"""What lets a client reach its server: ports, the export and the mount."""
