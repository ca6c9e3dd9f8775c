"""One module for each kind of file. Each turns its kind into sheets of plain cells."""
