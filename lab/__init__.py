"""The rehearsal beds: places to run osmeter without renting a server."""
