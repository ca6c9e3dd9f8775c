"""Other tools' output, as typed readings in base units. A run that went wrong is refused."""
