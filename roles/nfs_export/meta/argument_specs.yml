---
argument_specs:
  main:
    short_description: Export a folder over NFS, read-only, to named clients
    options:
      nfs_export_clients:
        type: list
        description: Numeric addresses. With none, the role does nothing.
      nfs_export_dir:
        type: str
        description: The folder. It is made if it is missing, and all must be able to read it.
