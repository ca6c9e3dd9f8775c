"""The example of the first release's docs, with the imports that they leave out."""
