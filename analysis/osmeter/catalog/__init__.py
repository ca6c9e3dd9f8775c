"""The experiments as data: their specs, and the plans that are expanded from them."""
