"""Put new words in the place of old ones, in the same look."""
