# A folder uses only those above it.
