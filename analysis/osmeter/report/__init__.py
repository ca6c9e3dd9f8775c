"""Reports: a bundle is composed into one document, which is rendered in each format."""
