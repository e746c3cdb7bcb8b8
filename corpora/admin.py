from corpora import models
from subjsite.inspection import show_in_admin

show_in_admin(
    models.Annotation,
    models.Change,
    models.Completion,
    models.Corpus,
    models.Document,
    models.Guidelines,
    models.Layer,
    models.ProjectScheme,
)
