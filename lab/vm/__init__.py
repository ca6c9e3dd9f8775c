"""Two emulated Debian servers, to rehearse a run on before renting real ones."""
