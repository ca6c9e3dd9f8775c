"""What a report says, part by part. Nothing here knows a format."""
