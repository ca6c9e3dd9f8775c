"""Reading what a machine is. Nothing here changes it."""
