---
dependencies: []
allow_duplicates: true
