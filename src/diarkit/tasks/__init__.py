"""What users do with recordings and turns, beyond diarizing one."""
