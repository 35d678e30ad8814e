"""What lasts as long as the application: preferences, workers, the queue."""
