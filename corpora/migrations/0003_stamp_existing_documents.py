from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("corpora", "0002_stamps")]

    operations = [
        migrations.RunSQL(
            "INSERT INTO corpora_stamp (corpus_id, document_id, layer_id, at) "
            "SELECT corpus_id, id, 0, CURRENT_TIMESTAMP FROM corpora_document "
            "WHERE source_id IN (SELECT id FROM corpora_source WHERE published)",
            migrations.RunSQL.noop,
        )
    ]
