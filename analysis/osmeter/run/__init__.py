"""The controller's side of a run: the playbook's stages, and the commands that start it."""
