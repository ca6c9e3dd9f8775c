"""The reach of each TLB level, and what a miss costs."""
