"""Many recordings: where each one's result goes, the job for one, and where the jobs run."""
