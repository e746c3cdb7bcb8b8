from django.db import migrations, models
from django.db.models.functions import Coalesce


def fill_origins(apps, schema_editor):
    """An entry came from where its first membership did. Of an entry in no set, nothing was recorded."""
    members = apps.get_model("lexicon", "SetMember").objects.filter(entry=models.OuterRef("pk")).order_by("pk")
    first = Coalesce(models.Subquery(members.values("origin")[:1]), models.Value(""))
    apps.get_model("lexicon", "Entry").objects.filter(origin="").update(origin=first)


class Migration(migrations.Migration):
    dependencies = [
        ("lexicon", "0003_entry_origins_and_history"),
    ]

    operations = [migrations.RunPython(fill_origins, migrations.RunPython.noop)]
