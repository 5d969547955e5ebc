"""What a seat is shown, what it can only guess, and what it may take back."""
