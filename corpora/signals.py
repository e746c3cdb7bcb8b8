"""What the apps above this one may want to hear of."""

from django.dispatch import Signal

# Documents of the corpus whose id is `corpus` were deleted or restored, or lost their predictions.
documents_changed = Signal()

# Asks for the hashes of the texts that the model behind `layer` learned from. Each receiver returns a set.
training_texts_wanted = Signal()
