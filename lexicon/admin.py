from lexicon import models
from subjsite.inspection import show_in_admin

show_in_admin(models.BootstrapRun, models.Entry, models.EntrySet, models.Judgement, models.Lexicon, models.Sense)
