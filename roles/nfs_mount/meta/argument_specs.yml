---
argument_specs:
  main:
    short_description: Mount what the role nfs_export exports
    options:
      nfs_mount_server:
        type: str
        description: The server's numeric address. With none, the role does nothing.
      nfs_mount_address:
        type: str
        description: The client's own numeric address, as the export names it.
      nfs_mount_export_dir:
        type: str
        description: The server's nfs_export_dir. A mount of another folder is replaced.
