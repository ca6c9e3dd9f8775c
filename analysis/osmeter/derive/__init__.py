"""From raw records to rows: figures, their evidence and cross-checks, and the sealed bundle."""
