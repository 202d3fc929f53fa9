"""What any program needs: threads, progress, and reading and writing files safely."""
