"""Each job's layout: what goes in as words, and what the words that come back mean."""
