"""What claims are checked against: snapshots, blobs and history."""
