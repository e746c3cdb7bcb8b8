"""What people read about models: scores, errors, comparisons, and a layer's predictions by metadata."""
