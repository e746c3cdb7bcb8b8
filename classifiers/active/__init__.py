"""Where labelling pays: the order of the queue, doubted labels, and learning curves."""
